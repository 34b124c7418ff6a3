// Who is signed in. A player is remembered by the browser; a staff key only until its tab closes.

import { kept, keptInTab } from "./storage.js";

/** @returns {Caller | null} */
export const player = () => kept.get("player");

/** @returns {Caller | null} */
export const staff = () => keptInTab.get("staff");

/** Whoever may read the most. */
export const reader = () => staff() ?? player();

/** @type {"revoked" | "tab" | null} */
let lostBy = null;

/** Why the visitor is no longer signed in, if they did not do it in this tab. */
export const whyLost = () => lostBy;

/** Every page is drawn again at `callerlost`, since it may show a hand. @param {typeof lostBy} why */
function lose(why) {
  lostBy = why;
  dispatchEvent(new Event("callerlost"));
}

/** @param {Caller} caller */
export function signIn(caller) {
  lostBy = null;
  kept.set("signingOut", null);
  if (caller.role === "player") kept.set("player", caller);
  else keptInTab.set("staff", caller);
  dispatchEvent(new Event("callerchange"));
}

/** @param {Caller} caller */
export function signOut(caller) {
  lostBy = null;
  if (player()?.token === caller.token) kept.set("player", null);
  if (staff()?.token === caller.token) keptInTab.set("staff", null);
  dispatchEvent(new Event("callerchange"));
}

/** Another tab may hear of the revocation before this one does. @param {() => Promise<unknown>} revoke */
export async function signingOut(revoke) {
  kept.set("signingOut", true);
  try {
    await revoke();
  } catch (error) {
    kept.set("signingOut", null);
    throw error;
  }
}

/** For a token that the server no longer knows. @param {Caller} caller */
export function dropRevoked(caller) {
  if (![player()?.token, staff()?.token].includes(caller.token)) return;
  signOut(caller);
  lose(kept.get("signingOut") ? "tab" : "revoked");
}

// A browser tells only the other tabs of a change, and gives no key when everything was cleared.
addEventListener("storage", ({ key, oldValue }) => {
  if (key !== null && key !== "kingas.player") return;
  const [before, now] = [JSON.parse(oldValue ?? "null"), player()];
  if (now) lostBy = null;
  if (key === null || (before && before.token !== now?.token)) lose(now ? null : "tab");
  else dispatchEvent(new Event("callerchange"));
});
