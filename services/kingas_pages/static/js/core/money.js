// Money is whole minor units; the server says how many decimals each currency has.

import { api } from "./api.js";
import { locale } from "./format.js";
import { kept } from "./storage.js";

/** @type {Map<string, number>} */
export const decimals = new Map();

/** Call before showing or reading any amount. A list from an earlier visit will do until the server's has come. */
export async function loadCurrencies() {
  if (decimals.size) return;
  const use = (/** @type {Api.Currency[]} */ currencies) => {
    for (const currency of currencies) decimals.set(currency.code, currency.decimals);
    kept.set("currencies", currencies);
  };
  use(kept.get("currencies") ?? []);
  const loading = api(null).allCurrencies().then(use);
  if (decimals.size) loading.catch(() => {});
  else await loading;
}

/** @param {number} amount @param {string} currency */
export function money(amount, currency, { sign = false } = {}) {
  const digits = decimals.get(currency) ?? 0;
  const format = new Intl.NumberFormat(locale(), {
    style: "currency",
    currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: sign ? "exceptZero" : "auto",
  });
  // Given as decimal text, the amount never passes through a binary fraction.
  return format.format(/** @type {`${number}`} */ (`${amount}E-${digits}`)).replace("-", "−");
}

/**
 * "0,05" or "0.05" in minor units; null for anything else, such as "1,000", which has two readings.
 * @param {string} text @param {string} currency
 */
export function minorUnits(text, currency) {
  const digits = decimals.get(currency) ?? 0;
  const [, whole, fraction = ""] = /^(\d*)(?:[.,](\d+))?$/.exec(text.trim()) ?? [];
  if (!(whole || fraction) || fraction.length > digits) return null;
  return Number(whole + fraction.padEnd(digits, "0"));
}

/** An amount as it is typed, which `minorUnits` reads back. @param {number} amount @param {string} currency */
export function plainAmount(amount, currency) {
  const digits = decimals.get(currency) ?? 0;
  const format = new Intl.NumberFormat(locale(), { minimumFractionDigits: digits, useGrouping: false });
  return format.format(/** @type {`${number}`} */ (`${amount}E-${digits}`));
}
