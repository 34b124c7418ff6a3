// Numbers and times as people write them.

import { language } from "./language.js";

export const locale = () => (language() === "lt" ? "lt-LT" : "en-GB");

/** Points, with their sign as on a score sheet. @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : String(points).replace("-", "−"));

/** The class that colours a gain or a loss. @param {number} amount */
export const tone = (amount) => ["loss", "even", "gain"][Math.sign(amount) + 1];

/** Every time zone that the browser knows. */
export const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

export function ownZone() {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return ZONES.includes(own) ? own : "UTC";
}

/** @param {string} time @param {string} [timeZone] by default the browser's */
export const moment = (time, timeZone) =>
  new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short", timeZone });

/** The day on which a moment falls. @param {string} time @param {string} timeZone */
export const dayOf = (time, timeZone) =>
  new Date(time).toLocaleDateString(locale(), { dateStyle: "medium", timeZone });

/** A date without a time, which is the same in every zone. @param {string} date */
export const day = (date) => dayOf(date, "UTC");

/** A clock face: 1:05, or 2:00:00. @param {number} ms */
export function clockFace(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const two = (/** @type {number} */ n) => String(Math.floor(n) % 60).padStart(2, "0");
  const larger =
    seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${larger}:${two(seconds)}`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms >= 60_000) return clockFace(ms);
  return `${(ms / 1000).toLocaleString(locale(), { maximumFractionDigits: ms < 1000 ? 2 : 1 })}\u00a0s`;
}

/** A length of time in words, in the largest unit that measures it exactly. @param {number} seconds */
export function timeSpan(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return (seconds / size).toLocaleString(locale(), { style: "unit", unit, unitDisplay: "long" });
}

/** @param {string} id */
export const shortId = (id) => id.slice(0, 8);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} rating */
export const ratingText = (rating) =>
  rating.toLocaleString(locale(), { maximumFractionDigits: 1, useGrouping: false });
