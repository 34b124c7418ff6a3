// Refusals and outages, and trying again after those that pass.

const ATTEMPTS = 5;
export const TIMEOUT_MS = 20_000;
// Well over the server's heartbeat: a connection this quiet has died without saying so.
const SILENCE_MS = 25_000;

export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail, retryAfterS = 0) {
    super(detail);
    this.status = status;
    this.code = code;
    this.retryAfterS = retryAfterS;
  }

  get passing() {
    return [0, 429, 502, 503, 504].includes(this.status) && this.code !== "too_many_guesses";
  }
}

export const noAnswer = () => new Problem(0, "unreachable", "The server did not answer.");

/** @param {number} ms @returns {Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @template T @param {() => Promise<T>} attempt */
export async function retrying(attempt) {
  for (let count = 1; ; count++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Problem && error.passing) || count === ATTEMPTS) throw error;
      const asked = error.retryAfterS * 1000;
      if (asked > TIMEOUT_MS) throw error;
      await pause(asked || 200 * 2 ** count);
    }
  }
}

/** Calls `dead` unless `heard` is called often enough, or `stop` once. @param {() => void} dead */
export function watchdog(dead, firstMs = SILENCE_MS) {
  let timer = setTimeout(dead, firstMs);
  const stop = () => clearTimeout(timer);
  const heard = () => {
    stop();
    timer = setTimeout(dead, SILENCE_MS);
  };
  return { heard, stop };
}
