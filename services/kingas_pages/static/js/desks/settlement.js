// One partija's money: the settlement, the score sheet behind it, its disputes, its entries and its audit.

import { proofButtons } from "../board/proofs.js";
import { scoreSheet } from "../board/score-sheet.js";
import { settlementPanel } from "../board/settlement.js";
import { termsList } from "../board/terms.js";
import { atTable } from "../clubs/frame.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { reader } from "../core/session.js";
import { actions, link, panel } from "../core/widgets.js";
import { partijaTitle } from "../pages/partijas.js";
import { disputesOf, disputeText } from "../replay/disputes.js";
import { auditBadge, auditChecks } from "./audit.js";
import { calls } from "./calls.js";
import { AUDITORS, actsAs } from "./door.js";
import { entryList } from "./entries.js";
import { periodOf } from "./period.js";

/** @param {Visit} visit */
export async function settlementPage({ params: [id], query }) {
  const view = await calls(reader()).view(id);
  const caller = await atTable(reader(), view);
  const [desk, period] = [calls(caller), periodOf(query, caller?.club)];
  const auditing = actsAs(caller, AUDITORS);
  const listed = (/** @type {Api.LedgerEntry[]} */ items) => entryList(items, period);
  const [disputes, entries, audit] = await Promise.all([
    disputesOf(caller, view),
    auditing && desk.entries({ partija: id }, listed, t("ledger.empty")),
    auditing && desk.audit(id),
  ]);
  const cases = disputes.map((dispute) =>
    panel(t("dispute"), disputeText(dispute, view.seats, period.time_zone, caller)),
  );
  return h(
    "div",
    { class: "dossier" },
    h(
      "div",
      { class: "paper cover" },
      h("h1", {}, partijaTitle(id)),
      termsList(view),
      actions(
        link(t("replay"), `/replay/${id}`, "button"),
        proofButtons(caller, id),
        auditing && link(t("auditor.desk"), withQuery("/auditor", period), "button"),
      ),
    ),
    h(
      "div",
      { class: "column" },
      settlementPanel(view, period.time_zone),
      entries && panel(t("entries"), entries),
    ),
    h(
      "div",
      { class: "column" },
      scoreSheet(caller, view),
      cases,
      audit && panel(t("audit"), auditBadge(audit), auditChecks(audit)),
    ),
  );
}
