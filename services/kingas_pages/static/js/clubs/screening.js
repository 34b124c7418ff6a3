// The officers' look over a club's partijas, for a pair who spare each other or a player who sees hidden cards.

import { done } from "../board/moves.js";
import { api, pause } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { explain } from "../core/feedback.js";
import { locale, shortId } from "../core/format.js";
import { t } from "../core/language.js";
import { accountName, accountTag } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { actions, button, grid, hint, link } from "../core/widgets.js";
import { periodForm, periodOf } from "../desks/period.js";
import { clubPage } from "./frame.js";

const SMALLEST_SHOWN = 0.0001;
const MOST_LINKED = 5;
const BETWEEN_ASKS_MS = 200;

/** @param {number} p */
const chance = (p) =>
  (p < SMALLEST_SHOWN ? "<\u00a0" : "") +
  Math.max(p, SMALLEST_SHOWN).toLocaleString(locale(), { maximumSignificantDigits: 2 });

/** @param {string[]} players @param {Names} names */
const who = (players, names) =>
  players.map((player, place) => [place > 0 && ` ${t("screening.and")} `, accountTag(player, names)]);

/** @param {Api.WeighedMove} weighed @param {Names} names */
function moveItem({ partija, deal, turn, player, move, points }, names) {
  const weight = points.toLocaleString(locale(), { maximumFractionDigits: 1, signDisplay: "exceptZero" });
  const place = t("screening.place", { partija: shortId(partija), deal, turn });
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("span", {}, `${done(accountName(player, names), move)} (${weight})`),
      link(place, `/replay/${partija}/${turn}`),
    ),
  );
}

/** @param {Api.ScreenedPair} finding @param {Names} names */
const flag = ({ players, p_value, partijas, moves }, names) =>
  h(
    "section",
    { class: "finding" },
    h("h2", {}, who(players, names)),
    h("p", { class: "flag" }, t("screening.flag")),
    h("p", {}, t(players.length > 1 ? "screening.spare" : "screening.sees")),
    hint(t("screening.chance", { p: chance(p_value), partijas })),
    h("h3", {}, t("screening.moves")),
    hint(t(players.length > 1 ? "screening.spare.points" : "screening.sees.points")),
    h(
      "ul",
      { class: "listing" },
      moves.map((move) => moveItem(move, names)),
    ),
  );

/** @param {Api.ClubScreening} screening */
function voidsReport({ voids, names }) {
  const items = voids.map(({ player, absent, started, flagged, partijas }) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        h(
          "p",
          {},
          accountTag(player, names),
          flagged && [" ", h("span", { class: "flag" }, t("screening.flag"))],
        ),
        hint(t("screening.voids.counts", { absent, started })),
        actions(partijas.slice(0, MOST_LINKED).map((id) => link(shortId(id), `/replay/${id}`))),
      ),
    ),
  );
  return (
    items.length > 0 && [
      h("h2", {}, t("screening.voids")),
      hint(t("screening.voids.lead")),
      h("ul", { class: "listing voids" }, items),
    ]
  );
}

/** @param {Api.ClubScreening} screening */
function report({ partijas, left_out, pairs, players, names }) {
  if (!partijas) return h("p", { class: "empty" }, t("screening.empty"));
  const findings = [...pairs, ...players.map((found) => ({ ...found, players: [found.player] }))];
  const flagged = findings.filter((finding) => finding.flagged);
  const rows = findings.map((it) => [who(it.players, names), it.partijas, chance(it.p_value)]);
  return [
    h(
      "p",
      {},
      t("screening.count", { partijas }),
      left_out > 0 && ` ${t("screening.left.out", { left_out })}`,
    ),
    flagged.length
      ? flagged.map((finding) => flag(finding, names))
      : h("p", { class: "empty" }, t("screening.nothing")),
    h(
      "details",
      {},
      h("summary", {}, t("screening.all")),
      grid([t("screening.who"), t("stat.partijas"), t("screening.p")], rows, "figures"),
    ),
  ];
}

export const screeningPage = clubPage("screening", async (club, caller, { query, signal }) => {
  const path = `/clubs/${club.id}/screening`;
  const period = periodOf(query, club);
  const ask = () => api(caller).getScreening(club.id, { since: period.since, before: period.before });
  const holder = h("div");
  /** @param {Api.ClubScreening} screening */
  async function follow(screening) {
    while (screening.pending) {
      const progress = { done: screening.partijas - screening.pending, all: screening.partijas };
      fill(holder, h("p", { role: "status" }, t("screening.pending", progress)));
      await pause(BETWEEN_ASKS_MS);
      if (signal.aborted) return;
      screening = await ask();
    }
    fill(holder, report(screening), voidsReport(screening));
  }
  follow(await ask()).catch((error) =>
    fill(holder, h("p", { class: "warning" }, explain(error)), actions(button(t("retry"), reload))),
  );
  return [h("p", {}, t("screening.lead")), periodForm(path, period), holder, hint(t("screening.caution"))];
});
