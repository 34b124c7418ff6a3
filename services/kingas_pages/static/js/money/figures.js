// A table of accounts with several figures each.

import { grid } from "../core/widgets.js";

export const PERIOD_FIGURES = /** @type {const} */ (["opening", "change", "closing"]);

/** On a phone each row becomes a card, whose cells are labelled from `data-label`. @param {string[]} headings @param {Child[][]} rows */
export function figureTable(headings, rows) {
  const table = grid(headings, rows, "figures balances statement-balances");
  for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
  return table;
}
