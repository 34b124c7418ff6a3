// Lists of analysed moves, each of which leads to its turn.

import { signedMoney } from "../board/settlement.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { seatTag } from "../core/names.js";
import { hint } from "../core/widgets.js";
import { place } from "../replay/disputes.js";
import { bestOption, moveFace, tenths } from "./figures.js";

/** @typedef {{address: (turn: number) => string, visit: (turn: number) => void}} Turns */

const MOST_LISTED = 3;
// A smaller cost may be no more than the sampling's error.
const LEAST_COST = 0.2;
// What one seat loses goes to the others, so a point moves its result by four.
export const RESULT_A_POINT = 4;

/** @param {Api.AnalysedMove} move @param {Turns} turns @param {Child} more goes under the cost @param {Child} [who] */
export function moveLink(move, { address, visit }, more, who) {
  const better = move.cost >= LEAST_COST && [t("analysis.better"), moveFace(bestOption(move).move)];
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    visit(move.turn);
  };
  return h(
    "li",
    {},
    h(
      "a",
      { class: "button", href: address(move.turn), onclick },
      h(
        "span",
        { class: "what" },
        h("small", {}, place(move.deal, move.turn)),
        who,
        h("span", { class: "faces" }, moveFace(move.move), better),
      ),
      h("span", { class: "cost" }, h("b", {}, t("analysis.points", { points: tenths(-move.cost) })), more),
    ),
  );
}

/** @param {Api.AnalysedMove[]} moves @param {View} present @param {number | null} seat null for anybody's @param {Turns} turns */
export function costliestMoves(moves, { seats, stake }, seat, turns) {
  const worst = moves
    .filter((move) => (seat ?? move.seat) === move.seat && move.cost >= LEAST_COST)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, MOST_LISTED);
  const items = worst.map((move) => {
    const amount =
      stake && signedMoney(-Math.round(move.cost * RESULT_A_POINT * stake.per_point), stake.currency);
    return moveLink(move, turns, amount, seat === null && seatTag(seats, move.seat));
  });
  return items.length ? h("ul", { class: "moves" }, items) : hint(t("analysis.none"));
}
