// Following tables, and moving at them, over one WebSocket.

import { address } from "./http.js";
import { noAnswer, Problem, TIMEOUT_MS, watchdog } from "./problem.js";

/** @typedef {import("./live.js").Table} Table */

// A proxy that does not pass sockets may say nothing at all.
const WELCOME_MS = 4000;
// A probe asks for a sign of life after so much silence, and waits so long for it.
const [QUIET_MS, PROBE_MS] = [600, 1500];

/** @param {string} partija @param {string} [player] */
export const keyOf = (partija, player = "") => `${partija} ${player}`;

/**
 * Gives null if no socket can be opened.
 * Once open, the socket aborts `connection` when it breaks, and closes when that is aborted.
 * @param {import("./client.js").Options} options @param {AbortController} connection
 * @param {(problem: Problem) => void} revoked
 * @returns {Promise<import("./live.js").Transport | null>}
 */
export function overSocket({ url, token, WebSocket = globalThis.WebSocket }, connection, revoked) {
  /** @type {Map<string, Table>} */
  const tables = new Map();
  /** @type {Map<number, {resolve: (answer: import("./client.js").MoveAnswer) => void, reject: (error: Problem) => void}>} */
  const moves = new Map();
  /** @type {InstanceType<typeof globalThis.WebSocket>} */
  let socket;
  let lastId = 0;
  let welcomed = false;
  let heardAt = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let probing;
  try {
    socket = new WebSocket(address(url, "/socket").replace(/^http/, "ws"));
  } catch {
    // There is no WebSocket here, or a Content-Security-Policy forbids this one.
    return Promise.resolve(null);
  }
  const send = (/** @type {object} */ message) =>
    socket.readyState === 1 && socket.send(JSON.stringify(message));

  /** @param {Table} table */
  function follow(table) {
    const { partija, player, after } = table;
    tables.set(keyOf(partija, player), table);
    send({ type: "follow", id: keyOf(partija, player), partija, player, after });
  }

  /** @param {Table} table */
  function unfollow({ partija, player }) {
    tables.delete(keyOf(partija, player));
    send({ type: "unfollow", partija, player });
  }

  /** @param {object} request @returns {Promise<import("./client.js").MoveAnswer>} */
  function move(request) {
    const id = ++lastId;
    const timer = setTimeout(() => connection.abort(), TIMEOUT_MS);
    send({ type: "move", id, ...request });
    return new Promise((resolve, reject) => moves.set(id, { resolve, reject })).finally(() => {
      clearTimeout(timer);
      moves.delete(id);
    });
  }

  function probe() {
    if (probing || Date.now() - heardAt < QUIET_MS) return;
    probing = setTimeout(() => connection.abort(), PROBE_MS);
    send({ type: "ping" });
  }

  /** @param {Problem} problem @param {number} id @param {Table} [table] */
  function refused(problem, id, table) {
    moves.get(id)?.reject(problem);
    if (problem.status === 401) revoked(problem);
    else if (table && !problem.passing) table.fail(problem);
    else if (table) {
      table.lost();
      const again = () => tables.get(keyOf(table.partija, table.player)) === table && follow(table);
      setTimeout(again, 1000 * (problem.retryAfterS || 1));
    }
  }

  return new Promise((resolve) => {
    const { heard, stop } = watchdog(end, WELCOME_MS);

    // A dead connection may never report that it has closed, so nothing waits for that.
    function end() {
      stop();
      clearTimeout(probing);
      socket.onmessage = socket.onclose = null;
      socket.onerror = () => {};
      socket.close();
      for (const { reject } of moves.values()) reject(noAnswer());
      if (welcomed) connection.abort();
      resolve(null);
    }

    connection.signal.addEventListener("abort", end);
    socket.onclose = socket.onerror = end;
    socket.onopen = () => send({ type: "hello", token, heartbeats: true });
    socket.onmessage = ({ data }) => {
      heard();
      clearTimeout(probing);
      [heardAt, probing] = [Date.now(), undefined];
      const { type, id, partija, player, ...message } = JSON.parse(data);
      const table = tables.get(partija ? keyOf(partija, player) : id);
      if (type === "event") table?.event(message.event);
      else if (type === "view") table?.view(message.view);
      else if (type === "answer") moves.get(id)?.resolve(message.answer);
      else if (type === "problem") {
        const { status, code, detail } = message.problem;
        refused(new Problem(status, code, detail, message.retry_after_s), id, table);
      } else if (type === "welcome") {
        welcomed = true;
        resolve({ follow, unfollow, move, probe });
      }
    };
  });
}
