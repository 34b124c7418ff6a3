// The days that the books are shown for. The address holds them as the API takes them, so links and files agree.

import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { day, ownZone, ZONES } from "../core/format.js";
import { t } from "../core/language.js";
import { go } from "../core/navigation.js";
import { field, form, hint, select } from "../core/widgets.js";

/** `before` is the day after the last. @typedef {{since: string | null, before: string | null}} Days */
/** @typedef {Days & {time_zone: string, club: string | null}} Period */

const DAY_MS = 86_400_000;

/** @param {string} date @param {number} days */
export const shifted = (date, days) => new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** A club's days are always those of its own zone. @param {URLSearchParams} query @param {Club} [club] @returns {Period} */
export function periodOf(query, club) {
  const date = (/** @type {string} */ name) => /^\d{4}-\d\d-\d\d$/.exec(query.get(name) ?? "")?.[0] ?? null;
  const time_zone = club?.time_zone ?? (query.get("time_zone") || ownZone());
  return { since: date("since"), before: date("before"), time_zone, club: club?.id ?? null };
}

/** @param {{since: string, before: string}} days */
export const daysText = ({ since, before }) => `${day(since)} – ${day(shifted(before, -1))}`;

/** The fields for a first and a last day. @param {Days} days */
export function dayFields({ since, before }, required = false) {
  /** @param {string | null} value */
  const date = (value) => h("input", { type: "date", min: "1970-01-01", max: "9998-12-31", value, required });
  const [first, last] = [date(since), date(before && shifted(before, -1))];
  return {
    fields: [field(t("period.first"), first), field(t("period.last"), last)],
    read() {
      if (last.value && first.value > last.value) throw new Error(t("period.backwards"));
      return { since: first.value, before: last.value && shifted(last.value, 1) };
    },
  };
}

/**
 * `below` gets a way to read what is typed, which may not be what is shown yet.
 * @param {string} path of the page that it narrows @param {Period} period @param {(typed: () => Period) => Child} [below]
 */
export function periodForm(path, period, below) {
  const { time_zone, club } = period;
  const days = dayFields(period);
  const zone = select(
    [...new Set([time_zone, ...ZONES])].map((name) => [name, name]),
    time_zone,
  );
  const element = form([days.fields, !club && field(t("period.zone"), zone)], t("show"), () =>
    go(withQuery(path, { ...days.read(), ...(club ? { club } : { time_zone: zone.value }) })),
  );
  element.classList.add("inline", "filters");
  const typed = () => {
    if (!element.reportValidity()) throw new Error(t("period.bad"));
    const { since, before } = days.read();
    return { since: since || null, before: before || null, time_zone: club ? time_zone : zone.value, club };
  };
  return [element, club && hint(t("club.zone", { zone: time_zone })), below?.(typed)];
}

/** @param {Period} period */
export const balancesHint = ({ before }) =>
  hint(before && `${t("balances.as.at", { day: day(shifted(before, -1)) })} `, t("balances.sign"));
