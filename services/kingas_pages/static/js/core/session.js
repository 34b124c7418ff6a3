// Who is signed in. A player is remembered by the browser; a staff key only until its tab closes.

import { kept, keptInTab } from "./storage.js";

/** @returns {Caller | null} */
export const player = () => kept.get("player");

/** @returns {Caller | null} */
export const staff = () => keptInTab.get("staff");

/** Whoever may read the most. */
export const reader = () => staff() ?? player();

/** @param {Caller} caller */
export function signIn(caller) {
  if (caller.role === "player") kept.set("player", caller);
  else keptInTab.set("staff", caller);
  dispatchEvent(new Event("callerchange"));
}

/** @param {Caller} caller */
export function signOut(caller) {
  if (player()?.token === caller.token) kept.set("player", null);
  if (staff()?.token === caller.token) keptInTab.set("staff", null);
  dispatchEvent(new Event("callerchange"));
}
