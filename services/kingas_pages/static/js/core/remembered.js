// The few answers that the pages need where there is no signal. They are one player's, and go when that player does.

import { Problem, pause } from "./api.js";
import { player } from "./session.js";
import { kept } from "./storage.js";

const PATIENCE_MS = 2000;

/** @returns {{player?: string, answers: Record<string, unknown>}} */
const memory = () => kept.get("remembered") ?? { answers: {} };

addEventListener("callerchange", () => memory().player !== player()?.id && kept.set("remembered", null));

/**
 * The server's answer or, if that does not come soon, the last one that did.
 * @template T @param {Caller} caller @param {string} key @param {() => Promise<T>} ask @returns {Promise<T>}
 */
export function remembered(caller, key, ask) {
  const own = () => (memory().player === caller.id ? memory().answers : {});
  const fresh = ask().then((answer) => {
    if (caller.id === player()?.id)
      kept.set("remembered", { player: caller.id, answers: { ...own(), [key]: answer } });
    return answer;
  });
  const last = /** @type {T | undefined} */ (own()[key]);
  if (last === undefined) return fresh;
  const orLast = (/** @type {unknown} */ error) =>
    error instanceof Problem && error.passing ? last : Promise.reject(error);
  return Promise.race([fresh.catch(orLast), pause(navigator.onLine ? PATIENCE_MS : 0).then(() => last)]);
}
