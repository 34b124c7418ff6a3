// Recording, confirming and reversing any payment, in a club's book or the server's own.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, insisting, notify, openDialog } from "../core/feedback.js";
import { day, locale } from "../core/format.js";
import { t } from "../core/language.js";
import { decimals, minorUnits, money, plainAmount } from "../core/money.js";
import { accountName, accountTag, namesIn } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { actions, button, field, form, hint, paged, select } from "../core/widgets.js";
import { dateIn, today } from "./days.js";

const BY_ID = "by-id";

/** The house and then everybody by name, for a `select`. @param {Names} names */
export function accountOptions(names) {
  const players = Object.keys(names).filter((id) => id !== "house");
  const named = players.map((id) => [id, accountName(id, names)]);
  return [["house", t("account.house")], ...named.sort((a, b) => a[1].localeCompare(b[1], locale()))];
}

/** The server's book names only those who have played for money, so there an id can be typed too.
 * @param {string} label @param {Names} names @param {boolean} anyone */
function accountField(label, names, anyone) {
  const id = h("input", { maxlength: 64, hidden: true, "aria-label": t("payment.by.id") });
  const options = [["", "…"], ...accountOptions(names), ...(anyone ? [[BY_ID, t("payment.by.id")]] : [])];
  const chosen = select(options, "", (value) => {
    id.hidden = value !== BY_ID;
    id.required = !id.hidden;
  });
  chosen.required = true;
  const value = () => (chosen.value === BY_ID ? id.value.trim() : chosen.value);
  return { element: [field(label, chosen), h("div", { class: "field" }, id)], value };
}

/** @param {Caller} caller @param {Club | null} club @param {Names} names @param {string} usual currency */
export function paymentForm(caller, club, names, usual) {
  const [from, to] = [t("payment.from"), t("payment.to")].map((label) => accountField(label, names, !club));
  const currency = select(
    [...decimals.keys()].map((code) => [code, code]),
    usual,
  );
  const figure = h("input", { inputmode: "decimal", maxlength: 16, required: true, autocomplete: "off" });
  const now = today(club?.time_zone);
  const date = h("input", { type: "date", value: now, max: now, required: true });
  const note = h("input", { maxlength: 2000, autocomplete: "off" });
  const fields = [
    from.element,
    to.element,
    h(
      "div",
      { class: "inline" },
      field(club ? `${t("payment.amount")}, ${usual}` : t("payment.amount"), figure),
      !club && field(t("payment.currency"), currency),
      field(t("payment.day"), date),
    ),
    field(t("payment.note"), note),
  ];
  return form(fields, t("payment.record"), async () => {
    const amount = minorUnits(figure.value, currency.value);
    if (!amount) throw new Error(t("payment.bad.amount"));
    if (from.value() === to.value()) throw new Error(t("payment.same"));
    const parties = { from: from.value(), to: to.value(), club: club?.id };
    const reference = note.value.trim() || undefined;
    const body = { ...parties, amount, currency: currency.value, paid_on: date.value, reference };
    if (!(await insisting(date.value, (insist) => api(caller).recordPayment({ ...body, insist })))) return;
    notify(t("payment.recorded"));
    reload();
  });
}

/**
 * Asks how much of a debt has come, and when.
 * @param {string} about @param {number} left @param {string} currency @param {string | undefined} timeZone
 * @param {(paid: {amount: number, paid_on: string, insist: boolean}) => Promise<unknown>} record
 */
