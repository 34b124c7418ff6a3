// Calls to the public API. Every call the pages make is safe to repeat, so passing faults are retried.

import { toHex } from "../check/bytes.js";
import { warnOfLedger } from "./behind.js";
import { signOut } from "./session.js";

const ATTEMPTS = 5;
const TIMEOUT_MS = 20_000;

export class Problem extends Error {
  /** @param {number} status 0 when the server did not answer @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  /** Whether the same call may succeed later. */
  get passing() {
    return [0, 429, 502, 503, 504].includes(this.status) && this.code !== "too_many_guesses";
  }
}

let skewMs = 0;

/** The server's time, by which its deadlines are set. */
export const serverNow = () => Date.now() + skewMs;

/** @param {number} ms @returns {Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const randomToken = () => toHex(crypto.getRandomValues(new Uint8Array(16)));

/** @param {string} path @param {Record<string, string | number | null | undefined>} query */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
    : path;
}

/**
 * One attempt. Anything but a 2xx is thrown as a Problem.
 * @param {Caller | null} caller @param {string} path
 * @param {RequestInit & {headers?: Record<string, string>}} init
 */
export async function send(caller, path, init) {
  const headers = { ...init.headers, ...(caller && { Authorization: `Bearer ${caller.token}` }) };
  const response = await fetch(`/v1${path}`, { ...init, headers, cache: "no-store" }).catch(unreachable);
  // The header has whole seconds and may be a second old, so only a clear difference is believed.
  const difference = Date.parse(response.headers.get("Date") ?? "") + 1000 - Date.now();
  if (!Number.isNaN(difference)) skewMs = Math.abs(difference) > 2000 ? difference : 0;
  const behind = Number(response.headers.get("Kingas-Behind-S"));
  if (behind) warnOfLedger(behind);
  if (response.ok) return response;
  if (response.status === 401 && caller) signOut(caller);
  const body = await response.json().catch(() => ({}));
  const problem = new Problem(response.status, body.code ?? "", body.detail ?? `HTTP ${response.status}`);
  problem.cause = Number(response.headers.get("Retry-After"));
  throw problem;
}

/** @returns {never} */
function unreachable() {
  throw new Problem(0, "unreachable", "The server did not answer.");
}

/** @param {Caller | null} caller @param {string} method @param {string} path @param {object} [body] */
async function call(caller, method, path, body) {
  /** @type {Record<string, string>} */
  const headers = body ? { "Content-Type": "application/json", "Idempotency-Key": randomToken() } : {};
  for (let attempt = 1; ; attempt++) {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
    try {
      const init = { method, headers, body: JSON.stringify(body), signal: patience.signal };
      const response = await send(caller, path, init).finally(() => clearTimeout(timer));
      return await response.text().catch(unreachable);
    } catch (error) {
      if (!(error instanceof Problem && error.passing) || attempt === ATTEMPTS) throw error;
      const asked = Number(error.cause) * 1000;
      if (asked > TIMEOUT_MS) throw error;
      await pause(asked || 200 * 2 ** attempt);
    }
  }
}

/** @param {Caller | null} caller */
export function api(caller) {
  /** @template T @param {string} path @returns {Promise<T>} */
  const get = async (path) => {
    const answer = JSON.parse(await call(caller, "GET", path));
    if (answer.behind_s) warnOfLedger(answer.behind_s);
    return answer;
  };
  return {
    get,
    /** @template T @param {string} path @param {object} body @returns {Promise<T>} */
    post: async (path, body) => JSON.parse(await call(caller, "POST", path, body)),
    /** @param {string} path @param {object} [body] */
    put: (path, body) => call(caller, "PUT", path, body),
    /** @param {string} path */
    remove: (path) => call(caller, "DELETE", path),
    /**
     * Every item of a list.
     * @template T @param {string} path @param {Record<string, string | number | null>} query
     */
    async all(path, query = {}) {
      /** @type {T[]} */
      const items = [];
      /** @type {string | null} */
      let after = null;
      do {
        /** @type {Listing<T>} */
        const page = await get(withQuery(path, { ...query, limit: 1000, after }));
        items.push(...page.items);
        after = page.next;
      } while (after !== null);
      return items;
    },
  };
}
