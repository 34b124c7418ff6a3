// The inbox: what needs an answer first, and then the news.

import { pushSwitch } from "../app/push.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { player } from "../core/session.js";
import { sheet } from "../core/widgets.js";
import { readInbox, recount } from "./count.js";
import { noticeList, pathOf } from "./notices.js";

/** `?open=ID` goes on to where that notice leads, as a tap on a pushed one does. @param {Visit} visit */
export async function inboxPage({ query, signal }) {
  const me = /** @type {Caller} */ (player());
  const [inbox, clubs] = await Promise.all([readInbox(me), api(me).allClubs({ former: true })]);
  const wanted = [...inbox.waiting, ...inbox.news].find(({ id }) => id === query.get("open"));
  if (signal.aborted) return null;
  if (wanted) {
    location.replace(`#${pathOf(wanted)}`);
    return null;
  }
  // They stay unread if this fails, which loses nothing.
  if (inbox.unread.length || inbox.waiting.length)
    api(me)
      .markInboxSeen({ cursor: inbox.cursor })
      .then(recount, () => {});
  const needed = [...inbox.turns, ...inbox.waiting];
  return sheet(
    t("inbox"),
    h("h2", {}, t("inbox.waiting")),
    needed.length ? noticeList(needed, inbox, clubs) : h("p", { class: "empty" }, t("inbox.nothing")),
    pushSwitch(me),
    inbox.news.length > 0 && [h("h2", {}, t("inbox.news")), noticeList(inbox.news, inbox, clubs)],
  );
}
