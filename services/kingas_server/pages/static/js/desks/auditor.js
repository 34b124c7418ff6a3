// The auditor's desk: balances first. From here any cent is four clicks from the card that caused it.

import { save } from "../board/proofs.js";
import { payment, signedMoney } from "../board/settlement.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { locale } from "../core/format.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { accountTag, namesIn } from "../core/names.js";
import { go } from "../core/navigation.js";
import { actions, button, field, form, grid, hint, link, paged, sheet } from "../core/widgets.js";
import { partijaList } from "../pages/partijas.js";
import { auditBadges } from "./audit.js";
import { AUDITORS, behindDoor } from "./door.js";
import { exportButtons } from "./entries.js";

/** @param {Balance[]} balances */
function balanceTable(balances) {
  const names = namesIn(balances);
  const name = (/** @type {Balance} */ { account }) => names[account] ?? "";
  const byName = [...balances].sort((a, b) => name(a).localeCompare(name(b), locale()));
  const rows = byName.map(({ account, amount, contestable, currency }) => [
    link(accountTag(account, names), `/account/${account}`),
    signedMoney(amount, currency),
    money(contestable, currency),
  ]);
  return grid([t("account"), t("balance"), t("contestable")], rows, "figures balances");
}

/** @param {{from: string, to: string, amount: number, currency: string, names: Names}[]} transfers */
function transferList(transfers) {
  const names = namesIn(transfers);
  const items = transfers.map(({ from, to, amount, currency }) =>
    payment(accountTag(from, names), accountTag(to, names), amount, currency),
  );
  return h("ul", { class: "plain" }, items);
}

/** @param {Caller} caller @param {Visit} visit */
async function desk(caller, { query, signal }) {
  const source = api(caller);
  const day = query.get("before") ?? "";
  const midnight = new Date(`${day}T00:00`);
  const before =
    /^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(midnight.getTime()) ? midnight.toISOString() : null;
  const badge = auditBadges(caller, signal);
  /** @param {Summary[]} partijas */
  const audited = (partijas) =>
    partijaList(partijas, ({ id }) => [badge(id), link(t("settlement"), `/settlement/${id}`, "button")]);
  const [balances, transfers, partijas] = await Promise.all([
    paged(source, "/ledger/balances", { before }, balanceTable, t("ledger.empty")),
    paged(source, "/ledger/transfers", {}, transferList, t("transfers.none")),
    paged(source, "/partijas", { status: "finished", limit: 10 }, audited, t("history.empty")),
  ]);
  const dated = form(
    field(t("balances.before"), h("input", { type: "date", name: "day", value: day })),
    t("show"),
    (data) => go(`/auditor?before=${data.get("day")}`),
  );
  dated.classList.add("inline");
  return sheet(
    t("auditor.desk"),
    h("h2", {}, t("balances")),
    balances,
    hint(t("balances.sign")),
    dated,
    actions(
      exportButtons(caller, { before }),
      button(t("export.checkpoint"), () => save(caller, "/ledger/checkpoint", "kingas-checkpoint.json")),
    ),
    h("h2", {}, t("transfers")),
    transfers,
    h("h2", {}, t("audits")),
    partijas,
  );
}

/** @param {Visit} visit */
export const auditorPage = (visit) =>
  behindDoor(t("auditor.desk"), AUDITORS, (caller) => desk(caller, visit));
