// A statement's transfers: whom to pay and how, what for, and saying that one is paid.

import { holds } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, notify, openDialog } from "../core/feedback.js";
import { day } from "../core/format.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName, accountTag } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { actions, button, hint, link } from "../core/widgets.js";
import { dateIn } from "./days.js";
import { partList } from "./parts.js";
import { askIfReceived, reverseButton } from "./payments.js";
import { leftOutList, wayOfSettling } from "./period.js";

/** An IBAN or a reference, in fours. @param {string} code */
export const grouped = (code) => code.replace(/(.{4})(?=.)/g, "$1 ");

/** It names what is left, if anything is. @param {Statement} statement @param {Api.StatementTransfer} transfer */
const sentence = ({ names, currency }, { from, to, amount, left }) =>
  `${accountName(from, names)} ${t("pays")} ${accountName(to, names)}: ${money(left || amount, currency)}`;

/** A phone cannot scan its own screen, so each detail can be copied. @param {string} label @param {string} value */
function copyable(label, value, shown = value) {
  const copy = async () => {
    await navigator.clipboard.writeText(value);
    notify(t("transfer.copied"));
  };
  const offer =
    navigator.clipboard &&
    button(t("transfer.copy"), copy, { "aria-label": `${t("transfer.copy")}: ${label}` });
  return h("div", {}, h("dt", {}, label), h("dd", { class: "sum" }, h("bdi", {}, shown), offer));
}

/** @param {Caller} caller @param {Statement} statement @param {Api.StatementTransfer} transfer */
async function showHowToPay(caller, statement, transfer) {
  const {
    account,
    qr,
    account_changed_at,
    transfer: latest,
  } = await api(caller).howToPay(statement.id, transfer.reference);
  const changed = account_changed_at && day(dateIn(Date.parse(account_changed_at), statement.time_zone));
  openDialog(t("transfer.how"), () => [
    h("p", {}, sentence(statement, latest)),
    changed && h("p", { class: "warning" }, t("bank.changed", { day: changed })),
    qr && h("img", { class: "sepa", src: qr, alt: t("transfer.qr") }),
    hint(t(qr ? "transfer.scan" : account.iban ? "transfer.by.hand" : "transfer.no.iban")),
    h(
      "dl",
      { class: "payee" },
      account.name && copyable(t("bank.holder"), account.name),
      account.iban && copyable("IBAN", account.iban, grouped(account.iban)),
      copyable(t("transfer.reference"), transfer.reference, grouped(transfer.reference)),
    ),
  ]);
}

/** @param {Caller} caller @param {Club} club @param {Statement} statement @param {Api.StatementTransfer} transfer */
function offers(caller, club, statement, transfer) {
  const { id, currency, time_zone, next } = statement;
  const { from, to, left, reference, paid, payment, payments, reported_at } = transfer;
  const [source, about] = [api(caller), sentence(statement, transfer)];
  const [open, keeper, pays] = [!paid && !next, holds(club, "treasurer"), from === caller.id];
  const report = async () => {
    if (
      !(await confirmed(
        t("transfer.report"),
        `${about}. ${t("transfer.report.warning")}`,
        t("transfer.report"),
      ))
    )
      return;
    await source.reportTransferPaid(id, reference);
    reload();
  };
  const receive = () =>
    askIfReceived(about, left, currency, time_zone, (body) => source.markTransferPaid(id, reference, body));
  const explain = async () => {
    const { parts } = await source.howToPay(id, reference);
    const whole = sentence(statement, { ...transfer, left: 0 });
    openDialog(t("transfer.why"), () => [h("p", {}, whole), partList(parts, currency, club)]);
  };
  const isPaidAtOnce = paid && payments.length === 1;
  return actions(
    open &&
      (pays || keeper) &&
      button(t("transfer.how"), () => showHowToPay(caller, statement, transfer), {
        class: pays && !reported_at && "primary",
      }),
    open && pays && !reported_at && button(t("transfer.report"), report),
    open && (to === caller.id || keeper) && button(t("transfer.mark"), receive),
    button(t("transfer.why"), explain),
    keeper && isPaidAtOnce && payment
      ? reverseButton(caller, payment, about)
      : left < transfer.amount &&
          link(t("transfer.payments"), `/clubs/${club.id}/money?show=payments`, "button"),
  );
}

/** @param {Caller} caller @param {Club} club @param {Statement} statement */
export function transferList(caller, club, statement) {
  const { names, currency, next, left_out, settles_with, debts, netted } = statement;
  const isOwn = (/** @type {Api.StatementTransfer} */ { from, to }) => [from, to].includes(caller.id);
  /** @param {Api.StatementTransfer} transfer */
  function item(transfer) {
    const { from, to, amount, left, reference, paid, reported_at, disputed } = transfer;
    const state = paid ? "paid" : next ? "carried" : "unpaid";
    const isPartly = state === "unpaid" && left < amount;
    return h(
      "li",
      { "data-reference": reference },
      h(
        "div",
        {},
        h(
          "p",
          { class: "sum" },
          h("span", {}, accountTag(from, names), ` ${t("pays")} `, accountTag(to, names)),
          h("b", {}, money(amount, currency)),
        ),
        h(
          "div",
          { class: "sum" },
          h("small", {}, grouped(reference)),
          h(
            "span",
            { class: `state ${state}` },
            isPartly ? t("transfer.partly", { amount: money(left, currency) }) : t(`transfer.${state}`),
          ),
        ),
        state === "unpaid" && reported_at && hint(t("transfer.reported")),
        disputed > 0 &&
          h("p", { class: "warning" }, t("transfer.disputed", { amount: money(disputed, currency) })),
      ),
      offers(caller, club, statement, transfer),
    );
  }
  // The first statements name no debts, and netted everybody's.
  const hasPairs =
    debts && statement.transfers.some(({ from, to }) => !(netted?.includes(from) && netted.includes(to)));
  const ownFirst = [...statement.transfers].sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  const none = left_out.length
    ? "transfer.none.counted"
    : statement.extract_for
      ? "transfer.none.own"
      : "transfers.none";
  return [
    leftOutList(left_out, t("statement.left.out")),
    ownFirst.length
      ? h("ul", { class: "listing transfers" }, ownFirst.map(item))
      : h("p", { class: "empty" }, t(none)),
    settles_with !== "opponents" && [wayOfSettling(settles_with), hasPairs && hint(t("club.settles.pairs"))],
  ];
}
