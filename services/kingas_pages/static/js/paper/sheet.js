// A sheet, and what the visitor is to it.

import { holds, loadClub } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { reader } from "../core/session.js";

/** `arbiter` is one who did not play. @typedef {{sheet: Sheet, club: Club, caller: Caller, seated: boolean, arbiter: boolean}} Seen */

/** @param {string} id @returns {Promise<Seen>} */
export async function loadSheet(id) {
  const caller = /** @type {Caller} */ (reader());
  const sheet = await api(caller).getSheet(id);
  const club = await loadClub(caller, sheet.club);
  const seated = sheet.players.includes(caller.id);
  return { sheet, club, caller, seated, arbiter: holds(club, "arbiter") && !seated };
}

/** @param {Sheet} sheet */
export const rowsOf = ({ scores, totals }) => scores ?? [totals];

/** @param {Seen} seen */
export function effectOfChange({ sheet, arbiter }) {
  if (sheet.status === "pending") return t("paper.effect.pending");
  return t(arbiter ? "paper.effect.binding" : "paper.effect.proposal");
}

/** @param {Sheet} sheet @param {Caller} caller */
export function sheetBadges({ status, awaited, proposal, open_disputes }, caller) {
  return [
    h("li", {}, t(`paper.${status}`, { n: 4 - awaited.length })),
    proposal && h("li", {}, t("paper.proposed")),
    open_disputes > 0 && h("li", {}, t("paper.disputed")),
    awaited.includes(caller.id) && h("li", { class: "yours" }, t("paper.yours")),
  ];
}
