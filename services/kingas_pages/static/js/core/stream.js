// Follows a partija in a page, which may sleep or go offline.

import { api } from "./api.js";
import { kept } from "./storage.js";
import { onWaking } from "./waking.js";

/**
 * `woke` says that the page has been out of touch, and that a new connection is on its way.
 * @typedef {Api.Listener & {woke?: () => void}} Listener
 */

/** A turn is not pushed while its table is followed, so a phone that gets pushes lets go of it when it is put away. */
const isPutAway = () =>
  document.hidden && kept.get("push") !== null && matchMedia("(pointer: coarse)").matches;

/**
 * Delivers every event after `after` once and in order, over any number of connections.
 * Ends when `signal` aborts, and throws when the server refuses for good.
 * @param {Caller | null} caller @param {string} id @param {number} after
 * @param {Listener} listener @param {AbortSignal} signal @param live given by a page that also moves over it
 */
export async function follow(caller, id, after, listener, signal, live = api(caller).live()) {
  onWaking(() => {
    listener.woke?.();
    live.reconnect();
  }, signal);
  addEventListener("offline", live.hangUp, { signal });
  /** @type {Api.Listener} */
  const counting = {
    ...listener,
    event(event) {
      after = event.seq;
      listener.event?.(event);
    },
  };
  try {
    for (;;) {
      const part = new AbortController();
      signal.addEventListener("abort", () => part.abort(), { signal: part.signal });
      document.addEventListener("visibilitychange", () => isPutAway() && part.abort(), {
        signal: part.signal,
      });
      if (!signal.aborted) await live.follow(id, counting, { after, signal: part.signal });
      if (signal.aborted || !part.signal.aborted) return;
      await new Promise((shown) => document.addEventListener("visibilitychange", shown, { once: true }));
    }
  } finally {
    live.close();
  }
}
