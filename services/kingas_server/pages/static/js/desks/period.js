// The days that the books are shown for. The address holds them as the API takes them, so links and files agree.

import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { t } from "../core/language.js";
import { go } from "../core/navigation.js";
import { field, form, hint, select } from "../core/widgets.js";

/** `before` is the day after the last. @typedef {{since: string | null, before: string | null, time_zone: string}} Period */

const DAY_MS = 86_400_000;
const ZONES = Intl.supportedValuesOf("timeZone");

/** @param {string} date @param {number} days */
const shifted = (date, days) => new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** @param {URLSearchParams} query @returns {Period} */
export function periodOf(query) {
  const date = (/** @type {string} */ name) => /^\d{4}-\d\d-\d\d$/.exec(query.get(name) ?? "")?.[0] ?? null;
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const time_zone = query.get("time_zone") || (ZONES.includes(own) ? own : "UTC");
  return { since: date("since"), before: date("before"), time_zone };
}

/** @param {string} path of the page that it narrows @param {Period} period */
export function periodForm(path, { since, before, time_zone }) {
  /** @param {string | null} value */
  const date = (value) => h("input", { type: "date", min: "1970-01-01", max: "9998-12-31", value });
  const [first, last] = [date(since), date(before && shifted(before, -1))];
  const zones = [...new Set([time_zone, "UTC", ...ZONES])].map((name) => [name, name]);
  const zone = select(zones, time_zone);
  const fields = [
    field(t("period.first"), first),
    field(t("period.last"), last),
    field(t("period.zone"), zone),
  ];
  const element = form(fields, t("show"), () => {
    if (last.value && first.value > last.value) throw new Error(t("period.backwards"));
    const before = last.value && shifted(last.value, 1);
    go(withQuery(path, { since: first.value, before, time_zone: zone.value }));
  });
  element.classList.add("inline", "filters");
  return element;
}

/** @param {Period} period */
export const balancesHint = ({ before }) =>
  hint(before && `${t("balances.as.at", { day: day(shifted(before, -1)) })} `, t("balances.sign"));
