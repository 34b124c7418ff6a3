// The disputes that a partija has had, and their rulings, in words.

import { score } from "../board/score-sheet.js";
import { h } from "../core/dom.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { seatTag } from "../core/names.js";
import { grid, hint, link } from "../core/widgets.js";
import { calls } from "../desks/calls.js";
import { hearing } from "./hearing.js";

/** @param {Pick<Dispute, "id" | "partija" | "deal" | "turn"> & {paper?: unknown}} dispute */
export function disputePath({ id, partija, deal, turn, paper }) {
  if (paper) return `/sheets/${partija}?dispute=${encodeURIComponent(id)}`;
  return `/replay/${partija}${turn === null ? `?deal=${deal}&` : `/${turn}?`}dispute=${encodeURIComponent(id)}`;
}

/** @param {number} deal @param {number | null} turn */
export const place = (deal, turn) =>
  `${deal}. ${term("deal", deal)}${turn === null ? "" : `, ${t("turn.n", { n: turn })}`}`;

/** @param {Api.Ruling} ruling @param {Seats} seats @param {string} [zone] */
export function rulingText({ outcome, scores, previous_scores, replaced_by, reason, ruled_at }, seats, zone) {
  const rows = scores?.map((points, seat) => [
    h("span", { class: "who" }, seatTag(seats, seat)),
    previous_scores ? score(previous_scores[seat]) : "–",
    score(points),
  ]);
  return h(
    "div",
    { class: replaced_by ? "ruling replaced" : "ruling" },
    h("p", {}, h("b", {}, term("ruled", outcome)), " ", h("small", {}, moment(ruled_at, zone))),
    replaced_by && h("p", { class: "flag" }, t("ruling.replaced")),
    rows && grid(["", t("ruling.before"), t("ruling.after")], rows, "figures"),
    reason && h("blockquote", {}, reason),
  );
}

/** @param {Dispute} dispute @param {Seats} seats @param {string} [zone] @param {Caller | null} [caller] who is offered to take part */
export function disputeText(dispute, seats, zone, caller) {
  const { deal, turn, reason, ruling, withdrawn_at, cause } = dispute;
  const opener = seats.findIndex((seat) => seat?.player === dispute.opened_by);
  return [
    h("p", {}, link(dispute.paper === "totals" ? t("total") : place(deal, turn), disputePath(dispute))),
    hint(opener < 0 ? t("role.arbiter") : seatTag(seats, opener), " · ", moment(dispute.opened_at, zone)),
    reason ? h("blockquote", {}, reason) : hint(t("dispute.unseen")),
    hearing(dispute, seats, zone, caller),
    ruling
      ? rulingText(ruling, seats, zone)
      : h("p", {}, h("b", {}, t(withdrawn_at ? `dispute.${cause ?? "withdrawn"}` : "dispute.waits"))),
  ];
}

/**
 * The list may trail the log, so the dispute that the address names is also fetched by itself.
 * @param {Caller | null} caller @param {View} view @param {string | null} [named] @returns {Promise<Dispute[]>}
 */
export async function disputesOf(caller, view, named) {
  const onlooker = caller?.role === "player" && view.you === null && !caller.club?.roles.length;
  if (!caller || !view.disputes || onlooker) return [];
  const desk = calls(caller);
  const [listed, one] = await Promise.all([desk.disputes(view.id), named ? desk.dispute(named) : null]);
  return one?.partija === view.id ? [one, ...listed.filter(({ id }) => id !== one.id)] : listed;
}
