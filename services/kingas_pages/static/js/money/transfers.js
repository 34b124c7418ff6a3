// A statement's transfers: whom to pay and how, and marking one paid.

import { holds } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify, openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName, accountTag } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { actions, button, field, form, hint } from "../core/widgets.js";
import { today } from "./days.js";
import { reverseButton } from "./payments.js";

/** An IBAN or a reference, in fours. @param {string} code */
export const grouped = (code) => code.replace(/(.{4})(?=.)/g, "$1 ");

/** @param {Statement} statement @param {Api.StatementTransfer} transfer */
const sentence = ({ names, currency }, { from, to, amount }) =>
  `${accountName(from, names)} ${t("pays")} ${accountName(to, names)}: ${money(amount, currency)}`;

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
  const { account, qr } = await api(caller).howToPay(statement.id, transfer.reference);
  openDialog(t("transfer.how"), () => [
    h("p", {}, sentence(statement, transfer)),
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

/** @param {Caller} caller @param {Statement} statement @param {Api.StatementTransfer} transfer */
function askIfPaid(caller, statement, transfer) {
  const now = today(statement.time_zone);
  const date = h("input", { type: "date", value: now, max: now, required: true });
  openDialog(t("transfer.mark"), () =>
    form(
      [h("p", {}, sentence(statement, transfer)), field(t("payment.day"), date)],
      t("transfer.received"),
      async () => {
        await api(caller).markTransferPaid(statement.id, transfer.reference, { paid_on: date.value });
        reload();
      },
    ),
  );
}

/** @param {Caller} caller @param {Club} club @param {Statement} statement */
export function transferList(caller, club, statement) {
  const { names, currency, next } = statement;
  const keeper = holds(club, "treasurer");
  const isOwn = (/** @type {Api.StatementTransfer} */ { from, to }) => [from, to].includes(caller.id);
  /** @param {Api.StatementTransfer} transfer */
  function item(transfer) {
    const { from, to, amount, reference, paid, payment } = transfer;
    const open = !paid && !next;
    const state = paid ? "paid" : open ? "unpaid" : "carried";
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
          h("span", { class: `state ${state}` }, t(`transfer.${state}`)),
        ),
      ),
      actions(
        open &&
          (from === caller.id || keeper) &&
          button(t("transfer.how"), () => showHowToPay(caller, statement, transfer), {
            class: from === caller.id && "primary",
          }),
        open &&
          (to === caller.id || keeper) &&
          button(t("transfer.mark"), () => askIfPaid(caller, statement, transfer)),
        paid && keeper && payment && reverseButton(caller, payment, sentence(statement, transfer)),
      ),
    );
  }
  const ownFirst = [...statement.transfers].sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  return ownFirst.length
    ? h("ul", { class: "listing transfers" }, ownFirst.map(item))
    : h("p", { class: "empty" }, t(statement.extract_for ? "transfer.none.own" : "transfers.none"));
}
