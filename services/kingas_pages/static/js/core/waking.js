// A sleeping device or a background tab misses things, and its connections die without a word.

const TICK_MS = 1000;
const SLEPT_MS = 5000;

/** Calls `work` whenever the page may have been out of touch. @param {() => unknown} work @param {AbortSignal} signal */
export function onWaking(work, signal) {
  if (signal.aborted) return;
  let awakeAt = Date.now();
  const wake = () => {
    awakeAt = Date.now();
    if (!document.hidden) work();
  };
  document.addEventListener("visibilitychange", wake, { signal });
  addEventListener("online", wake, { signal });
  // A laptop whose lid was shut may send no event at all, but the time has jumped.
  const timer = setInterval(() => {
    if (Date.now() - awakeAt > SLEPT_MS) wake();
    awakeAt = Date.now();
  }, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
