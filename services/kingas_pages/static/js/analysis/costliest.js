// Lists of analysed moves, each of which leads to its turn.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { seatTag } from "../core/names.js";
import { button, hint } from "../core/widgets.js";
import { place } from "../replay/disputes.js";
import { bestOption, moveFace, tenths } from "./figures.js";

const MOST_LISTED = 3;
// A smaller cost may be no more than the sampling's error.
const LEAST_COST = 0.2;

/** @param {Api.AnalysedMove} move @param {(turn: number) => void} seek @param {Child} [more] goes under the cost */
export function moveButton(move, seek, more) {
  const better = move.cost >= LEAST_COST && [t("analysis.better"), moveFace(bestOption(move).move)];
  const label = [
    h(
      "span",
      { class: "what" },
      h("small", {}, place(move.deal, move.turn)),
      h("span", {}, moveFace(move.move), better),
    ),
    h("span", { class: "cost" }, h("b", {}, tenths(-move.cost)), more),
  ];
  return h(
    "li",
    {},
    button(label, () => seek(move.turn)),
  );
}

/** @param {Api.AnalysedMove[]} moves @param {Seats} seats @param {(turn: number) => void} seek */
export function costliestMoves(moves, seats, seek) {
  return seats.map((_, seat) => {
    const worst = moves
      .filter((move) => move.seat === seat && move.cost >= LEAST_COST)
      .sort((a, b) => b.cost - a.cost)
      .slice(0, MOST_LISTED);
    return h(
      "div",
      { class: "costliest" },
      h("h4", {}, seatTag(seats, seat)),
      worst.length
        ? h(
            "ul",
            { class: "moves" },
            worst.map((move) => moveButton(move, seek)),
          )
        : hint(t("analysis.none")),
    );
  });
}
