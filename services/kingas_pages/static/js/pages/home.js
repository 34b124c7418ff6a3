// The front door: what needs the player, and then a new game.

import { cardFace } from "../cards/card.js";
import { clubList } from "../clubs/list.js";
import { pause } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { go, reload } from "../core/navigation.js";
import { player } from "../core/session.js";
import { onWaking } from "../core/waking.js";
import { actions, form, link, panel } from "../core/widgets.js";
import { ownClubs } from "../paper/offline.js";
import { outboxPanel } from "../paper/outbox.js";
import { openTable, seatBot } from "../table/seating.js";
import { needs } from "./needs.js";
import { asPlayer, nameField } from "./sign-in.js";

const PATIENCE_MS = 2000;

/** @param {FormData} data */
async function playBots(data) {
  const me = await asPlayer(data);
  const id = await openTable(me, {});
  for (const seat of [1, 2, 3]) await seatBot(me, id, seat);
  go(`/table/${id}`);
}

/** The one thing in a club that works without a signal. @param {Club} club */
const toPad = ({ id, status }) =>
  status === "active" && link(t("paper.new"), `/clubs/${id}/sheets/new`, "button");

/** Fills the places above and below the new game, now and after each sleep. @param {Caller} me @param {AbortSignal} signal */
function ownPanels(me, signal) {
  const [above, below] = [h("div", { class: "resume" }), h("div", { class: "resume" })];
  function load() {
    const clubs = ownClubs(me);
    return Promise.all([
      needs(me, clubs).then((panels) => fill(above, panels)),
      clubs.then((own) => fill(below, own.length > 0 && panel(t("clubs.yours"), clubList(own, toPad)))),
    ]).catch(() => !signal.aborted && !player() && reload());
  }
  onWaking(load, signal);
  return { above, below, loaded: load() };
}

/** @param {Visit} visit */
export async function homePage({ signal }) {
  const me = player();
  const own = me && ownPanels(me, signal);
  // What comes late would push the buttons from under a finger, but the page must open without a signal too.
  if (own && navigator.onLine) await Promise.race([own.loaded, pause(PATIENCE_MS)]);
  return h(
    "div",
    { class: "home" },
    me && outboxPanel(me, signal),
    own?.above,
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
    own?.below,
  );
}
