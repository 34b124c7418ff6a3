// The money desk: a club's, for its members and its treasurer, and the server's own, for the admin.

import { signedMoney } from "../board/settlement.js";
import { clubPage, holds } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, insisting } from "../core/feedback.js";
import { day, locale } from "../core/format.js";
import { t } from "../core/language.js";
import { accountName, accountTag, namesIn } from "../core/names.js";
import { go } from "../core/navigation.js";
import { field, form, grid, hint, link, paged, sheet, tabs } from "../core/widgets.js";
import { behindDoor } from "../desks/door.js";
import { shifted } from "../desks/period.js";
import { bankAccountForm } from "./bank-account.js";
import { bankStatementUpload } from "./bank-statement.js";
import { dateIn, periodText, today } from "./days.js";
import { paymentForm, paymentList } from "./payments.js";
import { leftOutList, wayOfSettling } from "./period.js";
import { transferList } from "./transfers.js";

/** @param {Club} club */
const deskOf = (club) => `/clubs/${club.id}/money`;

/** It offers last month's end, or today if that is closed. @param {Caller} caller @param {Club} club @param {Api.OpenPeriod} open */
function closingForm(caller, club, { since, left_out }) {
  const now = today(club.time_zone);
  const first = dateIn(Date.parse(since), club.time_zone);
  const monthEnd = shifted(`${now.slice(0, 8)}01`, -1);
  const last = h("input", {
    type: "date",
    value: monthEnd >= first ? monthEnd : now,
    min: first,
    max: now,
    required: true,
  });
  return form(
    [hint(t("close.about")), leftOutList(left_out, t("close.left.out")), field(t("period.last"), last)],
    t("close.period"),
    async () => {
      if (!(await confirmed(t("close.period"), t("close.warning", { day: day(last.value) }), t("close.yes"))))
        return;
      // Today is not over, so it is closed up to this moment.
      const body = last.value < today(club.time_zone) ? { before: shifted(last.value, 1) } : {};
      const closed = await insisting(last.value, (insist) =>
        api(caller).closePeriod(club.id, { ...body, insist }),
      );
      if (closed) go(`${deskOf(club)}/${closed.id}`);
    },
  );
}

/** @param {Caller} caller @param {Club} club */
async function statementsTab(caller, club) {
  /** @type {Statement | undefined} */
  let newest;
  /** @param {Statement[]} statements */
  function draw(statements) {
    [newest] = statements;
    const items = statements.map((each) =>
      h(
        "li",
        {},
        h(
          "div",
          {},
          link(t("statement.n", { n: each.number }), `${deskOf(club)}/${each.id}`),
          h("small", {}, periodText(each)),
        ),
      ),
    );
    return h("ul", { class: "listing" }, items);
  }
  const list = await paged(
    (after) => api(caller).listStatements(club.id, { limit: 6, after }),
    draw,
    t("statement.none"),
  );
  const open = club.status !== "left" && (await api(caller).getOpenPeriod(club.id));
  const next = club.settings.settles_with;
  return [
    newest && [
      h("h2", {}, t("statement.transfers")),
      hint(periodText(newest)),
      transferList(caller, club, newest),
    ],
    h("h2", {}, t("money.tab.statements")),
    list,
    open && [
      h("h2", {}, t("period.open")),
      wayOfSettling(open.settles_with),
      next !== open.settles_with && [h("p", { class: "warning" }, t("period.next.way")), wayOfSettling(next)],
      holds(club, "treasurer") && closingForm(caller, club, open),
    ],
  ];
}

/** @param {Api.AccountBalance[]} balances @param {Names} names */
function owingTable(balances, names) {
  const name = (/** @type {Api.AccountBalance} */ { account }) => accountName(account, names);
  const rows = balances
    .filter(({ amount }) => amount)
    .sort((a, b) => name(a).localeCompare(name(b), locale()))
    .map(({ account, amount, currency }) => [accountTag(account, names), signedMoney(amount, currency)]);
  if (!rows.length) return h("p", { class: "empty" }, t("money.even"));
  return [grid([t("account"), t("balance")], rows, "figures balances"), hint(t("balances.sign"))];
}

/** @param {Caller} caller @param {Club | null} club */
async function paymentsTab(caller, club) {
  const [source, keeper] = [api(caller), !club || holds(club, "treasurer")];
  const [balances, members, payments] = await Promise.all([
    source.allBalances({ club: club?.id ?? null }),
    club && keeper ? source.allMembers(club.id) : [],
    paymentList(caller, club, keeper),
  ]);
  const names = {
    ...Object.fromEntries(members.map(({ player, name }) => [player, name])),
    ...namesIn(balances),
  };
  const currency = club?.currency ?? balances[0]?.currency ?? "EUR";
  return [
    keeper && [
      h("h2", {}, t("payment.new")),
      club && hint(t("payment.counts")),
      paymentForm(caller, club, names, currency),
    ],
    h("h2", {}, t("money.balances")),
    owingTable(balances, names),
    h("h2", {}, t("money.tab.payments")),
    payments,
  ];
}

/** @param {Caller} caller @param {Club} club */
async function bankTab(caller, club) {
  const keeper = holds(club, "treasurer");
  const [upload, own, house] = await Promise.all([
    (keeper || holds(club, "auditor")) && bankStatementUpload(caller, club, keeper),
    caller.role === "player" && bankAccountForm(caller),
    keeper && bankAccountForm(caller, club),
  ]);
  return [
    upload && [h("h2", {}, t("bank.statement")), upload],
    own && [h("h2", {}, t("bank.own")), hint(t("bank.own.about")), own],
    house && [h("h2", {}, t("bank.house")), hint(t("bank.house.about")), house],
  ];
}

/** @type {Record<string, (caller: Caller, club: Club) => Promise<Child>>} */
const TABS = { statements: statementsTab, payments: paymentsTab, bank: bankTab };

export const clubMoneyPage = clubPage("money", async (club, caller, { query }) => {
  const { chosen, bar } = tabs(deskOf(club), query, "show", Object.keys(TABS), "money.tab");
  return [bar, await TABS[chosen](caller, club)];
});

export const serverMoneyPage = () =>
  behindDoor(t("money.server"), ["admin"], async (caller) =>
    sheet(t("money.server"), await paymentsTab(caller, null)),
  );
