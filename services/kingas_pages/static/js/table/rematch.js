// Playing again with the same people.

import { api, randomToken } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { seatName } from "../core/names.js";
import { go, reload } from "../core/navigation.js";
import { actions, button, hint, link } from "../core/widgets.js";
import { sit } from "./seating.js";

/**
 * The rematch of a finished partija, whose own table says whether it is still on offer.
 * @param {Caller | null} caller @param {Api.Live} live @param {() => void} redraw @param {AbortSignal} signal
 */
export function rematchOf(caller, live, redraw, signal) {
  /** @type {Map<string, Api.PartijaStatus | undefined>} */
  const statuses = new Map();

  /** @param {string} id */
  async function watch(id) {
    statuses.set(id, undefined);
    const note = (/** @type {View} */ view) => {
      statuses.set(id, view.status);
      redraw();
    };
    const table = await api(caller).getView(id);
    note(table);
    if (table.status === "open") await live.follow(id, { view: note }, { after: table.seq, signal });
  }

  /** @param {View} view */
  return function offer({ id, status, you, rematch }) {
    if (status !== "finished" || you === null) return {};
    // If it cannot be read, the plain button stays, and the server says why not.
    if (rematch && !statuses.has(rematch)) watch(rematch).catch(() => {});
    const theirs = rematch && statuses.get(rematch);
    if (theirs && theirs !== "open" && theirs !== "cancelled")
      return { control: link(t("rematch.go"), `/table/${rematch}`, "button primary") };
    async function join() {
      const table = await api(caller).joinRematch(id, { entropy: randomToken() });
      go(`/table/${table.id}`);
    }
    return {
      notice: theirs === "open" && h("p", { role: "status" }, t("rematch.offered")),
      control: button(t(theirs === "open" ? "rematch.join" : "rematch"), join, { class: "primary" }),
    };
  };
}

/** @param {Api.Reservation} reserved @param {number} place */
export function keptSeat({ players, names }, place) {
  const seats = players.map((player, seat) => ({ player, name: names[seat] }));
  return t("rematch.kept", { name: seatName(/** @type {Seats} */ (seats), place) });
}

/** The waiting room of a rematch offers a seat only to those it is kept for. @param {Caller | null} caller @param {View} view */
export function rematchWaiting(caller, view) {
  const { you, reserved } = view;
  if (!reserved) return null;
  const mayTake = caller && you === null && reserved.players.includes(caller.id);
  return [
    hint(t("rematch.waiting")),
    mayTake && actions(button(t("rematch.join"), () => sit(caller, view).then(reload), { class: "primary" })),
  ];
}
