// The client, as the pages use it: at their own server, and tied to the session, the clock and the ledger's warning.

import { createClient } from "../client/index.js";
import { warnOfLedger } from "./behind.js";
import { signOut } from "./session.js";

export { Problem, randomToken, withQuery } from "../client/index.js";
export { pause } from "../client/problem.js";

let skewMs = 0;

/** The server's time, by which its deadlines are set. */
export const serverNow = () => Date.now() + skewMs;

/** @param {Response} response */
function noteTime(response) {
  // The header has whole seconds and may be a second old, so only a clear difference is believed.
  const difference = Date.parse(response.headers.get("Date") ?? "") + 1000 - Date.now();
  if (!Number.isNaN(difference)) skewMs = Math.abs(difference) > 2000 ? difference : 0;
}

/** @param {Caller | null} caller */
export const api = (caller) =>
  createClient({
    url: location.origin,
    token: caller?.token,
    onResponse: noteTime,
    onBehind: warnOfLedger,
    onUnauthenticated: () => caller && signOut(caller),
  });

/** @param {Caller | null} caller @param {string} path @param {import("../client/types.js").Init} init */
export const send = (caller, path, init) => api(caller).send(path, init);
