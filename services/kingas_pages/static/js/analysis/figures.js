// The two figures of each option at one turn, and the words for an analysed move.

import { spoken } from "../board/moves.js";
import { cardFace, sorted } from "../cards/card.js";
import { classes, h } from "../core/dom.js";
import { locale } from "../core/format.js";
import { t } from "../core/language.js";
import { seatTag } from "../core/names.js";

/** Points to one decimal. @param {number} points */
export const tenths = (points, { sign = true } = {}) =>
  points
    .toLocaleString(locale(), {
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
      signDisplay: sign ? "exceptZero" : "auto",
    })
    .replace("-", "−");

/** A false pass is not among the options. @param {Api.AnalysedMove} analysed */
export const optionMade = ({ move, options }) =>
  options.find(
    (it) => it.move.type === move.type && it.move.card === move.card && it.move.suit === move.suit,
  );

/** @param {Api.AnalysedMove} analysed */
export const bestOption = ({ options }) =>
  options.reduce((best, it) => (it.expected > best.expected ? it : best));

/** @param {Move} move */
export const moveFace = (move) =>
  move.card ? cardFace(move.card, { small: true }) : h("span", {}, spoken(move));

/** @param {Child} face @param {Api.MoveOption | undefined} option @param {Api.AnalysedMove} analysed */
function withFigures(face, option, analysed) {
  if (!option) return h("li", { class: "barred" }, face);
  const [best, made] = [option.expected === bestOption(analysed).expected, option === optionMade(analysed)];
  const unseen = (/** @type {string} */ text) => h("span", { class: "unseen" }, `${text} `);
  const error = `± ${option.error.toLocaleString(locale(), { maximumFractionDigits: 2 })}`;
  return h(
    "li",
    { class: classes(best && "best", made && "made") },
    face,
    made && unseen(t("analysis.made")),
    best && unseen(t("analysis.best")),
    unseen(t("analysis.expected")),
    h("b", { class: "expected", title: error }, tenths(option.expected)),
    unseen(t("analysis.sure")),
    h("span", { class: "sure" }, `${option.sure > 0 ? "+" : ""}${option.sure}`.replace("-", "−")),
  );
}

/** The mover's whole hand, or the trump requests. @param {Api.AnalysedMove} analysed @param {string[]} hand @param {Seats} seats */
export function optionFigures(analysed, hand, seats) {
  const { options, seat, cost } = analysed;
  const areCards = options.every(({ move }) => move.card);
  const items = areCards
    ? sorted(hand).map((card) =>
        withFigures(
          cardFace(card, { small: true }),
          options.find(({ move }) => move.card === card),
          analysed,
        ),
      )
    : options.map((option) => withFigures(moveFace(option.move), option, analysed));
  const verdict =
    cost < 0.05 ? t("analysis.free") : t("analysis.cost", { cost: tenths(cost, { sign: false }) });
  return [
    h("p", { class: "mover" }, seatTag(seats, seat), h("b", {}, verdict)),
    h("ul", { class: classes("options", !areCards && "requests") }, items),
    h("p", { class: "hint" }, t("analysis.key")),
  ];
}
