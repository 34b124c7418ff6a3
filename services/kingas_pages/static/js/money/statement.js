// One statement, on the screen and on paper.

import { save } from "../board/proofs.js";
import { signedMoney } from "../board/settlement.js";
import { clubName, loadClub } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { locale, moment } from "../core/format.js";
import { language, t } from "../core/language.js";
import { accountName, accountTag } from "../core/names.js";
import { reader } from "../core/session.js";
import { actions, button, hint, link, sheet } from "../core/widgets.js";
import { partijaTitle } from "../pages/partijas.js";
import { periodText } from "./days.js";
import { figureTable } from "./figures.js";
import { transferList } from "./transfers.js";

const FIGURES = /** @type {const} */ ([
  "opening",
  "played",
  "corrections",
  "paid",
  "closing",
  "paid_since",
  "due",
]);

/** @param {Statement} statement */
function balanceTable({ balances, names, currency }) {
  const used = (/** @type {typeof FIGURES[number]} */ figure) => balances.some((balance) => balance[figure]);
  const shown = FIGURES.filter((figure) => {
    if (figure === "due") return used("paid_since");
    return ["opening", "played", "closing"].includes(figure) || used(figure);
  });
  const name = (/** @type {{account: string}} */ { account }) => accountName(account, names);
  const rows = [...balances]
    .sort((a, b) => name(a).localeCompare(name(b), locale()))
    .map((balance) => [
      accountTag(balance.account, names),
      ...shown.map((figure) => signedMoney(balance[figure], currency)),
    ]);
  return figureTable([t("account"), ...shown.map((figure) => t(`figure.${figure}`))], rows);
}

/** @param {Api.Correction[]} sources @param {Statement} statement */
function postingList(sources, { names, currency }) {
  const items = sources.map(({ source, postings }) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        link(partijaTitle(source), `/replay/${source}`),
        postings.map(({ account, amount }) =>
          h("div", { class: "sum" }, accountTag(account, names), signedMoney(amount, currency)),
        ),
      ),
    ),
  );
  return h("ul", { class: "listing corrections" }, items);
}

/** @param {Caller} caller @param {Statement} statement */
function files(caller, { id, number }) {
  /** @param {"csv" | "xlsx" | "hledger"} format */
  const saving = (format) => () => save(api(caller).raw.getStatement(id, { format, locale: language() }));
  return actions(
    button(t("statement.print"), () => print()),
    button(t("export.csv"), saving("csv")),
    button(t("statement.xlsx"), saving("xlsx")),
    button(t("export.hledger"), saving("hledger")),
    button(t("statement.signed"), () =>
      save(api(caller).raw.getStatement(id), `kingas-statement-${number}.json`),
    ),
  );
}

/** @param {Visit} visit */
export async function statementPage({ params: [id] }) {
  const caller = /** @type {Caller} */ (reader());
  const statement = await api(caller).getStatement(id);
  const club = await loadClub(caller, statement.club);
  const { number, closed_at, time_zone, checkpoint, receipt, next } = statement;
  const desk = `/clubs/${club.id}/money`;
  const page = sheet(
    t("statement.n", { n: number }),
    h("p", {}, h("b", {}, h("bdi", {}, clubName(club))), ` · ${periodText(statement)}`),
    statement.extract_for && hint(t("statement.extract")),
    h("h2", {}, t("balances")),
    statement.balances.length
      ? [balanceTable(statement), hint(t("balances.sign"))]
      : h("p", { class: "empty" }, t("ledger.empty")),
    statement.corrections.length > 0 && [
      h("h2", {}, t("figure.corrections")),
      hint(t("statement.corrections")),
      postingList(statement.corrections, statement),
    ],
    statement.disputed.length > 0 && [
      h("h2", {}, t("statement.disputed")),
      hint(t("statement.disputed.about")),
      postingList(statement.disputed, statement),
    ],
    h("h2", {}, t("statement.transfers")),
    next && hint(t("statement.carried"), " ", link(t("statement.n", { n: number + 1 }), `${desk}/${next}`)),
    transferList(caller, club, statement),
    hint(
      t("statement.seal", { time: moment(closed_at, time_zone), entry: checkpoint.seq }),
      " ",
      h("code", {}, receipt.hash),
    ),
    files(caller, statement),
    actions(link(t("money.back"), desk, "button")),
  );
  page.classList.add("statement");
  return page;
}
