// One sheet. It is also what a replay or a settlement of a paper partija shows.

import { score, seatHeadings } from "../board/score-sheet.js";
import { mayStillDispute, settlementPanel } from "../board/settlement.js";
import { termsList } from "../board/terms.js";
import { clubName, holds } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify, openDialog } from "../core/feedback.js";
import { day, moment } from "../core/format.js";
import { t } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { actions, button, field, form, grid, hint, link, panel, select } from "../core/widgets.js";
import { auditBadge, auditChecks } from "../desks/audit.js";
import { entryList } from "../desks/entries.js";
import { mayRule, rulingForm } from "../desks/ruling.js";
import { disputeText, place } from "../replay/disputes.js";
import { changeText, confirmationList, personName, refusalList } from "./changes.js";
import { rowTitle } from "./pad.js";
import { effectOfChange, isRuled, loadSheet, rowsOf, sheetBadges, waitsFor } from "./sheet.js";

/** @typedef {import("./sheet.js").Seen} Seen */

const LOOK_AGAIN_MS = 4000;

/** @param {Sheet} sheet */
function scoresPanel({ scores, totals, seats }) {
  const rows = (scores ?? []).map((row, at) => [rowTitle(at + 1, 12), ...row.map(score)]);
  return panel(
    t("sheet"),
    grid(["", ...seatHeadings(seats)], [...rows, [t("total"), ...totals.map(score)]], "scores summed"),
    hint(t(scores ? "paper.no.cards" : "paper.only.totals")),
  );
}

/** A button that asks for a reason. @param {string} title @param {() => Child} fields @param {string} send @param {(reason: string) => Promise<unknown>} work */
function withReason(title, fields, send, work, look = "") {
  const submit = (/** @type {FormData} */ data) => work(String(data.get("reason"))).then(reload);
  const reason = () => h("textarea", { name: "reason", required: true, maxlength: 2000, rows: 3 });
  const ask = () => form([fields(), field(t("paper.reason"), reason())], send, submit);
  return button(title, () => openDialog(title, ask), { class: look });
}

/** @param {Seen} seen */
function refuseButton({ sheet, caller }) {
  const title = t(sheet.proposal ? "paper.decline" : "paper.refuse");
  const refuse = async (/** @type {FormData} */ data) => {
    const reason = String(data.get("reason")).trim() || null;
    await api(caller).refuseSheet(sheet.id, { reason, version: sheet.version });
    reload();
  };
  const fields = () => [
    hint(t(sheet.proposal ? "paper.decline.note" : "paper.refuse.note")),
    field(t("paper.reason.optional"), h("textarea", { name: "reason", maxlength: 2000, rows: 3 })),
  ];
  return button(title, () => openDialog(title, () => form(fields(), title, refuse)));
}

/** @param {Seen} seen */
function offers(seen) {
  const { sheet, club, caller, seated, arbiter } = seen;
  if (sheet.status === "void") return null;
  const isPending = sheet.status === "pending";
  const isKeeper = arbiter || holds(club, "treasurer") || caller.id === sheet.entered_by;
  const isAlone = sheet.confirmations.every(({ by }) => by === caller.id);
  const mayVoid = isPending
    ? arbiter || (holds(club, "treasurer") && !seated) || (isKeeper && isAlone)
    : isKeeper || seated;
  const mayChange = arbiter || !(isPending && isRuled(sheet));
  const source = api(caller);
  const deal = select(
    [["", "–"], ...rowsOf(sheet).map((_, at) => [String(at + 1), place(at + 1, null)])],
    "",
  );
  deal.required = true;
  const standing = sheet.scores ? { scores: sheet.scores } : { totals: sheet.totals };
  return actions(
    mayChange && (isKeeper || seated) && link(t("paper.correct"), `/sheets/${sheet.id}/correct`, "button"),
    (arbiter || (seated && (!sheet.settlement || mayStillDispute(sheet.settlement)))) &&
      withReason(
        t("paper.dispute"),
        () => sheet.scores && field(t("deal"), deal),
        t("dispute.send"),
        (reason) =>
          source
            .disputeSheet(sheet.id, { reason, deal: Number(deal.value) || null })
            .then(() => notify(t("dispute.sent"))),
      ),
    (waitsFor(sheet, caller) || (seated && sheet.proposal)) && refuseButton(seen),
    isKeeper &&
      !seated &&
      sheet.proposal &&
      withReason(
        t("paper.decline"),
        () => hint(t("paper.decline.note")),
        t("paper.decline"),
        (reason) => source.correctSheet(sheet.id, { ...standing, reason }),
      ),
    mayChange &&
      mayVoid &&
      withReason(
        t("paper.annul"),
        () => hint(isPending ? "" : `${effectOfChange(seen)} `, t("paper.annul.warning")),
        t("void.yes"),
        (reason) => source.voidSheet(sheet.id, { reason }),
        "danger",
      ),
  );
}

