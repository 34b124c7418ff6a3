// The warning above any page whose figures come from a ledger that is behind.

import { byId, fill, h } from "./dom.js";
import { t } from "./language.js";

/** @param {number} seconds as an answer gave them */
export function warnOfLedger(seconds) {
  fill(byId("behind"), h("p", { class: "warning" }, t("ledger.behind", { seconds })));
}

export const clearLedgerWarning = () => fill(byId("behind"));
