// A club's standings for a season or any days, and the partijas that make them up.

import { score } from "../board/score-sheet.js";
import { api, serverNow, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { dayOf, moment, ratingText, shortId } from "../core/format.js";
import { t, term } from "../core/language.js";
import { accountTag, namesIn } from "../core/names.js";
import { go } from "../core/navigation.js";
import { actions, button, field, grid, hint, link, select, tabs } from "../core/widgets.js";
import { daysText, periodForm, periodOf } from "../desks/period.js";
import { resultsChart } from "./chart.js";
import { clubPage, loadClub } from "./frame.js";

/** @type {Api.LeaderboardOrder[]} */
const ORDERS = ["result", "wins", "rating"];
const SHOWN_AT_ONCE = 10;

/** The season that the address names, or without a word there the one that is on now. @param {Club} club @param {URLSearchParams} query */
function seasonOf({ seasons, time_zone }, query) {
  if (["season", "since", "before"].some((name) => query.has(name)))
    return seasons.find(({ id }) => String(id) === query.get("season"));
  // Swedish writes a date as the API does.
  const today = new Date(serverNow()).toLocaleDateString("sv", { timeZone: time_zone });
  return seasons.findLast(({ since, before }) => since <= today && today < before);
}

/** @param {Api.Ranking[]} standings @param {Names} names @param {string} club */
function table(standings, names, club) {
  const rows = standings.map(({ player, place, result, partijas, wins, rating }) => [
    [h("small", {}, place), " ", link(accountTag(player, names), withQuery(`/history/${player}`, { club }))],
    score(result),
    partijas,
    wins,
    ratingText(rating),
  ]);
  const headings = ["result", "partijas", "wins", "rating"].map((figure) => term("stat", figure));
  return grid([t("role.player"), ...headings], rows, "figures standings");
}

/** Newest first. @param {Club} club @param {Caller} caller @param {Api.ClubResult[]} results @param {Names} names */
function resultList(club, caller, results, names) {
  const item = (/** @type {Api.ClubResult} */ { id, at, paper, players, results }) => {
    const when = (paper ? dayOf : moment)(at, club.time_zone);
    // Whether others may read a partija depends on its table, which a result does not tell.
    const readable = paper || club.roles.length > 0 || players.includes(caller.id);
    const sitters = players.map((player, seat) =>
      h("li", {}, accountTag(player, names), score(results[seat])),
    );
    return h(
      "li",
      {},
      h(
        "div",
        {},
        hint(
          when,
          " · ",
          readable ? link(shortId(id), `/${paper ? "sheets" : "replay"}/${id}`) : shortId(id),
          paper && [" ", h("span", { class: "flag" }, t("paper"))],
        ),
        h("ul", { class: "sitters" }, sitters),
      ),
    );
  };
  const holder = h("div");
  /** @param {number} count */
  function show(count) {
    const more = count < results.length && actions(button(t("more"), () => show(count + SHOWN_AT_ONCE)));
    fill(holder, h("ul", { class: "listing results" }, results.slice(-count).reverse().map(item)), more);
  }
  show(SHOWN_AT_ONCE);
  return holder;
}

/** A member's figures in a club, and what they are made of: sheets as well as tables. @param {Caller} caller @param {string} id the club's @param {string} member */
export async function recordInClub(caller, id, member) {
  const source = api(caller);
  const [club, standings, all] = await Promise.all([
    loadClub(caller, id),
    source.allLeaderboard({ club: id }),
    source.allClubResults(id),
  ]);
  const results = all.filter(({ players }) => players.includes(member));
  const list = results.length > 0 && resultList(club, caller, results, namesIn(results));
  return { club, figures: standings.find(({ player }) => player === member), list };
}

export const standingsPage = clubPage("standings", async (club, caller, { query }) => {
  const path = `/clubs/${club.id}/standings`;
  const season = seasonOf(club, query);
  const { since, before } = season ?? periodOf(query);
  const byDays = !season && (query.get("season") === "days" || Boolean(since || before));
  const current = season ? String(season.id) : byDays ? "days" : "all";
  const here = withQuery(path, { season: current, ...(byDays && { since, before }) });
  const { chosen, bar } = tabs(here, query, "by", ORDERS, "stat");
  const [standings, results] = await Promise.all([
    api(caller).allLeaderboard({ club: club.id, by: chosen, since, before }),
    api(caller).allClubResults(club.id, { since, before }),
  ]);
  const names = {
    ...namesIn(results),
    ...Object.fromEntries(standings.map(({ player, name }) => [player, name])),
  };
  const periods = [
    ["all", t("standings.all")],
    ...club.seasons.map(({ id, name }) => [String(id), name ?? ""]),
    ["days", t("standings.days")],
  ];
  return [
    field(
      t("season"),
      select(periods, current, (season) => go(withQuery(path, { season, by: query.get("by") }))),
    ),
    season && hint(daysText(season)),
    byDays && periodForm(path, { since, before, time_zone: club.time_zone, club: club.id }),
    results.length === 0
      ? h("p", { class: "empty" }, t("standings.empty"))
      : [
          bar,
          table(standings, names, club.id),
          h("h2", {}, t("standings.chart")),
          resultsChart(
            results,
            standings.map(({ player }) => player),
            names,
            club.time_zone,
          ),
          h("h2", {}, t("stat.partijas")),
          resultList(club, caller, results, names),
        ],
    hint(t("standings.counts")),
  ];
});
