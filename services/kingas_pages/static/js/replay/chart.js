// The running totals, deal by deal. The lines differ by dash as well as colour.

import { h, svg } from "../core/dom.js";
import { signed } from "../core/format.js";
import { t } from "../core/language.js";
import { seatName, seatTag } from "../core/names.js";
import { panel } from "../core/widgets.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [320, 160, 34, 8, 140];

/** @param {Seats} seats */
export function seatLegend(seats) {
  const sample = (/** @type {number} */ seat) =>
    svg(
      "svg",
      { viewBox: "0 0 24 6", "aria-hidden": "true" },
      svg("path", { class: `line seat-${seat}`, d: "M1 3h22" }),
    );
  return h(
    "ul",
    { class: "legend" },
    seats.map((_, seat) => h("li", {}, sample(seat), seatTag(seats, seat))),
  );
}

/** @param {View} view @param {number} current the deal to mark */
export function totalsChart({ scores, seats, totals }, current) {
  if (!scores.length) return null;
  const running = seats.map((_, seat) =>
    scores.reduce((sums, row, n) => sums.concat(sums[n] + row[seat]), [0]),
  );
  const [least, most] = [Math.min(...running.flat()), Math.max(...running.flat())];
  const step = 10 * Math.max(1, Math.ceil((most - least) / 50));
  const low = Math.floor(least / step) * step;
  const high = Math.max(Math.ceil(most / step) * step, low + step);
  const x = (/** @type {number} */ deal) => LEFT + (deal * (WIDTH - LEFT - 8)) / 12;
  const y = (/** @type {number} */ total) => BOTTOM - ((total - low) * (BOTTOM - TOP)) / (high - low);

  const levels = Array.from({ length: (high - low) / step + 1 }, (_, n) => low + n * step).map((level) => [
    svg("path", { d: `M${LEFT} ${y(level)}H${x(12)}`, class: level ? "level" : "level zero" }),
    svg("text", { x: LEFT - 5, y: y(level) + 3.5, "text-anchor": "end" }, signed(level)),
  ]);
  const deals = Array.from({ length: 12 }, (_, n) =>
    svg("text", { x: x(n + 1), y: HEIGHT - 4, "text-anchor": "middle" }, n + 1),
  );
  const lines = running.map((sums, seat) =>
    svg("polyline", {
      class: `line seat-${seat}`,
      points: sums.map((sum, deal) => `${x(deal)},${y(sum)}`).join(" "),
    }),
  );
  const marked = svg("rect", {
    class: "marked",
    x: x(current - 1),
    y: TOP,
    width: x(1) - x(0),
    height: BOTTOM - TOP,
  });
  const summary = seats.map((_, seat) => `${seatName(seats, seat)} ${signed(totals[seat])}`).join(", ");
  const picture = {
    class: "chart",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": `${t("chart")}: ${summary}`,
  };
  return panel(t("chart"), svg("svg", picture, marked, levels, deals, lines), seatLegend(seats));
}
