// Tells an open replay when its partija has news of a dispute, has had another deal scored, or has ended.

import { follow } from "../core/stream.js";

const NEWS = [
  "deal_scored",
  "dispute_opened",
  "dispute_ruled",
  "dispute_withdrawn",
  "remark_added",
  "remark_withdrawn",
  "arbiter_accepted",
  "partija_ended",
  "partija_voided",
];

/** @param {Caller | null} caller @param {View} view @param {(view: View) => void} changed @param {AbortSignal} signal */
export function watch(caller, { id, seq }, changed, signal) {
  let connection = new AbortController();
  let news = false;
  /** @type {import("../core/stream.js").Listener} */
  const listener = {
    event(event) {
      seq = event.seq;
      news ||= NEWS.includes(event.type);
    },
    view(view) {
      if (news) changed(view);
      news = false;
    },
    connection() {},
  };

  // A browser allows a host six connections, so tabs in the background must not hold them.
  function attend() {
    connection.abort();
    if (document.hidden || signal.aborted) return;
    connection = new AbortController();
    // If the stream is refused, the replay still works as it was loaded.
    follow(caller, id, seq, listener, connection.signal).catch(() => {});
  }

  document.addEventListener("visibilitychange", attend, { signal });
  signal.addEventListener("abort", attend);
  attend();
}
