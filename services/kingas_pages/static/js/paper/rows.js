// Reading the rows of a score pad. A phone's number pad has no minus, so a penalty needs no sign.

const SWEEP = 8;
const LAST_WITH_SWEEP = 4;
const LAST_WITH_PENALTIES = 8;

/** `scores` is null while a cell is no number. @typedef {{cells: (number | null)[], scores: number[] | null, possible: boolean}} Reading */

/** @param {number[]} points */
export const sum = (points) => points.reduce((all, each) => all + each, 0);

/** @param {string} text @param {number} sign for a number that is written without one */
function number(text, sign) {
  const match = /^([-+−–]?)(\d{1,3})$/.exec(text.trim());
  if (!match) return null;
  return Number(match[2]) * (match[1] ? (match[1] === "+" ? 1 : -1) : sign) || 0;
}

/** @param {(number | null)[]} cells */
const whole = (cells) => (cells.includes(null) ? null : cells.map(Number));

/** The server alone knows which totals are possible. @param {string[]} texts @returns {Reading} */
export function readTotals(texts) {
  const cells = texts.map((text) => number(text, 1));
  return { cells, scores: whole(cells), possible: !cells.includes(null) };
}

/**
 * Blank cells count as zeros.
 * @param {number} deal @param {string[]} texts @param {number[][]} possibleRows each sorted @returns {Reading}
 */
export function readRow(deal, texts, possibleRows) {
  const allowed = (/** @type {number[] | null} */ row) =>
    row !== null && possibleRows.some((each) => String(each) === String([...row].sort((a, b) => a - b)));
  const read = (/** @type {number} */ sign) => texts.map((text) => (text.trim() ? number(text, sign) : 0));
  const sign = deal <= LAST_WITH_PENALTIES ? -1 : 1;
  const isSweep = deal <= LAST_WITH_SWEEP && String(read(1).filter(Boolean)) === String(SWEEP);
  const filled = read(isSweep ? 1 : sign);
  if (allowed(whole(filled))) return { cells: filled, scores: whole(filled), possible: true };
  return { cells: read(sign), scores: whole(read(sign)), possible: false };
}
