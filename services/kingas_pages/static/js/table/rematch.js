// Playing again with the same people.

import { api, randomToken } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { go, reload } from "../core/navigation.js";
import { actions, button, hint } from "../core/widgets.js";
import { sit } from "./seating.js";

/** @param {View} view */
const mayJoin = ({ status, you }) => status === "finished" && you !== null;

/** @param {View} view */
export const rematchNotice = (view) =>
  mayJoin(view) && view.rematch && h("p", { role: "status" }, t("rematch.offered"));

/** @param {Caller | null} caller @param {View} view */
export function rematchButton(caller, view) {
  async function join() {
    const table = await api(caller).joinRematch(view.id, { entropy: randomToken() });
    go(`/table/${table.id}`);
  }
  return mayJoin(view) && button(t(view.rematch ? "rematch.join" : "rematch"), join, { class: "primary" });
}

/** The waiting room of a rematch offers a seat only to those it is kept for. @param {Caller | null} caller @param {View} view */
export function rematchWaiting(caller, { id, you, reserved }) {
  if (!reserved) return null;
  const mayTake = caller && you === null && reserved.players.includes(caller.id);
  return [
    hint(t("rematch.waiting")),
    mayTake && actions(button(t("rematch.join"), () => sit(caller, id).then(reload), { class: "primary" })),
  ];
}
