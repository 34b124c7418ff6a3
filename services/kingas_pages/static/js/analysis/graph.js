// One deal, turn by turn: the score that each seat could expect after each of its choices, and the one that it got.

import { h, svg } from "../core/dom.js";
import { signed } from "../core/format.js";
import { t } from "../core/language.js";
import { seatName } from "../core/names.js";
import { seatLegend } from "../replay/chart.js";
import { bestOption } from "./figures.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 160, 30, 312, 8, 140];

/**
 * A line falls straight down by what a move cost.
 * @param {Api.AnalysedMove[]} moves @param {number[]} scores as played @param {Seats} seats
 * @param {{first: number, end: number, current: number}} turns
 */
export function dealGraph(moves, scores, seats, { first, end, current }) {
  const paths = scores.map((score, seat) => [
    ...moves
      .filter((move) => move.seat === seat)
      .flatMap((move) => [0, move.cost].map((lost) => [move.turn, bestOption(move).expected - lost])),
    [end, score],
  ]);
  const values = [0, ...paths.flat().map(([, value]) => value)];
  const step = 2 * Math.max(1, Math.ceil((Math.max(...values) - Math.min(...values)) / 10));
  const low = Math.floor(Math.min(...values) / step) * step;
  const high = Math.max(Math.ceil(Math.max(...values) / step) * step, low + step);
  const x = (/** @type {number} */ turn) => LEFT + ((turn - first) * (RIGHT - LEFT)) / (end - first);
  const y = (/** @type {number} */ value) => BOTTOM - ((value - low) * (BOTTOM - TOP)) / (high - low);

  const levels = Array.from({ length: (high - low) / step + 1 }, (_, n) => low + n * step).map((level) => [
    svg("path", { d: `M${LEFT} ${y(level)}H${RIGHT}`, class: level ? "level" : "level zero" }),
    svg("text", { x: LEFT - 5, y: y(level) + 3.5, "text-anchor": "end" }, signed(level)),
  ]);
  const lines = paths.map((path, seat) =>
    svg("polyline", {
      class: `line seat-${seat}`,
      points: path.map(([turn, value]) => `${x(turn)},${y(value)}`).join(" "),
    }),
  );
  const summary = scores.map((score, seat) => `${seatName(seats, seat)} ${signed(score)}`).join(", ");
  return h(
    "div",
    { class: "deal-graph" },
    svg(
      "svg",
      {
        class: "chart",
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": `${t("analysis.graph")}: ${summary}`,
      },
      svg("rect", { class: "marked", x: x(current) - 4, y: TOP, width: 8, height: BOTTOM - TOP }),
      levels,
      svg("text", { x: LEFT, y: HEIGHT - 4 }, t("turn.n", { n: first })),
      svg("text", { x: RIGHT, y: HEIGHT - 4, "text-anchor": "end" }, t("analysis.graph.end")),
      lines,
    ),
    seatLegend(seats),
  );
}
