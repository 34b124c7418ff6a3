// One partija's money: the settlement, the score sheet behind it, its entries and its audit.

import { proofButtons } from "../board/proofs.js";
import { scoreSheet } from "../board/score-sheet.js";
import { settlementPanel } from "../board/settlement.js";
import { termsList } from "../board/terms.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, shortId } from "../core/format.js";
import { t } from "../core/language.js";
import { reader } from "../core/session.js";
import { actions, link, paged, panel } from "../core/widgets.js";
import { auditBadge, auditChecks, auditOf } from "./audit.js";
import { AUDITORS } from "./door.js";
import { entryList } from "./entries.js";

/** @param {Visit} visit */
export async function settlementPage({ params: [id] }) {
  const caller = reader();
  const auditor = caller && AUDITORS.includes(caller.role) ? caller : null;
  /** @type {[View, HTMLElement | null, import("./audit.js").Audit | null]} */
  const [view, entries, audit] = await Promise.all([
    api(caller).get(`/partijas/${id}`),
    auditor && paged(api(auditor), "/ledger/entries", { partija: id }, entryList, t("ledger.empty")),
    auditor && auditOf(auditor, id),
  ]);
  return h(
    "div",
    { class: "dossier" },
    h(
      "div",
      { class: "paper cover" },
      h("h1", {}, capital(t("partija.n", { id: shortId(id) }))),
      termsList(view),
      actions(link(t("replay"), `/replay/${id}`, "button"), proofButtons(caller, id)),
    ),
    h("div", { class: "column" }, settlementPanel(view), entries && panel(t("entries"), entries)),
    h(
      "div",
      { class: "column" },
      scoreSheet(caller, view),
      audit && panel(t("audit"), auditBadge(audit), auditChecks(audit)),
    ),
  );
}
