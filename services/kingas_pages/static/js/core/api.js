// The client, as the pages use it: at their own server, and tied to the session, the clock and the ledger's warning.

import { createClient } from "/static/js/client/index.js";
import { warnOfLedger } from "./behind.js";
import { deviceKey } from "./device-key.js";
import { postOnce } from "./once.js";
import { dropRevoked } from "./session.js";

export { Problem, randomToken, withQuery } from "/static/js/client/index.js";
export { pause } from "/static/js/client/problem.js";

let skewMs = 0;

/** The server's time, by which its deadlines are set. */
export const serverNow = () => Date.now() + skewMs;

/** @param {Response} response */
function noteTime(response) {
  // The header has whole seconds and may be a second old, so only a clear difference is believed.
  const difference = Date.parse(response.headers.get("Date") ?? "") + 1000 - Date.now();
  if (!Number.isNaN(difference)) skewMs = Math.abs(difference) > 2000 ? difference : 0;
}

/** `quietly` is for answers that the page does not show. @param {Caller | null} caller */
export const api = (caller, { quietly = false } = {}) =>
  createClient({
    url: location.origin,
    token: caller?.token,
    signingKey:
      caller?.role === "player" && !caller.pasted ? (needed) => deviceKey(caller.id, needed) : undefined,
    onResponse: noteTime,
    onBehind: quietly ? undefined : warnOfLedger,
    withKey: (path, post) => postOnce(`${caller?.id ?? ""}${path}`, post),
    onUnauthenticated: () => caller && dropRevoked(caller),
  });
