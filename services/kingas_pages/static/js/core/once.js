// A form that is sent again after a lost answer must not act twice, so its Idempotency-Key lasts until an answer comes.

import { Problem, randomToken } from "/static/js/client/index.js";
import { keptInTab } from "./storage.js";

// After this long, sending the very same thing is taken to be meant.
const KEPT_MS = 3_600_000;

/** @type {Set<string>} */
const underWay = new Set();

/**
 * The key is that of the address and not of the values, so the server also stops a second try that was edited.
 * @template T @param {string} address the caller and the path @param {(key: string) => Promise<T>} post
 */
export async function postOnce(address, post) {
  if (underWay.has(address)) return post(randomToken());
  const name = `unanswered.${address}`;
  /** @type {{key: string, until: number} | null} */
  const kept = keptInTab.get(name);
  const key = kept && Date.now() < kept.until ? kept.key : randomToken();
  keptInTab.set(name, { key, until: Date.now() + KEPT_MS });
  underWay.add(address);
  try {
    const answer = await post(key);
    keptInTab.set(name, null);
    return answer;
  } catch (error) {
    if (error instanceof Problem && error.code === "idempotency_mismatch") keptInTab.set(name, null);
    throw error;
  } finally {
    underWay.delete(address);
  }
}
