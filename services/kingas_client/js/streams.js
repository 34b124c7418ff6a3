// Following tables over Server-Sent Events, a stream for each. fetch, unlike EventSource, can send the token in a header.

import { Problem, watchdog } from "./problem.js";

/** @typedef {import("./live.js").Table} Table */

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
 * Aborts `connection` when any stream breaks, and closes them all when it is aborted.
 * @param {import("./client.js").Client["send"]} send @param {AbortController} connection
 * @returns {import("./live.js").Transport}
 */
export function overStreams(send, connection) {
  /** @type {Map<Table, AbortController>} */
  const streams = new Map();
  connection.signal.addEventListener("abort", () => {
    for (const stream of streams.values()) stream.abort();
  });

  /** @param {Table} table */
  function unfollow(table) {
    streams.get(table)?.abort();
    streams.delete(table);
  }

  /** @param {Table} table */
  async function follow(table) {
    const stream = new AbortController();
    const { heard, stop } = watchdog(() => stream.abort());
    streams.set(table, stream);
    try {
      const path = `/partijas/${table.partija}/stream?after=${table.after}`;
      const { body } = await send(path, { signal: stream.signal });
      for await (const { kind, data } of body ? messages(body, heard) : []) {
        if (stream.signal.aborted) break;
        if (kind === "view" || kind === "event") table[kind](JSON.parse(data));
      }
    } catch (error) {
      if (!(error instanceof Problem && error.passing)) table.fail(error);
    }
    stop();
    if (streams.has(table)) connection.abort();
  }

  return { follow, unfollow };
}
