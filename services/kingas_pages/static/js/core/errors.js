// Errors in the visitor's language. The server's `detail` is English, so it is never shown.

import { Problem } from "./api.js";
import { t, term } from "./language.js";

/** The causes that a `malformed` names, each with its words. The first match counts. @type {[RegExp, string][]} */
const CAUSES = [
  [/missing required|must not be blank|`str` of length >= 1\b/i, "empty"],
  [/`str` of length >= (\d+)/, "short"],
  [/`str` of length <= (\d+)/, "long"],
  [/`array` of length >= (\d+)/, "few"],
  [/`array` of length <= (\d+)/, "many"],
  [/`array` of length (\d+)/, "count"],
  [/`int` >= (-?\d+)/, "small"],
  [/`int` <= (-?\d+)/, "large"],
  [/Expected `int/, "number"],
  [/unknown (?:field|parameter)/, "unknown"],
  [/ISO 4217|\$\.(?:\w+\.)*currency`/, "currency"],
  [/Invalid (?:enum )?value/, "choice"],
  [/matching regex|NUL|control characters/, "characters"],
  [/must be a date|RFC3339/, "date"],
  [/IANA name/, "zone"],
  [/not an IBAN/, "iban"],
  [/in the future/, "past"],
  [/must be different/, "same"],
];
// A field is named outright, or is the last name in a path such as `$.stake.per_point` or `$.scores[2]`.
const FIELDS = [
  /(?:field|parameter) `(\w+)`/,
  /^`(\w+)`/,
  /at `\$.*\.(\w+)(?:\[[^\]]*\])*`$/,
  /^(\w+) must /,
];

/** @param {string} detail @param {HTMLFormElement} [form] */
function malformed(detail, form) {
  const name = /ISO 4217/.test(detail)
    ? "currency"
    : FIELDS.map((pattern) => pattern.exec(detail)?.[1]).find(Boolean);
  if (!name) return t("error.malformed");
  const [pattern, cause] = CAUSES.find(([pattern]) => pattern.test(detail)) ?? [/^/, "value"];
  const label = form?.querySelector(`.field:has([name="${name}"]) > span`)?.textContent;
  const why = term("wrong", cause, { n: pattern.exec(detail)?.[1] ?? "" });
  return t("wrong.field", { field: label ?? term("field", name), why });
}

/** @param {unknown} error @param {HTMLFormElement} [form] whose labels name the fields */
export function explain(error, form) {
  if (!(error instanceof Problem)) {
    // The pages throw a plain Error with a translated message. The browser's own errors have other names.
    return error instanceof Error && error.name === "Error" ? error.message : t("error.in.page");
  }
  if (error.code === "malformed") return malformed(error.message, form);
  // An answer without a code is a proxy's.
  const code = error.code || (error.status === 413 ? "too_large" : "unreachable");
  return term("error", code, {}, t("error.new.code", { code }));
}
