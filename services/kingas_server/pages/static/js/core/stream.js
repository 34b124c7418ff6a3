// Follows a partija's Server-Sent Events. fetch, unlike EventSource, can send the token in a header.

import { Problem, send } from "./api.js";
import { onWaking } from "./waking.js";

// Well over the server's heartbeat: a connection this quiet has died without saying so.
const SILENCE_MS = 25_000;

/**
 * @typedef {object} Listener
 * @property {(event: Envelope) => void} event
 * @property {(view: View) => void} view
 * @property {(connected: boolean) => void} connection
 * @property {() => void} [woke] the page has been out of touch, and a new connection is on its way
 */

/** @param {ReadableStream<BufferSource>} body @param {() => void} heard */
async function* messages(body, heard) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ value: "", done: true }));
    if (done) return;
    heard();
    const blocks = (unread + value).split(/\r?\n\r?\n/);
    unread = blocks.pop() ?? "";
    for (const block of blocks) {
      const lines = block.split(/\r?\n/);
      const field = (/** @type {string} */ name) =>
        lines.filter((line) => line.startsWith(name)).map((line) => line.slice(name.length).trim());
      yield { kind: field("event:")[0], data: field("data:").join("\n") };
    }
  }
}

/**
 * Delivers every event after `after` once and in order, over any number of connections.
 * Ends when `signal` aborts, and throws when the server refuses for good.
 * @param {Caller | null} caller @param {string} id @param {number} after
 * @param {Listener} listener @param {AbortSignal} signal
 */
export async function follow(caller, id, after, listener, signal) {
  let failures = 0;
  let woken = false;
  let interrupt = () => {};
  onWaking(() => {
    woken = true;
    listener.woke?.();
    interrupt();
  }, signal);
  while (!signal.aborted) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    woken = false;
    interrupt = hangUp;
    let timer = setTimeout(hangUp, SILENCE_MS);
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(hangUp, SILENCE_MS);
    };
    signal.addEventListener("abort", hangUp, { signal: connection.signal });
    addEventListener("offline", hangUp, { signal: connection.signal });
    try {
      const { body } = await send(caller, `/partijas/${id}/stream?after=${after}`, {
        signal: connection.signal,
      });
      for await (const { kind, data } of body ? messages(body, heard) : []) {
        failures = 0;
        listener.connection(true);
        if (kind === "view") listener.view(JSON.parse(data));
        if (kind !== "event") continue;
        const event = JSON.parse(data);
        after = event.seq;
        listener.event(event);
      }
    } catch (error) {
      if (!(error instanceof Problem && error.passing)) throw error;
    } finally {
      clearTimeout(timer);
      hangUp();
    }
    if (signal.aborted) return;
    if (woken) continue;
    listener.connection(false);
    await new Promise((resolve) => {
      interrupt = () => resolve(null);
      setTimeout(interrupt, Math.min(250 * 2 ** failures++, 3000) * (1 + Math.random() / 2));
    });
  }
}
