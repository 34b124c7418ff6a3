// For an arbiter: what the clock's moves cost a seat, and the ruling that would give it back.

import { signedMoney } from "../board/settlement.js";
import { h } from "../core/dom.js";
import { signed } from "../core/format.js";
import { t, term } from "../core/language.js";
import { seatTag } from "../core/names.js";
import { actions, button, hint } from "../core/widgets.js";
import { moveLink } from "./costliest.js";
import { tenths } from "./figures.js";

// A point more for one seat is a point more against each of the other three.
const STAKES_A_POINT = 3;

/** Short of a sweep, nobody does better than to escape every penalty or to take every trick. @param {number} deal */
const bestScore = (deal) => (deal <= 8 ? 0 : 24);

/** The scored deals in which the clock made a move. @param {Api.Frame[]} frames @param {View} present */
export function dealsWithClockMoves(frames, present) {
  const deals = frames.flatMap(({ move, view }) =>
    move?.by === "clock" && view.deal ? view.deal.number : [],
  );
  return [...new Set(deals)].filter((deal) => deal <= present.scores.length);
}

/** @param {View} present @param {number} deal */
export const scoresAsPlayed = (present, deal) =>
  present.ruled_deals?.find((ruled) => ruled.deal === deal)?.played ?? present.scores[deal - 1];

/**
 * @typedef {object} Desk
 * @property {Api.Frame[]} frames
 * @property {import("./costliest.js").Turns} turns
 * @property {(deal: number, scores: number[], reason: string) => unknown} offer
 */

/** @param {number} deal @param {Api.AnalysedMove[]} moves of that deal @param {View} present @param {Desk} desk */
export function clockCosts(deal, moves, present, { frames, turns, offer }) {
  const { seats, stake } = present;
  const inMoney = (/** @type {number} */ cost) =>
    stake && signedMoney(-Math.round(cost * STAKES_A_POINT * stake.per_point), stake.currency);
  const bySeat = seats.map((_, seat) => moves.filter((move) => move.by === "clock" && move.seat === seat));
  const costs = bySeat.map((own) => own.reduce((sum, { cost }) => sum + cost, 0));
  const lists = bySeat.map((own, seat) => {
    const away = (/** @type {number} */ turn) => frames[turn].move?.away && h("small", {}, t("away"));
    return (
      own.length > 0 && [
        h(
          "p",
          { class: "mover" },
          seatTag(seats, seat),
          h("b", {}, t("analysis.points", { points: tenths(-costs[seat]) }), " ", inMoney(costs[seat])),
        ),
        h(
          "ul",
          { class: "moves" },
          own.map((move) => moveLink(move, turns, [inMoney(move.cost), away(move.turn)])),
        ),
      ]
    );
  });
  // Points are added to the scores as played, so that a second ruling does not give them twice.
  const [played, standing] = [scoresAsPlayed(present, deal), present.scores[deal - 1]];
  const points = costs.map(Math.round);
  // Where a ruling has lowered a score, that would give back the penalty too.
  const lowered = standing.map((now, seat) => points[seat] > 0 && now < played[seat]);
  const scores = standing.map((now, seat) =>
    points[seat] && !lowered[seat]
      ? Math.max(now, Math.min(played[seat] + points[seat], bestScore(deal)))
      : now,
  );
  const changes = scores.flatMap((score, seat) =>
    score === standing[seat]
      ? []
      : h(
          "p",
          { class: "mover" },
          seatTag(seats, seat),
          h("b", {}, `${signed(standing[seat])} → ${signed(score)}`),
        ),
  );
  const whyNothing = () => {
    if (!bySeat.flat().length) return "clock.forced";
    if (!points.some(Boolean)) return "clock.little";
    if (lowered.includes(true)) return "clock.lowered";
    return present.ruled_deals.some((ruled) => ruled.deal === deal) ? "clock.given" : "clock.best";
  };
  const ruling = changes.length
    ? [
        hint(t("clock.giving")),
        changes,
        actions(button(t("clock.offer"), () => offer(deal, scores, t("clock.grounds")))),
      ]
    : hint(t(whyNothing()));
  return h(
    "div",
    { class: "clock-costs", "data-key": deal },
    h("h3", {}, `${deal}. ${term("deal", deal)}`),
    lists,
    present.status !== "void" && ruling,
  );
}
