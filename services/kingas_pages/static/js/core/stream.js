// Follows a partija in a page, which may sleep or go offline.

import { api } from "./api.js";
import { onWaking } from "./waking.js";

/**
 * `woke` says that the page has been out of touch, and that a new connection is on its way.
 * @typedef {Api.Listener & {woke?: () => void}} Listener
 */

/**
 * Delivers every event after `after` once and in order, over any number of connections.
 * Ends when `signal` aborts, and throws when the server refuses for good.
 * @param {Caller | null} caller @param {string} id @param {number} after
 * @param {Listener} listener @param {AbortSignal} signal @param live given by a page that also moves over it
 */
export function follow(caller, id, after, listener, signal, live = api(caller).live()) {
  onWaking(() => {
    listener.woke?.();
    live.reconnect();
  }, signal);
  addEventListener("offline", live.hangUp, { signal });
  return live.follow(id, listener, { after, signal }).finally(live.close);
}
