// The auditor's desk: balances first. From here any cent is four clicks from the card that caused it.

import { signedMoney } from "../board/settlement.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { locale } from "../core/format.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { accountTag, namesIn } from "../core/names.js";
import { actions, button, link } from "../core/widgets.js";
import { figureTable, PERIOD_FIGURES } from "../money/figures.js";
import { owedList } from "../money/owed.js";
import { partijaList } from "../pages/partijas.js";
import { auditBadges } from "./audit.js";
import { calls } from "./calls.js";
import { AUDITORS, behindDoor, deskSheet } from "./door.js";
import { entryList, exportButtons } from "./entries.js";
import { balancesHint, periodForm, periodOf } from "./period.js";

/** @param {Api.AccountBalance[]} balances @param {import("./period.js").Period} period */
function balanceTable(balances, period) {
  const names = namesIn(balances);
  const name = (/** @type {Api.AccountBalance} */ { account }) => names[account] ?? "";
  const byName = [...balances].sort((a, b) => name(a).localeCompare(name(b), locale()));
  const rows = byName.map(({ account, amount, contestable, currency }) => [
    link(accountTag(account, names), withQuery(`/account/${account}`, period)),
    signedMoney(amount, currency),
    money(contestable, currency),
  ]);
  return figureTable([t("account"), t("balance"), t("contestable")], rows);
}

/** @param {Api.PeriodBalance[]} totals @param {import("./period.js").Period} period */
function totalTable(totals, period) {
  const names = namesIn(totals);
  const name = (/** @type {Api.PeriodBalance} */ { account }) => names[account] ?? "";
  const rows = [...totals]
    .sort((a, b) => name(a).localeCompare(name(b), locale()))
    .map((each) => [
      link(accountTag(each.account, names), withQuery(`/account/${each.account}`, period)),
      ...PERIOD_FIGURES.map((figure) => signedMoney(each[figure], each.currency)),
    ]);
  return figureTable([t("account"), ...PERIOD_FIGURES.map((figure) => t(`figure.${figure}`))], rows);
}

/** @param {Caller} caller @param {Visit} visit */
async function desk(caller, { query, signal }) {
  const [books, period] = [calls(caller), periodOf(query, caller.club)];
  const { since, before, time_zone } = period;
  const badge = auditBadges(caller, signal);
  /** @param {Api.PartijaSummary} partija */
  const offer = ({ id }) => [
    badge(id),
    link(t("settlement"), withQuery(`/settlement/${id}`, period), "button"),
  ];
  /** @param {Api.PartijaSummary[]} partijas */
  const audited = (partijas) => partijaList(partijas, offer, time_zone);
  /** @param {Api.AccountBalance[]} balances */
  const accounts = (balances) => balanceTable(balances, period);
  /** @param {Api.LedgerEntry[]} entries */
  const listed = (entries) => entryList(entries, period);
  const [balances, entries, transfers, partijas] = await Promise.all([
    since || before
      ? books.totals(period, (totals) => totalTable(totals, period), t("ledger.empty"))
      : books.balances({}, accounts, t("ledger.empty")),
    (since || before) && books.entries({ ...period, limit: 20 }, listed, t("ledger.empty")),
    owedList(caller, t("transfers.none")),
    books.partijas({ ended: "true", limit: 10 }, audited, t("history.empty")),
  ]);
  return deskSheet(
    caller,
    "auditor",
    t("auditor.desk"),
    periodForm("/auditor", period, (typed) =>
      actions(
        exportButtons(caller, typed),
        button(t("export.checkpoint"), books.saveCheckpoint),
        caller.role === "admin" && link(t("money.server"), "/money", "button"),
      ),
    ),
    h("h2", {}, t("balances")),
    balances,
    balancesHint(period),
    entries && [h("h2", {}, t("entries")), entries],
    h("h2", {}, t("transfers")),
    transfers,
    h("h2", {}, t("audits")),
    partijas,
  );
}

/** @param {Visit} visit */
export const auditorPage = (visit) =>
  behindDoor(t("auditor.desk"), AUDITORS, (caller) => desk(caller, visit), visit.query.get("club"));
