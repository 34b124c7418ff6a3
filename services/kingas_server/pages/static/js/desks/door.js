// The way in to a desk.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { staff } from "../core/session.js";
import { sheet } from "../core/widgets.js";
import { tokenForm } from "../pages/sign-in.js";

export const ARBITERS = ["arbiter", "admin"];
export const AUDITORS = ["auditor", "admin"];

/** @param {Caller | null} caller @returns {caller is Caller & {role: "arbiter" | "admin"}} */
export const isArbiter = (caller) => caller !== null && ARBITERS.includes(caller.role);

/**
 * The desk if the visitor's key opens it, and otherwise a form for a key that does.
 * @param {string} title @param {string[]} roles @param {(caller: Caller) => Promise<Child>} desk
 */
export function behindDoor(title, roles, desk) {
  const caller = staff();
  if (caller && roles.includes(caller.role)) return desk(caller);
  return sheet(title, h("p", {}, t("key.ask")), tokenForm(t("key"), reload, roles));
}
