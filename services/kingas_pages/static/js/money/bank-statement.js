// Uploading a bank statement: the preview, and accepting its rows.

import { signedMoney } from "../board/settlement.js";
import { api, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { explain } from "../core/feedback.js";
import { day } from "../core/format.js";
import { language, t, term } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName } from "../core/names.js";
import { button, choice, field, form, hint, select } from "../core/widgets.js";
import { readingSettings } from "./bank-columns.js";
import { accountOptions } from "./payments.js";

const LARGEST_FILE = 2 * 2 ** 20;
const BOOKINGS_AT_A_TIME = 100;
const STATUSES = ["matched", "doubtful", "left", "booked"];

/** The server gives a file's fault in English. These find it again, for the other language. */
const CAUSES = /** @type {const} */ ([
  [/Give `date_order`/, "date.order"],
  [/`decimal_mark`/, "decimal.mark"],
  [/`encoding`/, "encoding"],
  [/is not a date/, "date"],
  [/is not an amount|more decimals/, "amount"],
  [/has no (date|amount)/, "empty.cell"],
  [/no header row/, "header"],
  [/two columns/, "header"],
  [/debit|credit/, "direction"],
  [/currenc/, "currency"],
  [/more cells|quote/, "cells"],
  [/larger than|more than/, "large"],
  [/XML|XLSX|ZIP|not text|is empty/, "format"],
]);

/** @param {unknown} error */
function whyUnreadable(error) {
  if (!(error instanceof Problem && error.code === "unreadable_file")) return explain(error);
  const cause = CAUSES.find(([pattern]) => pattern.test(error.message))?.[1];
  // Where the server's text names a parameter, the page has a field instead.
  if (!cause || (language() === "en" && !error.message.includes("`")))
    return `${explain(error)} ${error.message}`;
  const row = /^(?:Row|Entry) (\d+)/.exec(error.message)?.[1];
  const value = /“([^”]*)”/.exec(error.message)?.[1] ?? "";
  return [explain(error), row && t("bank.row", { n: row }), t(`bank.fault.${cause}`, { value })]
    .filter(Boolean)
    .join(" ");
}

/** Who paid whom, for a row that is not what it seems. @param {Api.PreviewRow} row @param {Names} names */
function pairChooser({ amount, booking }, names) {
  const options = [["", t("bank.leave")], ...accountOptions(names)];
  const from = select(options, booking?.from ?? (amount > 0 ? "" : "house"));
  const to = select(options, booking?.to ?? (amount > 0 ? "house" : ""));
  return { from, to, fields: [field(t("bank.assign.from"), from), field(t("bank.assign.to"), to)] };
}

/** @param {Api.PreviewRow} row */
function doubtOf({ doubt, booking }) {
  const text =
    doubt === "other_amount" && booking?.reference ? t("doubt.part") : doubt && term("doubt", doubt);
  return doubt !== "unknown" && text && h("p", { class: "warning" }, text);
}

/** A row, and how to ask it what is to be booked. @param {Api.PreviewRow} row @param {Names} names @param {boolean} books */
function rowItem(row, names, books) {
  const { key, booking, amount, date, matched_by } = row;
  const tick =
    booking &&
    choice(
      `${accountName(booking.from, names)} → ${accountName(booking.to, names)}`,
      { checked: row.status === "matched", disabled: !books },
      matched_by ? term("bank.by", matched_by) : undefined,
    );
  /** @type {ReturnType<typeof pairChooser> | null} */
  let pair = null;
  // The lists are made only when asked for: a file may have thousands of rows, and a club hundreds of members.
  const choose = () => {
    pair = pairChooser(row, names);
    fill(controls, pair.fields);
    pair.from.focus();
  };
  const controls = h(
    "div",
    {},
    tick,
    books && key && button(t(booking ? "bank.change" : "bank.assign"), choose),
  );
  /** @returns {Api.BankBooking | null} */
  function chosen() {
    if (!(key && pair)) return tick?.querySelector("input")?.checked ? booking : null;
    const [from, to] = [pair.from.value, pair.to.value];
    if (!(from && to)) return null;
    if (from === to) throw new Error(`${t("bank.row", { n: row.row })} ${t("bank.same")}`);
    const reference = from === booking?.from && to === booking.to ? booking.reference : null;
    return { key, from, to, amount: Math.abs(amount), paid_on: date, reference };
  }
  const element = h(
    "li",
    {},
    h(
      "div",
      {},
      h("p", { class: "sum" }, h("bdi", {}, row.name || row.iban || "—"), signedMoney(amount, row.currency)),
      h(
        "small",
        {},
        `${t("bank.row", { n: row.row })} ${day(date)}`,
        row.text && [" · ", h("bdi", {}, row.text)],
      ),
      doubtOf(row),
      controls,
    ),
  );
  return { status: row.status, doubted: row.doubt === "returned", element, chosen };
}

