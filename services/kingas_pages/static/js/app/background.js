// What goes on behind whichever page is open.

import { onWaking } from "../core/waking.js";
import { recount } from "../inbox/count.js";
import { keepPads } from "../paper/offline.js";
import { sendOutbox } from "../paper/outbox.js";
import { keepPushing, leaveWordsForWorker } from "./push.js";
import { install } from "./releases.js";

// The inbox is asked for, and not streamed: a browser has only six connections to a server, for all its tabs.
const EVERY_MS = 15_000;

function catchUp() {
  recount();
  sendOutbox();
}

/** A failure here is no news: the page reports its own, and this is tried again. */
const prepare = () => Promise.all([keepPads(), leaveWordsForWorker()]).catch(() => {});

let started = false;

/** Call it when a page has been drawn, so that none of this holds the page up. */
export function afterPage() {
  catchUp();
  prepare();
  if (started) return;
  started = true;
  setInterval(catchUp, EVERY_MS);
  onWaking(catchUp, new AbortController().signal);
  navigator.serviceWorker?.addEventListener("controllerchange", prepare);
  install();
  keepPushing();
}
