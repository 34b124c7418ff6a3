// The inbox's count, in the header of every page.

import { api } from "../core/api.js";
import { classes, h, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { player } from "../core/session.js";

const holder = h("span", { class: "inbox-count" });
/** @type {{token: string, inbox: Api.Inbox} | undefined} */
let latest;
let asked = 0;

/** The table on show speaks for itself. @param {Api.Inbox} inbox */
function needs({ turns, waiting }) {
  const isOnShow = (/** @type {Api.Notice} */ { type, partija }) =>
    ["your_turn", "vote_cast"].includes(type) && location.hash.startsWith(`#/table/${partija}`);
  return [...turns, ...waiting].filter((notice) => !isOnShow(notice)).length;
}

function draw() {
  const me = player();
  const inbox = latest?.token === me?.token ? latest?.inbox : undefined;
  const urgent = inbox ? needs(inbox) : 0;
  const count = urgent + (inbox?.unread.length ?? 0);
  const link = h(
    "a",
    { href: "#/inbox", "aria-current": location.hash.startsWith("#/inbox") && "page" },
    t("inbox"),
    count > 0 && [" ", h("b", { class: classes(urgent > 0 && "urgent") }, count)],
  );
  patch(holder, me && link);
  if (inbox || !me) navigator.setAppBadge?.(count).catch(() => {});
}

/** Reads the inbox, and counts what it finds. @param {Caller} me */
export async function readInbox(me) {
  const turn = ++asked;
  const inbox = await api(me).getInbox();
  if (turn === asked) latest = { token: me.token, inbox };
  draw();
  return inbox;
}

let busy = false;
let wanted = false;

/** A failure is no news: the page reports its own, and this is asked again. */
export async function recount() {
  wanted = true;
  if (busy) return;
  busy = true;
  while (wanted) {
    wanted = false;
    const me = player();
    if (me && !document.hidden) await readInbox(me).catch(() => {});
  }
  busy = false;
}

export function inboxCount() {
  draw();
  return holder;
}
