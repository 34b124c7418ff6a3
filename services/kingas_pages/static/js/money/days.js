// Days in a club's time zone.

import { serverNow } from "../core/api.js";
import { day } from "../core/format.js";
import { t } from "../core/language.js";

/** Swedish writes a date as ISO 8601 does. @param {number} ms @param {string | undefined} timeZone */
export const dateIn = (ms, timeZone) => new Date(ms).toLocaleDateString("sv-SE", { timeZone });

/** @param {string | undefined} timeZone */
export const today = (timeZone) => dateIn(serverNow(), timeZone);

/** @param {Statement} statement */
export function periodText({ since, before, time_zone }) {
  const last = day(dateIn(Date.parse(before) - 1, time_zone));
  return since
    ? `${day(dateIn(Date.parse(since), time_zone))} – ${last}`
    : t("statement.up.to", { day: last });
}
