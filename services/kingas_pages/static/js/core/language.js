// English or Lithuanian. Every phrase is a pair in words/, so neither can lack one.

import { ACCOUNT } from "../words/account.js";
import { ADMIN } from "../words/admin.js";
import { ANALYSIS } from "../words/analysis.js";
import { CHECK } from "../words/check.js";
import { CLUBS } from "../words/clubs.js";
import { DESKS } from "../words/desks.js";
import { ERRORS } from "../words/errors.js";
import { GAME } from "../words/game.js";
import { INBOX } from "../words/inbox.js";
import { LEAVING } from "../words/leaving.js";
import { MONEY } from "../words/money.js";
import { PAPER } from "../words/paper.js";
import { SCREENING } from "../words/screening.js";
import { SITE } from "../words/site.js";
import { TABLE } from "../words/table.js";
import { WATCH } from "../words/watch.js";
import { kept } from "./storage.js";

export const WORDS = {
  ...SITE,
  ...ACCOUNT,
  ...ERRORS,
  ...GAME,
  ...TABLE,
  ...LEAVING,
  ...DESKS,
  ...ADMIN,
  ...ANALYSIS,
  ...CHECK,
  ...MONEY,
  ...SCREENING,
  ...CLUBS,
  ...PAPER,
  ...INBOX,
  ...WATCH,
};

/** @typedef {keyof typeof WORDS} Key */
/** @typedef {Record<string, string | number>} Values */

/** @returns {"en" | "lt"} */
export function language() {
  const wanted = kept.get("language") ?? navigator.language.slice(0, 2);
  return wanted === "lt" ? "lt" : "en";
}

/** @template T @param {T[]} pair English, then Lithuanian */
export const inLanguage = (pair) => pair[language() === "lt" ? 1 : 0];

/** @param {Key} key @param {Values} values for the phrase's {placeholders} */
export function t(key, values = {}) {
  return inLanguage(WORDS[key]).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * The word for a value that the API sent. It may send new ones, and those are shown as they come.
 * @param {string} group @param {string | number} value @param {Values} values
 */
export function term(group, value, values = {}, otherwise = String(value)) {
  const key = `${group}.${value}`;
  return key in WORDS ? t(/** @type {Key} */ (key), values) : otherwise;
}
