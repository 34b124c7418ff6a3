// The score pad: a row for each deal, or one of totals. Each row is checked as soon as it is written.

import { score } from "../board/score-sheet.js";
import { Problem } from "../core/api.js";
import { classes, fill, h } from "../core/dom.js";
import { signed, tone } from "../core/format.js";
import { t, term } from "../core/language.js";
import { readRow, readTotals, sum } from "./rows.js";

/** @typedef {import("./rows.js").Reading} Reading */
/** @typedef {{names: string[], possible: Api.PossibleScores, lastTrick: boolean, standing?: number[][]}} Setting */

const SEATS = [0, 1, 2, 3];
const RULE_OF_DEAL = ["ones", "ones", "ones", "queens", "last_two", "king", "count", "rows"];

/** @param {number} rows */
export const blankRows = (rows) => Array.from({ length: rows }, () => ["", "", "", ""]);

/** @param {number} deal @param {number} rows how many the sheet has */
export const rowTitle = (deal, rows) =>
  rows === 1 ? t("total") : h("span", {}, h("small", {}, deal), " ", term("deal", deal));

/** @param {number} deal @param {number[]} scores @param {Setting} setting */
function whyNot(deal, scores, { possible, lastTrick }) {
  const otherwise = (lastTrick ? possible.plain : possible.last_trick_penalty)[deal - 1];
  const texts = scores.map(signed);
  if (readRow(deal, texts, otherwise).possible)
    return t(lastTrick ? "pad.last.missing" : "pad.last.unagreed");
  const hasLastTrick = lastTrick && String(otherwise) !== String(possible.last_trick_penalty[deal - 1]);
  return [
    t("pad.impossible", { sum: signed(sum(scores)) }),
    term("pad.rule", RULE_OF_DEAL[deal - 1] ?? "trumps"),
    hasLastTrick ? t("pad.rule.last") : "",
  ].join(" ");
}

/** @param {string[][]} texts what is typed, which the pad keeps up to date @param {Setting} setting @param {() => void} changed */
export function scorePad(texts, setting, changed) {
  const onlyTotals = texts.length === 1;
  const inputs = texts.map((row, at) => row.map((_, seat) => cell(at, seat)));
  const faults = texts.map(() => h("td", { colspan: 5, class: "fault", role: "status" }));
  const totals = SEATS.map(() => h("td"));
  let submitted = false;

  /** @param {number} at @param {number} seat */
  function cell(at, seat) {
    /** @type {HTMLInputElement} */
    const input = h("input", {
      // Totals need a minus sign, which a number pad lacks.
      inputmode: onlyTotals ? "text" : "numeric",
      enterkeyhint: "next",
      autocomplete: "off",
      maxlength: 4,
      "aria-label": `${setting.names[seat]}, ${onlyTotals ? t("total") : term("deal", at + 1)}`,
      onfocus: () => input.select(),
      onblur: () => show(),
      oninput: () => {
        texts[at][seat] = input.value;
        changed();
        show();
      },
      onkeydown: (event) => {
        if (/** @type {KeyboardEvent} */ (event).key !== "Enter") return;
        event.preventDefault();
        (inputs.flat()[4 * at + seat + 1] ?? input.form?.querySelector("button.primary"))?.focus();
      },
    });
    return input;
  }

  /** @returns {Reading[]} */
  const readings = () =>
    texts.map((row, at) => {
      const allowed = setting.possible[setting.lastTrick ? "last_trick_penalty" : "plain"][at];
      const reading = onlyTotals ? readTotals(row) : readRow(at + 1, row, allowed);
      const stands = reading.scores !== null && String(reading.scores) === String(setting.standing?.[at]);
      return { ...reading, possible: reading.possible || stands };
    });

  /** @param {Reading} reading @param {number} at */
  function faultOf({ scores, possible }, at) {
    if (possible) return "";
    const written = texts[at].filter((text) => text.trim()).length;
    if (written < 4 && !submitted) return "";
    if (!scores) return t("pad.incomplete");
    return scores.some(Boolean) ? whyNot(at + 1, scores, setting) : t("pad.blank");
  }

  function show() {
    const read = readings();
    read.forEach((reading, at) => {
      const fault = faultOf(reading, at);
      if (faults[at].textContent !== fault) faults[at].textContent = fault;
      inputs[at].forEach((input, seat) => {
        const [points, text] = [reading.cells[seat], texts[at][seat]];
        if (input !== document.activeElement) input.value = text && points !== null ? signed(points) : text;
        input.placeholder = reading.possible ? "0" : "";
        input.className = classes(points !== null && tone(points));
        input.setAttribute("aria-invalid", String(Boolean(fault)));
      });
    });
    for (const seat of SEATS) fill(totals[seat], score(sum(read.map(({ cells }) => cells[seat] ?? 0))));
  }

  /** The figures for the API. Throws, and goes to the first row that is wrong, if there is one. */
  function figures() {
    submitted = true;
    show();
    const read = readings();
    const wrong = read.findIndex(({ possible }) => !possible);
    const rows = read.map(({ scores }) => scores ?? []);
    if (wrong < 0) return onlyTotals ? { totals: rows[0] } : { scores: rows };
    inputs[wrong][0].focus();
    throw new Error(onlyTotals ? t("pad.incomplete") : t("pad.check", { n: wrong + 1 }));
  }

  /** The page's words for totals that the server has refused. @param {unknown} error @returns {never} */
  function refused(error) {
    if (!(onlyTotals && error instanceof Problem && error.code === "impossible_score")) throw error;
    const given = signed(sum(readings()[0].scores ?? []));
    throw new Error(t(setting.lastTrick ? "pad.totals.last" : "pad.totals.plain", { sum: given }));
  }

  const headings = setting.names.map((name) =>
    h("th", { scope: "col" }, h("span", { class: "heading", title: name }, h("bdi", {}, name))),
  );
  const rows = inputs.map((row, at) => [
    h(
      "tr",
      {},
      h("th", { scope: "row" }, rowTitle(at + 1, texts.length)),
      row.map((input) => h("td", {}, input)),
    ),
    h("tr", { class: "why" }, faults[at]),
  ]);
  const element = h(
    "table",
    { class: classes("scores pad", !onlyTotals && "summed") },
    h("thead", {}, h("tr", {}, h("td"), headings)),
    h("tbody", {}, rows, !onlyTotals && h("tr", {}, h("th", { scope: "row" }, t("total")), totals)),
  );
  show();
  return { element, figures, refused };
}