/** The others confirm on their own phones, so the page follows them, unless the visitor is busy with a form. @param {Seen} seen @param {AbortSignal} signal */
function follow({ sheet, caller }, signal) {
  const look = async () => {
    if (document.hidden) return;
    const now = await api(caller)
      .getSheet(sheet.id)
      .catch(() => sheet);
    const busy = document.querySelector("dialog, form:focus-within");
    if (!signal.aborted && !busy && JSON.stringify(now) !== JSON.stringify(sheet)) reload();
  };
  if (signal.aborted || !(sheet.awaited.length || sheet.open_disputes)) return;
  const timer = setInterval(look, LOOK_AGAIN_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** @param {Visit} visit */
export async function sheetPage({ params: [id], query, signal }) {
  const seen = await loadSheet(id);
  const { sheet, club, caller } = seen;
  const [source, zone, auditing] = [api(caller), club.time_zone, holds(club, "auditor", "treasurer")];
  const [disputes, entries, audit] = await Promise.all([
    source.allDisputes({ partija: id }),
    auditing ? source.allLedgerEntries({ club: club.id, partija: id }) : [],
    auditing && sheet.status !== "pending" && source.auditSheet(id),
  ]);
  follow(seen, signal);
  const table = { ...sheet, scores: rowsOf(sheet), ended: null, deal: null, away: [] };
  /** @param {Dispute} dispute */
  const told = (dispute) =>
    panel(
      t("dispute"),
      disputeText(dispute, sheet.seats, zone, caller),
      mayRule({ ...caller, club }, dispute) && !seen.seated && rulingForm(caller, table, dispute).element,
    );
  const comesFirst = (/** @type {Dispute} */ { id, status }) =>
    status === "open" || id === query.get("dispute");
  const amendments = sheet.changes.filter(({ dispute }) => !dispute);
  const period = { since: null, before: null, time_zone: zone, club: club.id };
  return h(
    "div",
    { class: "dossier" },
    h(
      "div",
      { class: "paper cover" },
      h("h1", {}, t("paper.of", { day: day(sheet.played_on) })),
      h("p", {}, link(h("bdi", {}, clubName(club)), `/clubs/${club.id}/sheets`)),
      termsList({ ...sheet, clock: null }),
      h("ul", { class: "terms" }, sheetBadges(sheet, caller)),
      hint(
        t("paper.entered", {
          name: personName(sheet, sheet.entered_by),
          time: moment(sheet.entered_at, zone),
        }),
      ),
      sheet.lapses_at && hint(t("paper.lapses", { time: moment(sheet.lapses_at, zone) })),
      refusalList(seen),
      sheet.status === "pending" && sheet.changes.length > 0 && hint(t("paper.deadlock")),
      offers(seen),
    ),
    h(
      "div",
      { class: "column" },
      disputes.filter(comesFirst).map(told),
      sheet.proposal && h("div", { class: "paper" }, changeText(seen, sheet.proposal)),
      sheet.status === "pending" &&
        panel(t("paper.confirmations"), confirmationList(seen, null), hint(t("paper.fourth"))),
      settlementPanel(table, zone),
      sheet.status === "settled" && panel(t("paper.confirmations"), confirmationList(seen, null)),
    ),
    h(
      "div",
      { class: "column" },
      scoresPanel(sheet),
      amendments.length > 0 &&
        panel(
          t("paper.changes"),
          amendments.map((change) => changeText(seen, change)),
        ),
      disputes.filter((dispute) => !comesFirst(dispute)).map(told),
      entries.length > 0 && panel(t("entries"), entryList(entries, period)),
      audit && panel(t("audit"), auditBadge(audit), auditChecks(audit)),
    ),
  );
}
