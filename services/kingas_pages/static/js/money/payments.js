// Recording and reversing any payment, in a club's book or the server's own.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify, openDialog } from "../core/feedback.js";
import { day, locale } from "../core/format.js";
import { t } from "../core/language.js";
import { decimals, minorUnits, money } from "../core/money.js";
import { accountName, accountTag, namesIn } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { actions, button, field, form, paged, select } from "../core/widgets.js";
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
    await api(caller).recordPayment({
      ...parties,
      amount,
      currency: currency.value,
      paid_on: date.value,
      reference,
    });
    notify(t("payment.recorded"));
    reload();
  });
}

/** @param {Caller} caller @param {string} payment @param {string} about */
export function reverseButton(caller, payment, about) {
  const ask = () => {
    const reason = h("input", { maxlength: 2000, required: true });
    openDialog(t("payment.reverse"), () =>
      form([h("p", {}, about), field(t("payment.why"), reason)], t("payment.reverse.yes"), async () => {
        await api(caller).reversePayment(payment, { reason: reason.value });
        reload();
      }),
    );
  };
  return button(t("payment.reverse"), ask, { class: "danger" });
}

/** @param {Caller} caller @param {Club | null} club @param {boolean} keeper whether they may reverse one */
export function paymentList(caller, club, keeper) {
  /** @param {Api.Payment} payment @param {Names} names */
  function item({ id, from, to, amount, currency, paid_on, recorded_at, reference, reversal }, names) {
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
        reversal &&
          h("small", {}, t("payment.reversed"), reversal.reason && [": ", h("bdi", {}, reversal.reason)]),
      ),
      actions(keeper && !reversal && reverseButton(caller, id, about)),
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
  const query = /** @type {const} */ ({ club: club?.id, order: "newest", limit: 20 });
  return paged((after) => api(caller).listPayments({ ...query, after }), draw, t("payment.none"));
}
