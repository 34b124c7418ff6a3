// The moves that are not a card: the cut, the trump request and the pass. All come from `legal_moves`.

import { spreadPack } from "../board/centre.js";
import { spoken } from "../board/moves.js";
import { suitSign } from "../cards/suits.js";
import { h } from "../core/dom.js";
import { confirmed } from "../core/feedback.js";
import { t, term } from "../core/language.js";
import { button } from "../core/widgets.js";

/** @typedef {(move: Move) => unknown} Play */

/** @param {Move[]} cuts @param {number} wanted @param {(at: number) => void} choose @param {Play} play */
export function cutQuestion(cuts, wanted, choose, play) {
  const places = cuts.map((cut) => cut.at ?? 0);
  const [min, max] = [Math.min(...places), Math.max(...places)];
  const at = Math.max(min, Math.min(max, wanted));
  const slider = h("input", {
    type: "range",
    min,
    max,
    "aria-label": t("cut.where"),
    oninput: (event) => choose(/** @type {HTMLInputElement} */ (event.target).valueAsNumber),
    value: at,
  });
  return h(
    "div",
    { class: "question", "data-key": "cut" },
    spreadPack(at, choose),
    slider,
    button(t("cut.at", { at }), () => play(cuts[places.indexOf(at)]), { class: "primary move" }),
  );
}

/** @param {Move[]} requests @param {Play} play */
export function trumpQuestion(requests, play) {
  const kinds = [...new Set(requests.map((request) => request.type))];
  const groups = kinds.map((kind) => {
    const buttons = requests
      .filter((request) => request.type === kind)
      .map((request) => {
        const words = request.suit && { "aria-label": spoken(request), title: spoken(request) };
        const face = request.suit ? suitSign(request.suit) : term("ask", kind);
        return button(face, () => play(request), { class: "move", ...words });
      });
    return h("div", { class: "request" }, buttons.length > 1 && h("p", {}, term("ask", kind)), buttons);
  });
  return h("div", { class: "question", "data-key": "trump" }, groups);
}

/** The server lists a pass only when it is honest. @param {View} view @param {Play} play */
export function passButton({ deal, legal_moves, rules }, play) {
  if (deal?.game !== "rows" || deal.phase !== "play" || !legal_moves.length) return null;
  /** @type {Move} */
  const pass = { type: "pass" };
  if (legal_moves.some((move) => move.type === "pass")) {
    return button(spoken(pass), () => play(pass), { class: "primary move" });
  }
  if (rules.false_pass === "refuse") return null;
  return button(spoken(pass), async () => {
    if (await confirmed(t("pass.false"), t("pass.warning"), t("pass.anyway"))) play(pass);
  });
}
