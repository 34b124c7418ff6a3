// The best players, by rating, wins or result.

import { score } from "../board/score-sheet.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { ratingText } from "../core/format.js";
import { t } from "../core/language.js";
import { accountTag } from "../core/names.js";
import { reader } from "../core/session.js";
import { grid, hint, link, paged, sheet, tabs } from "../core/widgets.js";

/** @type {Api.LeaderboardOrder[]} */
const ORDERS = ["rating", "wins", "result"];

/** @param {Api.Ranking[]} standings */
function table(standings) {
  const names = Object.fromEntries(standings.map(({ player, name }) => [player, name]));
  const rows = standings.map(({ place, player, rating, partijas, wins, result }) => [
    [h("small", {}, place), " ", link(accountTag(player, names), `/history/${player}`)],
    ratingText(rating),
    partijas,
    wins,
    score(result),
  ]);
  return grid(
    [t("role.player"), t("stat.rating"), t("stat.partijas"), t("stat.wins"), t("stat.result")],
    rows,
    "figures",
  );
}

/** @param {Visit} visit */
export async function leaderboardPage({ query }) {
  const { chosen, bar } = tabs("/leaderboard", query, "by", ORDERS, "stat");
  return sheet(
    t("nav.leaderboard"),
    bar,
    await paged(
      (after) => api(reader()).getLeaderboard({ by: chosen, after }),
      table,
      t("leaderboard.empty"),
    ),
    hint(t("leaderboard.counts")),
  );
}
