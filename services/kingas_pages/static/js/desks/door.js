// The way in to a desk: a staff key, or with `?club=` a role in that club.

import { clubSheet, holds, inClub, requireRole } from "../clubs/frame.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { reader, staff } from "../core/session.js";
import { sheet } from "../core/widgets.js";
import { tokenForm } from "../pages/sign-in.js";

export const ARBITERS = ["arbiter", "admin"];
export const AUDITORS = ["auditor", "treasurer", "admin"];

/** @param {Caller | null} caller @param {string[]} roles */
export const actsAs = (caller, roles) =>
  caller !== null && (caller.club ? holds(caller.club, ...roles) : roles.includes(caller.role));

/** @param {Caller | null} caller @returns {caller is Caller & {role: "arbiter" | "admin"}} */
export const isArbiter = (caller) => actsAs(caller, ARBITERS);

/**
 * The desk if the visitor may use it. Outside a club, others get a form for a key that opens it.
 * @param {string} title @param {string[]} roles @param {(caller: Caller) => Promise<Child>} desk
 * @param {string | null} [club]
 */
export async function behindDoor(title, roles, desk, club = null) {
  const caller = await inClub(club ? reader() : staff(), club);
  if (caller?.club) requireRole(caller.club, ...roles);
  if (caller && actsAs(caller, roles)) return desk(caller);
  return sheet(title, h("p", {}, t("key.ask")), tokenForm(t("key"), reload, roles));
}

/** @param {Caller} caller @param {import("../clubs/frame.js").Tab} tab @param {string} title @param {Child[]} content */
export const deskSheet = ({ club }, tab, title, ...content) =>
  club ? clubSheet(club, tab, h("h2", {}, title), content) : sheet(title, content);