/** @param {Api.CheckedPayment[]} payments @param {Names} names @param {string} currency */
function checkResult(payments, names, currency) {
  const missing = payments.filter(({ row }) => row === null);
  const items = [...missing, ...payments.filter(({ row }) => row !== null)].map(({ from, to, amount, row }) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        h(
          "p",
          { class: "sum" },
          `${accountName(from, names)} → ${accountName(to, names)}`,
          h("b", {}, money(amount, currency)),
        ),
        row === null
          ? h("p", { class: "warning" }, t("bank.check.missing"))
          : h("small", {}, t("bank.row", { n: row })),
      ),
    ),
  );
  return [
    h("p", {}, t("bank.check.result", { n: payments.length, missing: missing.length })),
    missing.length > 0 && hint(t("bank.check.about")),
    h("ul", { class: "listing" }, items),
  ];
}

/** @param {Caller} caller @param {Club} club @param {Api.BankBooking[]} bookings */
async function book(caller, club, bookings) {
  /** @type {{key: string, status: string, code: string | null, detail: string | null}[]} */
  const results = [];
  for (let start = 0; start < bookings.length; start += BOOKINGS_AT_A_TIME) {
    const body = { bookings: bookings.slice(start, start + BOOKINGS_AT_A_TIME) };
    const { rows } = await api(caller).bookBankRows(club.id, body);
    results.push(...rows);
  }
  return results;
}

/** @param {Caller} caller @param {Club} club @param {boolean} books whether the caller may book, or only check */
export async function bankStatementUpload(caller, club, books) {
  const file = h("input", {
    type: "file",
    accept: ".xml,.zip,.csv,.tsv,.txt,.xlsx",
    onchange: () => begin(),
  });
  const { items: statements } = await api(caller).listStatements(club.id);
  const checks = statements.map(({ id, number }) => [id, t("bank.check", { n: number })]);
  const matching = [["", t(books ? "bank.purpose.book" : "bank.purpose.see")]];
  const purpose = select([...matching, ...checks], books ? "" : (checks[0]?.[0] ?? ""), () => show());
  const settings = readingSettings(() => show());
  const preview = h("div", { class: "bank-preview", "aria-live": "polite" });
  let newest = 0;

  async function begin() {
    const [body, own] = [file.files?.[0], ++newest];
    fill(preview);
    // What is wrong with a file is said by its preview.
    const top =
      body &&
      body.size <= LARGEST_FILE &&
      (await api(caller)
        .readFirstRows(club.id, body)
        .catch(() => null));
    if (own !== newest) return;
    settings.begin(top ? top.rows : []);
    await show();
  }

  /** @param {Child} [outcome] of the acceptance that came before */
  async function show(outcome) {
    const [body, own] = [file.files?.[0], ++newest];
    fill(preview, outcome);
    settings.element.hidden = !body;
    if (!body) return;
    try {
      if (body.size > LARGEST_FILE) throw new Error(t("bank.fault.large"));
      const query = { ...settings.reading(), statement: purpose.value };
      const answer = await api(caller).previewBankStatement(club.id, body, query);
      if (own !== newest) return;
      settings.remember();
      const { payments, names } = answer;
      fill(preview, outcome, payments ? checkResult(payments, names, club.currency) : acceptance(answer));
    } catch (error) {
      if (own !== newest) return;
      settings.element.open ||= error instanceof Problem && /`|two columns/.test(error.message);
      fill(preview, outcome, h("p", { class: "fault", role: "alert" }, whyUnreadable(error)));
    }
  }

  /** @param {{rows: Api.PreviewRow[], names: Names}} answer */
  function acceptance({ rows, names }) {
    if (!rows.length) return h("p", { class: "empty" }, t("bank.no.rows"));
    const items = rows.map((row) => rowItem(row, names, books));
    const groups = STATUSES.map((status) => {
      const own = items.filter((item) => item.status === status);
      const title = h("summary", {}, `${term("bank.status", status)}: ${own.length}`);
      const open = status === "matched" || status === "doubtful" || own.some((item) => item.doubted);
      const list = h(
        "ul",
        { class: "listing" },
        own.map((item) => item.element),
      );
      return own.length > 0 && h("details", { class: status, open }, title, list);
    });
    if (!(books && rows.some((row) => row.key))) return groups;
    return form([hint(t("bank.nothing.yet")), groups], t("bank.accept"), async () => {
      const bookings = items.flatMap((item) => item.chosen() ?? []);
      if (!bookings.length) throw new Error(t("bank.none.chosen"));
      const results = await book(caller, club, bookings);
      const refused = results.filter(({ status }) => status === "refused");
      const faults = refused.map(({ key, code, detail }) => {
        const place = t("bank.row", { n: rows.find((row) => row.key === key)?.row ?? "" });
        return h("p", { class: "fault" }, `${place} ${explain(new Problem(422, code ?? "", detail ?? ""))}`);
      });
      await show([
        h("p", { class: "warning" }, t("bank.booked", { n: results.length - refused.length })),
        faults,
      ]);
    });
  }

  settings.element.hidden = true;
  return [
    hint(t("bank.about")),
    checks.length > 0 && field(t("bank.purpose"), purpose),
    field(t("bank.file"), file),
    settings.element,
    preview,
  ];
}