export function askIfReceived(about, left, currency, timeZone, record) {
  const [now, value] = [today(timeZone), plainAmount(left, currency)];
  const figure = h("input", {
    inputmode: "decimal",
    maxlength: 16,
    required: true,
    autocomplete: "off",
    value,
  });
  const date = h("input", { type: "date", value: now, max: now, required: true });
  const fields = [
    h("p", {}, about),
    h(
      "div",
      { class: "inline" },
      field(`${t("payment.amount")}, ${currency}`, figure),
      field(t("payment.day"), date),
    ),
  ];
  openDialog(t("transfer.mark"), () =>
    form(fields, t("transfer.received"), async () => {
      const amount = minorUnits(figure.value, currency);
      if (!amount) throw new Error(t("payment.bad.amount"));
      if (amount > left) throw new Error(t("payment.above", { amount: money(left, currency) }));
      if (await insisting(date.value, (insist) => record({ amount, paid_on: date.value, insist }))) reload();
    }),
  );
}

/** @param {Caller} caller @param {string} payment @param {string} about */
export function reverseButton(caller, payment, about, label = t("payment.reverse")) {
  const ask = () => {
    const reason = h("input", { maxlength: 2000, required: true });
    openDialog(t("payment.reverse"), () =>
      form([h("p", {}, about), field(t("payment.why"), reason)], t("payment.reverse.yes"), async () => {
        await api(caller).reversePayment(payment, { reason: reason.value });
        reload();
      }),
    );
  };
  return button(label, ask, { class: "danger" });
}

/** What the caller may do about a payment. @param {Caller} caller @param {Api.Payment} payment @param {string} about @param {boolean} keeper */
function answers(caller, payment, about, keeper) {
  const { id, from, to, reversal, confirmed_at, restores, restorable } = payment;
  /** @param {string} label @param {string} warning @param {(id: string) => Promise<unknown>} send */
  const asking = (label, warning, send) =>
    button(label, async () => {
      if (!(await confirmed(label, `${about}. ${warning}`, label))) return;
      await send(id);
      reload();
    });
  const { confirmPayment, restorePayment } = api(caller);
  if (reversal)
    return (
      restorable &&
      from === caller.id &&
      asking(t("payment.restore"), t("payment.restore.warning"), restorePayment)
    );
  if (to === caller.id && !confirmed_at)
    return [
      asking(t("transfer.received"), t("payment.confirm.warning"), () =>
        confirmPayment(id, { shown: payment }),
      ),
      reverseButton(caller, id, about, t("payment.deny")),
    ];
  return keeper && (!restores || caller.role === "admin") && reverseButton(caller, id, about);
}

/** @param {Caller} caller @param {Club | null} club @param {boolean} keeper whether they may reverse any @param {string} [player] */
export function paymentList(caller, club, keeper, player) {
  /** @param {Api.Payment} payment @param {Names} names */
  function item(payment, names) {
    const { from, to, amount, currency, paid_on, recorded_at, reference, reversal } = payment;
    const about = `${accountName(from, names)} → ${accountName(to, names)}: ${money(amount, currency)}`;
    const parties = h("span", {}, accountTag(from, names), " → ", accountTag(to, names));
    const when = day(paid_on ?? dateIn(Date.parse(recorded_at), club?.time_zone));
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h(
          "p",
          { class: "sum" },
          parties,
          h("b", {}, h(reversal ? "s" : "span", {}, money(amount, currency))),
        ),
        h("small", {}, when, reference && [" · ", h("bdi", {}, reference)]),
        !reversal && !payment.confirmed_at && to !== "house" && hint(t("payment.unconfirmed")),
        payment.restores && hint(t("payment.restored")),
        reversal &&
          h("small", {}, t("payment.reversed"), reversal.reason && [": ", h("bdi", {}, reversal.reason)]),
      ),
      actions(answers(caller, payment, about, keeper)),
    );
  }
  /** @param {Api.Payment[]} payments */
  function draw(payments) {
    const names = namesIn(payments);
    return h(
      "ul",
      { class: "listing payments" },
      payments.map((each) => item(each, names)),
    );
  }
  const query = /** @type {const} */ ({ club: club?.id, player, order: "newest", limit: 20 });
  return paged((after) => api(caller).listPayments({ ...query, after }), draw, t("payment.none"));
}
