// The front door: a name, and a game against three bots.

import { cardFace } from "../cards/card.js";
import { clubList } from "../clubs/list.js";
import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { go, reload } from "../core/navigation.js";
import { player } from "../core/session.js";
import { onWaking } from "../core/waking.js";
import { actions, form, link, paged, panel } from "../core/widgets.js";
import { openTable, seatBot } from "../table/seating.js";
import { partijaList } from "./partijas.js";
import { asPlayer, nameField } from "./sign-in.js";

/** @param {FormData} data */
async function playBots(data) {
  const me = await asPlayer(data);
  const id = await openTable(me, {});
  for (const seat of [1, 2, 3]) await seatBot(me, id, seat);
  go(`/table/${id}`);
}

/** @param {Caller} me @param {Api.PartijaStatus} status @param {string} title */
async function ownTables(me, status, title) {
  const list = await paged(
    (after) => api(me).listPartijas({ mine: true, status, limit: 3, after }),
    partijaList,
    "",
  );
  return list.querySelector("li") && panel(title, list);
}

/** @param {Caller} me */
async function ownClubs(me) {
  const clubs = await api(me).allClubs();
  return clubs.length > 0 && panel(t("clubs.yours"), clubList(clubs));
}

/** Filled in when it comes, so that the page never waits for it. @param {Caller} me @param {AbortSignal} signal */
function unfinished(me, signal) {
  const holder = h("div", { class: "resume" });
  const load = () =>
    Promise.all([
      ownTables(me, "playing", t("home.resume")),
      ownTables(me, "open", t("home.waiting")),
      ownClubs(me),
    ]).then(
      (panels) => fill(holder, panels),
      () => !signal.aborted && !player() && reload(),
    );
  load();
  onWaking(load, signal);
  return holder;
}

/** @param {Visit} visit */
export function homePage({ signal }) {
  const me = player();
  return h(
    "div",
    { class: "home" },
    h(
      "div",
      { class: "felt hero" },
      h(
        "div",
        { class: "fan", "aria-hidden": "true" },
        ["AD", "TC", "JD", "QS", "KH"].map((card) => cardFace(card)),
      ),
      h("h1", {}, "Kingas"),
      h("p", {}, t("home.lead")),
      h("div", { class: "paper" }, form(nameField(), t("home.bots"), playBots)),
      actions(link(t("home.friends"), "/new", "button"), link(t("home.learn"), "/rules", "button")),
    ),
    me && unfinished(me, signal),
  );
}
