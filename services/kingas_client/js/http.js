// Calls over HTTP. Each try of a call has the same Idempotency-Key, so passing faults can be retried.

import { noAnswer, Problem, retrying, TIMEOUT_MS } from "./problem.js";

/** @typedef {import("./client.js").Client} Client */

/** @type {typeof import("./client.js").randomToken} */
export const randomToken = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );

/** @type {typeof import("./client.js").withQuery} */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return given.length
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
    : path;
}

/** @param {string} url the server's @param {string} path */
export const address = (url, path) => `${url.replace(/\/$/, "")}/v1${path}`;

/** @returns {never} */
function unreachable() {
  throw noAnswer();
}

/**
 * One try of a call, with its answer parsed.
 * @param {Client["send"]} send @param {string} method @param {string} path @param {object} [body] @param {string} [key]
 * @param {AbortSignal} [lost] gives the try up, if it aborts meanwhile
 */
export async function attempt(send, method, path, body, key, lost) {
  const isFile = body instanceof Blob;
  const headers = {
    ...(body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" }),
    ...(key && { "Idempotency-Key": key }),
  };
  const patience = new AbortController();
  const giveUp = () => patience.abort();
  lost?.addEventListener("abort", giveUp);
  // A file takes as long as the line needs.
  const timer = isFile ? undefined : setTimeout(giveUp, TIMEOUT_MS);
  const init = { method, headers, body: isFile ? body : JSON.stringify(body), signal: patience.signal };
  const response = await send(path, init).finally(() => {
    clearTimeout(timer);
    lost?.removeEventListener("abort", giveUp);
  });
  return JSON.parse((await response.text().catch(unreachable)) || "null");
}

/**
 * @param {import("./client.js").Options} options @param {import("./signer.js").Signer} signer
 * @returns {import("./client.js").Paths}
 */
export function http(
  { url, token, onResponse, onBehind, onUnauthenticated, withKey = (_, post) => post(randomToken()) },
  signer,
) {
  /** @type {Client["send"]} */
  async function send(path, init = {}) {
    const { method = "GET", body } = init;
    // With a stake, a move itself is signed.
    if (method === "GET" || path === "/me/key" || path.endsWith("/moves")) return sendAsIs(path, init);
    const signed = async () => {
      const proof = await signer.proof(method, path, /** @type {string | Blob | undefined} */ (body));
      return sendAsIs(path, init, proof);
    };
    return signed().catch(async (error) => {
      // The device may have lost its key, or had its clock set.
      if (error.code === "signature_needed" && (await signer.bound(true, true))) return signed();
      throw error;
    });
  }

  /** @param {string} path @param {import("./client.js").Init} init @param {object} [proof] */
  async function sendAsIs(path, init, proof) {
    const headers = { ...init.headers, ...proof, ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(address(url, path), { ...init, headers, cache: "no-store" }).catch(
      unreachable,
    );
    onResponse?.(response);
    const behind = Number(response.headers.get("Kingas-Behind-S"));
    if (behind) onBehind?.(behind);
    if (response.ok) return response;
    if (response.status === 401) onUnauthenticated?.();
    const { code = "", detail = `HTTP ${response.status}` } = await response.json().catch(() => ({}));
    throw new Problem(response.status, code, detail, Number(response.headers.get("Retry-After")) || 0);
  }

  /** @param {string} path */
  async function get(path) {
    const answer = await retrying(() => attempt(send, "GET", path));
    if (answer?.behind_s) onBehind?.(answer.behind_s);
    return answer;
  }

  return {
    send,
    get,
    post(path, body, key) {
      const post = (/** @type {string} */ chosen) =>
        retrying(() => attempt(send, "POST", path, body, chosen));
      return key ? post(key) : withKey(path, post);
    },
    put: (path, body) => retrying(() => attempt(send, "PUT", path, body)),
    remove: (path) => retrying(() => attempt(send, "DELETE", path)),
    async all(path, query = {}) {
      const items = [];
      let after = query.after;
      do {
        const page = await get(withQuery(path, { limit: 1000, ...query, after }));
        items.push(...page.items);
        after = page.next;
      } while (after !== null);
      return items;
    },
  };
}
