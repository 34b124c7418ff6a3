// Each member's running result, partija by partija. One line is picked out, with a mark for each of its partijas.

import { h, patch, svg } from "../core/dom.js";
import { dayOf, signed } from "../core/format.js";
import { t } from "../core/language.js";
import { accountName, accountTag } from "../core/names.js";
import { player } from "../core/session.js";
import { hint } from "../core/widgets.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 210, 38, 332, 8, 188];
const COLOURS = 8;
const MOST_LEVELS = 6;

/** @typedef {{n: number, sum: number, paper: boolean}} Point */

/** Where a member stood after each partija that they played. @param {Api.ClubResult[]} all @param {string} member */
function pointsOf(all, member) {
  let sum = 0;
  return all.flatMap(({ players, results, paper }, index) => {
    if (!players.includes(member)) return [];
    sum += results[players.indexOf(member)];
    return [{ n: index + 1, sum, paper }];
  });
}

/** Round numbers that span the sums and zero. @param {number[]} sums */
function levelsFor(sums) {
  const least = sums.reduce((a, b) => Math.min(a, b), 0);
  const most = sums.reduce((a, b) => Math.max(a, b), 1);
  const rough = Math.max(1, (most - least) / (MOST_LEVELS - 1));
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const [low, high] = [Math.floor(least / step), Math.ceil(most / step)];
  return Array.from({ length: high - low + 1 }, (_, n) => (low + n) * step);
}

/** @param {Api.ClubResult[]} results oldest first @param {string[]} members @param {Names} names @param {string} timeZone */
export function resultsChart(results, members, names, timeZone) {
  const series = members.map((member, n) => ({
    member,
    points: pointsOf(results, member),
    look: `hue-${n % COLOURS}`,
  }));
  const levels = levelsFor(series.flatMap(({ points }) => points.map(({ sum }) => sum)));
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const x = (/** @type {number} */ n) => LEFT + (n * (RIGHT - LEFT)) / results.length;
  const y = (/** @type {number} */ sum) => BOTTOM - ((sum - low) * (BOTTOM - TOP)) / (high - low);

  /** @param {number} index @param {number} at @param {string} anchor */
  const date = (index, at, anchor) =>
    svg("text", { x: at, y: HEIGHT - 5, "text-anchor": anchor }, dayOf(results[index].at, timeZone));

  /** A line stays level through the partijas that its member sat out. @param {Point[]} points */
  function path(points) {
    const steps = points.map(({ n, sum }) => `H${x(n - 1)}L${x(n)} ${y(sum)}`);
    return `M${x(0)} ${y(0)}${steps.join("")}H${RIGHT}`;
  }

  /** @param {Point} point */
  const mark = ({ n, sum, paper }) =>
    paper
      ? svg("rect", { class: "on-paper", x: x(n) - 3, y: y(sum) - 3, width: 6, height: 6 })
      : svg("circle", { cx: x(n), cy: y(sum), r: 2.4 });

  const holder = h("div", { class: "results-chart" });

  /** @param {string} picked */
  function draw(picked) {
    const inOrder = [...series].sort((a, b) => Number(a.member === picked) - Number(b.member === picked));
    const lines = inOrder.map(({ member, points, look }) =>
      svg(
        "g",
        { class: `series ${look}${member === picked ? " picked" : ""}`, "data-key": member },
        svg("path", { d: path(points) }),
        member === picked && points.map(mark),
      ),
    );
    const rules = levels.map((level) => [
      svg("path", { d: `M${LEFT} ${y(level)}H${RIGHT}`, class: level ? "level" : "level zero" }),
      svg("text", { x: LEFT - 5, y: y(level) + 3.5, "text-anchor": "end" }, signed(level)),
    ]);
    const summary = series.map(
      ({ member, points }) => `${accountName(member, names)} ${signed(points.at(-1)?.sum ?? 0)}`,
    );
    const picture = {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": summary.join(", "),
    };
    const legend = series.map(({ member, look }) =>
      h(
        "button",
        {
          type: "button",
          class: look,
          "aria-pressed": String(member === picked),
          onclick: () => draw(member),
        },
        accountTag(member, names),
      ),
    );
    patch(
      holder,
      svg("svg", picture, rules, date(0, LEFT, "start"), date(results.length - 1, RIGHT, "end"), lines),
      hint(t("standings.marks")),
      h("div", { class: "actions" }, legend),
    );
  }

  draw(members.find((member) => member === player()?.id) ?? members[0]);
  return holder;
}
