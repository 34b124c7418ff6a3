// The table as one seat sees it. Live play and replays both draw this.

import { cardFace } from "../cards/card.js";
import { classes, h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { centre, trumpBadge } from "./centre.js";
import { seatAt } from "./seat.js";

/**
 * @typedef {object} Viewpoint
 * @property {number} bottom the seat nearest to the visitor
 * @property {Child} prompt the line above the nearest hand
 * @property {Child} [question] takes the middle of the table
 * @property {(move: Move) => void} [play] given at a live table
 */

const SIDES = ["near", "left", "far", "right"];
// Where the house rule is worth a reminder.
const LAST_TRICK_DEALS = [1, 2, 3, 4, 6];

/** @param {View} view */
function heading({ deal, rules }) {
  if (!deal) return null;
  const houseRule = rules.last_trick_penalty && LAST_TRICK_DEALS.includes(deal.number) && t("house.last");
  return h(
    "div",
    { class: "goal" },
    h("h2", {}, h("small", {}, t("deal.of", { n: deal.number })), " ", term("game", deal.game)),
    h("p", {}, term("goal", deal.game, {}, ""), " ", houseRule),
    deal.trump &&
      h(
        "div",
        { class: "trump-corner" },
        deal.turned.map((card) => cardFace(card, { small: true })),
        trumpBadge(deal.trump),
      ),
  );
}

/** @param {import("./scene.js").Scene} scene @param {Viewpoint} viewpoint */
export function felt(scene, viewpoint) {
  const sideOf = (/** @type {number} */ seat) => SIDES[(seat - viewpoint.bottom + 4) % 4];
  const [near, ...others] = SIDES.map((side, n) =>
    seatAt(scene, (viewpoint.bottom + n) % 4, viewpoint, side),
  );
  const { view } = scene;
  const open = !viewpoint.play;
  return [
    heading(view),
    h(
      "div",
      {
        class: classes("felt", open && "open"),
        "data-key": "felt",
        "data-turn": view.turn,
        "data-game": view.deal?.game,
      },
      others,
      h("div", { class: "centre", "data-key": "centre" }, viewpoint.question || centre(scene, sideOf)),
      near,
      h("div", { class: "prompt", "data-key": "prompt" }, viewpoint.prompt),
    ),
  ];
}
