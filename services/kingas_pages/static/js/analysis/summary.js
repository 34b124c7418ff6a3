// What an analysis opens with: how lucky the cards were, and the three costliest moves of the partija.

import { h } from "../core/dom.js";
import { signed } from "../core/format.js";
import { t } from "../core/language.js";
import { seatName } from "../core/names.js";
import { hint } from "../core/widgets.js";
import { scoresAsPlayed } from "./clock.js";
import { costliestMoves, RESULT_A_POINT } from "./costliest.js";

// Less than this from the cards is a trick or two in the whole partija.
const ORDINARY = 20;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);

/** Each seat's result as played, split as a player's page splits it. @param {Api.AnalysedMove[]} moves @param {View} present */
function splits(moves, present) {
  const rows = present.scores.map((_, index) => scoresAsPlayed(present, index + 1));
  const [points, cost] = [sum(rows.flat()), sum(moves.map((move) => move.cost))];
  return present.seats.map((_, seat) => {
    const result = RESULT_A_POINT * sum(rows.map((row) => row[seat])) - points;
    const own = sum(moves.map((move) => (move.seat === seat ? move.cost : 0)));
    const play = Math.round(RESULT_A_POINT * ((cost - own) / 3 - own));
    return { seat, result, play, cards: result - play };
  });
}

/** @param {Api.AnalysedMove[]} moves @param {View} present @param {number | null} whose null for the luckiest */
function luckSentence(moves, present, whose) {
  const all = splits(moves, present);
  const { seat, result, cards, play } =
    whose === null ? all.reduce((a, b) => (b.cards > a.cards ? b : a)) : all[whose];
  const luck = Math.abs(cards) < ORDINARY ? "cards.ordinary" : cards > 0 ? "cards.lucky" : "cards.unlucky";
  const figures = { result: signed(result), cards: signed(cards), play: signed(play) };
  return h(
    "p",
    { class: "luck-said" },
    h("b", {}, t(luck, { name: seatName(present.seats, seat) })),
    " ",
    t("cards.split", figures),
  );
}

/**
 * @param {import("./analyses.js").Analyses} analyses @param {View} present
 * @param {number | null} seat @param {import("./costliest.js").Turns} turns
 */
export function summaryOf({ deals, progress }, present, seat, turns) {
  const [moves, all] = [[...deals.values()].flat(), present.scores.length];
  const done = deals.size >= all;
  return [
    h("h2", {}, t("analysis")),
    done
      ? luckSentence(moves, present, seat)
      : [progress(), hint(t("analysis.done", { n: deals.size, all }))],
    deals.size > 0 && [
      h("h3", {}, t(done ? "analysis.costliest" : "analysis.costliest.so.far")),
      costliestMoves(moves, present, seat, turns),
      present.stake && hint(t("analysis.money")),
    ],
  ];
}
