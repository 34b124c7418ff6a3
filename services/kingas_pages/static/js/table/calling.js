// A player who has left their table for another page, such as the rules, is called back when it is their turn.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { nameTab } from "../core/navigation.js";
import { player } from "../core/session.js";
import { keptInTab } from "../core/storage.js";
import { follow } from "../core/stream.js";

/** @typedef {{id: string, seq: number, player: string}} Seated */

/** Notes the table that this tab sits at, until it is over or the seat is given up. @param {View} view */
export function noteSeat({ id, seq, status, you, seats }) {
  if (you !== null && ["open", "playing"].includes(status))
    keptInTab.set("seated", { id, seq, player: seats[you]?.player });
  else if (seated()?.id === id) forgetSeat();
}

export const forgetSeat = () => keptInTab.set("seated", null);

/** @returns {Seated | null} */
const seated = () => keptInTab.get("seated");

/** What calls a player to their table, if anything. @param {View} view */
export function callOf({ legal_moves, resumes_at, away, you }) {
  if (legal_moves.length) return t("your.turn");
  return resumes_at && away.some((seat) => seat === you) ? t("pause.call") : "";
}

/** @param {string} path of the page on show @param {AbortSignal} signal */
export function callToTable(path, signal) {
  const [table, me] = [seated(), player()];
  if (!table || table.player !== me?.id || path.startsWith("/table/")) return;
  const bar = h("a", { class: "calling", href: `#/table/${table.id}` });
  signal.addEventListener("abort", () => bar.remove());

  /** @param {View} view */
  function show(view) {
    noteSeat(view);
    const call = callOf(view);
    nameTab(call && `● ${call}`);
    bar.textContent = `${call} · ${t("table.go")}`;
    if (call) document.body.append(bar);
    else bar.remove();
  }

  follow(me, table.id, table.seq, { view: show }, signal).catch(forgetSeat);
}
