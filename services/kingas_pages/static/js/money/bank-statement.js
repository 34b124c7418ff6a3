// Uploading a bank statement: the preview, and accepting its rows.

import { signedMoney } from "../board/settlement.js";
import { api, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { explain } from "../core/feedback.js";
import { day } from "../core/format.js";
import { language, t, term } from "../core/language.js";
import { accountName } from "../core/names.js";
import { choice, field, form, hint, select } from "../core/widgets.js";
import { accountOptions } from "./payments.js";

const LARGEST_FILE = 2 * 2 ** 20;
const BOOKINGS_AT_A_TIME = 100;
const STATUSES = ["matched", "doubtful", "left", "booked"];

/** The server gives a file's fault in English. These find it again, for the other language. */
const CAUSES = /** @type {const} */ ([
  [/Give `date_order`/, "date.order"],
  [/`decimal_mark`/, "decimal.mark"],
  [/is not a date/, "date"],
  [/is not an amount|more decimals/, "amount"],
  [/has no (date|amount)/, "empty.cell"],
  [/no header row/, "header"],
  [/debit|credit/, "direction"],
  [/currenc/, "currency"],
  [/more cells|quote/, "cells"],
  [/larger than|more than/, "large"],
  [/XML|XLSX|not text|is empty/, "format"],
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

/** A row, and how to ask it what is to be booked. @param {Api.PreviewRow} row @param {Names} names */
function rowItem(row, names) {
  const { key, booking, amount, date, doubt, matched_by } = row;
  let chosen = row.status === "matched" ? booking : null;
  /** @type {Child} */
  let control = null;
  if (booking) {
    const label = `${accountName(booking.from, names)} → ${accountName(booking.to, names)}`;
    /** @param {Event} event */
    const onchange = (event) => {
      chosen = /** @type {HTMLInputElement} */ (event.target).checked ? booking : null;
    };
    control = choice(
      label,
      { checked: chosen !== null, onchange },
      matched_by ? term("bank.by", matched_by) : undefined,
    );
  } else if (key) {
    /** @param {string} member */
    const assign = (member) => {
      const [from, to] = amount > 0 ? [member, "house"] : ["house", member];
      chosen = member ? { key, from, to, amount: Math.abs(amount), paid_on: date, reference: null } : null;
    };
    const members = [["", t("bank.leave")], ...accountOptions(names).slice(1)];
    control = field(t(amount > 0 ? "bank.assign.in" : "bank.assign.out"), select(members, "", assign));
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
      doubt && doubt !== "unknown" && h("p", { class: "warning" }, term("doubt", doubt)),
      control,
    ),
  );
  return { status: row.status, element, chosen: () => chosen };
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

/** @param {Caller} caller @param {Club} club */
export function bankStatementUpload(caller, club) {
  const file = h("input", { type: "file", accept: ".xml,.csv,.tsv,.txt,.xlsx", onchange: () => show() });
  const automatic = ["", t("bank.automatic")];
  const order = select(
    [automatic, ...["dmy", "mdy", "ymd"].map((it) => [it, term("bank.order", it)])],
    "",
    () => show(),
  );
  const mark = select([automatic, [",", "1 234,56"], [".", "1,234.56"]], "", () => show());
  const [dates, amounts] = [0, 1].map(() => h("input", { maxlength: 200, onchange: () => show() }));
  const settings = h(
    "details",
    {},
    h("summary", {}, t("bank.settings")),
    field(t("bank.order"), order),
    field(t("bank.mark"), mark),
    field(t("bank.date.column"), dates),
    field(t("bank.amount.column"), amounts),
  );
  const preview = h("div", { class: "bank-preview", "aria-live": "polite" });
  let newest = 0;

  /** @param {Child} [outcome] of the acceptance that came before */
  async function show(outcome) {
    const [body, own] = [file.files?.[0], ++newest];
    fill(preview, outcome);
    if (!body) return;
    const query = {
      date_order: /** @type {"dmy" | "mdy"} */ (order.value),
      decimal_mark: /** @type {"," | "."} */ (mark.value),
      date_column: dates.value,
      amount_column: amounts.value,
    };
    try {
      if (body.size > LARGEST_FILE) throw new Error(t("bank.fault.large"));
      const answer = await api(caller).previewBankStatement(club.id, body, query);
      if (own === newest) fill(preview, outcome, acceptance(answer));
    } catch (error) {
      if (own !== newest) return;
      settings.open ||= error instanceof Problem && error.message.includes("`");
      fill(preview, outcome, h("p", { class: "fault", role: "alert" }, whyUnreadable(error)));
    }
  }

  /** @param {{rows: Api.PreviewRow[], names: Names}} answer */
  function acceptance({ rows, names }) {
    if (!rows.length) return h("p", { class: "empty" }, t("bank.no.rows"));
    const items = rows.map((row) => rowItem(row, names));
    const groups = STATUSES.map((status) => {
      const own = items.filter((item) => item.status === status).map((item) => item.element);
      const title = h("summary", {}, `${term("bank.status", status)}: ${own.length}`);
      const open = status === "matched" || status === "doubtful";
      return (
        own.length > 0 && h("details", { class: status, open }, title, h("ul", { class: "listing" }, own))
      );
    });
    if (!rows.some((row) => row.key)) return groups;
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

  return [hint(t("bank.about")), field(t("bank.file"), file), settings, preview];
}
