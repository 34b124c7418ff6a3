// A sheet, and what the visitor is to it.

import { holds, loadClub } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { reader } from "../core/session.js";

/** `arbiter` is one who may rule on it. @typedef {{sheet: Sheet, club: Club, caller: Caller, seated: boolean, arbiter: boolean}} Seen */

/** @param {string} id @returns {Promise<Seen>} */
export async function loadSheet(id) {
  const caller = /** @type {Caller} */ (reader());
  const sheet = await api(caller).getSheet(id);
  const club = await loadClub(caller, sheet.club);
  const seated = sheet.players.includes(caller.id);
  return {
    sheet,
    club,
    caller,
    seated,
    arbiter: holds(club, "arbiter") && (caller.role !== "player" || sheet.arbiters.includes(caller.id)),
  };
}

/** @param {Sheet} sheet */
export const rowsOf = ({ scores, totals }) => scores ?? [totals];

/** @param {Sheet} sheet */
export const isRuled = ({ changes }) => changes.some(({ dispute }) => dispute);

/** @param {Seen} seen */
export function effectOfChange({ sheet, arbiter }) {
  if (sheet.status === "pending")
    return t(arbiter && !isRuled(sheet) ? "paper.effect.unruled" : "paper.effect.pending");
  return t(arbiter ? "paper.effect.binding" : "paper.effect.proposal");
}

/** @param {Sheet} sheet @param {Caller} caller */
export const waitsFor = ({ awaited, refusals }, { id }) =>
  awaited.includes(id) && !refusals.some(({ player }) => player === id);

/** @param {Sheet} sheet @param {Caller} caller */
export function sheetBadges(sheet, caller) {
  const { status, awaited, proposal, open_disputes, refusals, lapsed } = sheet;
  return [
    h("li", {}, t(lapsed ? "paper.lapsed" : `paper.${status}`, { n: 4 - awaited.length })),
    status === "pending" && refusals.length > 0 && h("li", {}, t("paper.is.refused")),
    proposal && h("li", {}, t("paper.proposed")),
    open_disputes > 0 && h("li", {}, t("paper.disputed")),
    waitsFor(sheet, caller) && h("li", { class: "yours" }, t("paper.yours")),
  ];
}
