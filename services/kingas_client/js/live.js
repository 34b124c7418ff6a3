// Tables followed over any number of connections: a socket where one can be opened, and streams elsewhere.

import { attempt } from "./http.js";
import { noAnswer, retrying } from "./problem.js";
import { keyOf, overSocket } from "./socket.js";
import { overStreams } from "./streams.js";

/**
 * @typedef {import("./client.js").Live} Live
 *
 * @typedef {object} Table
 * @property {string} partija
 * @property {string} [player]
 * @property {number} after the seq of the last event delivered
 * @property {(event: import("./client.js").Event) => void} event
 * @property {(view: import("./client.js").View) => void} view
 * @property {() => void} lost
 * @property {() => void} end
 * @property {(error: unknown) => void} fail
 *
 * @typedef {object} Transport
 * @property {(table: Table) => void} follow
 * @property {(table: Table) => void} unfollow
 * @property {(request: object) => Promise<import("./client.js").MoveAnswer>} [move]
 * @property {() => void} [probe]
 */

/**
 * @param {import("./client.js").Options} options @param {import("./client.js").Client["send"]} send
 * @param {import("./signer.js").Signer} signer @returns {Live}
 */
export function live(options, send, signer) {
  /** @type {Map<string, Table>} */
  const tables = new Map();
  /** @type {Transport | null} */
  let transport = null;
  let connection = new AbortController();
  let endPause = () => {};
  let [started, closed, hurried] = [false, false, false];
  let failures = 0;
  // Where streams work and a socket never has, later connections do not wait for one.
  let [socketWorked, streamsWorked] = [false, false];
  // Only a socket can act for a frontend's players.
  let forPlayers = false;

  /** @param {Error} problem */
  function revoked(problem) {
    options.onUnauthenticated?.();
    for (const table of tables.values()) table.fail(problem);
    close();
  }

  async function connect() {
    const wanted = forPlayers || socketWorked || !streamsWorked;
    const socket = wanted ? await overSocket(options, connection, revoked) : null;
    if (connection.signal.aborted) return;
    socketWorked ||= socket !== null;
    transport = socket ?? (forPlayers ? null : overStreams(send, connection));
    if (!transport) return;
    const ended = new Promise((resolve) => connection.signal.addEventListener("abort", resolve));
    connection.signal.addEventListener("abort", () => (transport = null));
    for (const table of tables.values()) transport?.follow(table);
    await ended;
  }

  async function run() {
    started = true;
    while (!closed) {
      connection = new AbortController();
      hurried = false;
      await connect();
      if (closed || hurried) continue;
      for (const table of tables.values()) table.lost();
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, Math.min(250 * 2 ** failures++, 3000) * (1 + Math.random() / 2));
        endPause = () => resolve(clearTimeout(timer));
      });
    }
  }

  function reconnect() {
    hurried = true;
    connection.abort();
    endPause();
  }

  function close() {
    closed = true;
    reconnect();
    for (const table of tables.values()) table.end();
  }

  function requireSocket() {
    if (!(options.WebSocket ?? globalThis.WebSocket))
      throw new TypeError(
        "Acting for a player takes a WebSocket. Use Node 22, or give the option `WebSocket`.",
      );
    forPlayers = true;
    if (transport && !transport.move) reconnect();
    if (!started) run();
  }

  /** @type {Live["follow"]} */
  const follow = (partija, listener, { after = 0, player, signal } = {}) =>
    new Promise((resolve, reject) => {
      if (closed || signal?.aborted) return resolve();
      if (player) requireSocket();
      const key = keyOf(partija, player);
      const forget = () => {
        if (tables.get(key) !== table) return;
        tables.delete(key);
        transport?.unfollow(table);
      };
      const heard = () => {
        failures = 0;
        streamsWorked ||= !transport?.move;
        listener.connection?.(true);
      };
      /** @type {Table} */
      const table = {
        partija,
        player,
        after,
        event(event) {
          // Any other was on its way when the table was followed afresh.
          if (event.seq !== table.after + 1) return;
          table.after = event.seq;
          heard();
          listener.event?.(event);
        },
        view(view) {
          if (view.seq > table.after) return;
          // After a restore from a backup, the table may be behind the cursor.
          table.after = view.seq;
          heard();
          listener.view?.(view);
        },
        lost: () => listener.connection?.(false),
        end: () => resolve(forget()),
        fail(error) {
          forget();
          reject(error);
        },
      };
      tables.get(key)?.end();
      tables.set(key, table);
      signal?.addEventListener("abort", table.end);
      transport?.follow(table);
      if (!started) run();
    });

  /** @type {Live["move"]} */
  async function move(view, move, { player } = {}) {
    const { id, turn } = view;
    if (player) requireSocket();
    const signed = await signer.move(view, move);
    return retrying(async () => {
      if (transport?.move) return transport.move({ partija: id, turn, move, player, signed });
      if (player) throw noAnswer();
      return attempt(
        send,
        "POST",
        `/partijas/${id}/moves`,
        { turn, move, signed },
        undefined,
        connection.signal,
      );
    });
  }

  return {
    follow,
    move,
    reconnect,
    probe: () => transport?.probe?.(),
    hangUp: () => connection.abort(),
    close,
  };
}
