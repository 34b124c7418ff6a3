// Installing the service worker, and moving on to a new release of the pages.

import { go } from "../core/navigation.js";
import { onWaking } from "../core/waking.js";

// The worker fetches every file, so it waits until the first page has had the line to itself.
const INSTALL_AFTER_MS = 2000;

let outdated = false;

/** Whether a newer release has taken over. It is loaded at the next change of page, and never in mid-play. */
export const isOutdated = () => outdated;

/** Browsers offer a service worker only over HTTPS or on localhost. The pages work without one. */
export function install() {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  let controlled = Boolean(workers.controller);
  workers.addEventListener("controllerchange", () => {
    outdated = controlled;
    controlled = true;
  });
  workers.onmessage = ({ data }) => go(data.go);
  // An installed app may stay open for weeks, so it looks for a new release whenever it wakes.
  const update = () =>
    workers
      .register("/service-worker.js")
      .then((registration) => registration?.update())
      .catch(() => {});
  setTimeout(update, INSTALL_AFTER_MS);
  onWaking(update, new AbortController().signal);
}

/** A module cannot be fetched without a network, or once the server has another release. */
export async function isReplaced() {
  const answer = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => null);
  return answer?.status === 404;
}
