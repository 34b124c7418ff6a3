// A club's front page: its tables for a member, and the way in for whoever holds its invitation.

import { termsList } from "../board/terms.js";
import { api, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { attempt } from "../core/feedback.js";
import { t } from "../core/language.js";
import { go } from "../core/navigation.js";
import { player } from "../core/session.js";
import { onWaking } from "../core/waking.js";
import { actions, form, hint, link, paged, sheet } from "../core/widgets.js";
import { partijaLinks, partijaList } from "../pages/partijas.js";
import { asPlayer, nameField } from "../pages/sign-in.js";
import { clubName, clubPage } from "./frame.js";

/** @param {Club} club @param {Caller} caller @param {Visit} visit */
async function tables(club, caller, { signal }) {
  if (club.status === "left") return null;
  const draw = (/** @type {Api.PartijaSummary[]} */ items) =>
    partijaList(items, partijaLinks, club.time_zone);
  /** @param {Record<string, string>} filter @param {string} empty */
  const list = (filter, empty) =>
    paged((after) => api(caller).listPartijas({ club: club.id, limit: 10, ...filter, after }), draw, empty);
  const live = h("div", { class: "live-tables" });
  async function showLive() {
    const [open, playing] = await Promise.all([
      list({ status: "open" }, t("lobby.empty")),
      list({ status: "playing" }, ""),
    ]);
    fill(
      live,
      h("h2", {}, t("status.open")),
      open,
      playing.querySelector("li") && [h("h2", {}, t("status.playing")), playing],
    );
  }
  const [ended] = await Promise.all([list({ ended: "true" }, t("history.empty")), showLive()]);
  onWaking(attempt(showLive), signal);
  return [
    club.status === "active" && actions(link(t("table.open"), `/clubs/${club.id}/new`, "button primary")),
    live,
    h("h2", {}, t("nav.history")),
    ended,
    !club.roles.length && hint(t("club.private.tables")),
  ];
}

/** @param {string} id @param {string} invite */
async function joining(id, invite) {
  /** @type {Club} */
  let club;
  try {
    club = await api(player()).getClub(id, { invite });
  } catch (error) {
    if (!(error instanceof Problem && error.status === 404)) throw error;
    return sheet(t("club"), h("p", {}, t("club.invite.dead")), actions(link(t("nav.home"), "/", "button")));
  }
  if (club.status) return null;
  const { per_point, rules, clock } = club.settings.default_terms;
  const stake = per_point ? { per_point, currency: club.currency } : null;
  return sheet(
    clubName(club),
    h("p", {}, t("club.invited"), " ", t("club.size", { n: club.members }), "."),
    h("h2", {}, t("club.usual")),
    termsList({ stake, rules, clock, shuffle: "committed" }),
    form(nameField(), t("club.join"), async (data) => {
      await api(await asPlayer(data)).addMember(id, { invite });
      go(`/clubs/${id}`);
    }),
  );
}

/** @param {Visit} visit */
export async function clubHomePage(visit) {
  const invite = visit.query.get("invite");
  return (invite && (await joining(visit.params[0], invite))) || clubPage("tables", tables)(visit);
}
