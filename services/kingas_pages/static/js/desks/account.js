// One account's balances and entries, for the auditor or for its own player, who also answers for payments here.

import { signedMoney } from "../board/settlement.js";
import { inClub } from "../clubs/frame.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { accountName, namesIn } from "../core/names.js";
import { player } from "../core/session.js";
import { actions, link } from "../core/widgets.js";
import { PERIOD_FIGURES } from "../money/figures.js";
import { owedList } from "../money/owed.js";
import { paymentList } from "../money/payments.js";
import { calls } from "./calls.js";
import { AUDITORS, behindDoor, deskSheet } from "./door.js";
import { entryList, exportButtons } from "./entries.js";
import { balancesHint, periodForm, periodOf } from "./period.js";

/** @param {Caller} caller @param {string} account @param {URLSearchParams} query */
async function statement(caller, account, query) {
  const period = periodOf(query, caller.club);
  const [filter, isOwn] = [{ player: account, ...period }, caller.id === account];
  const listed = (/** @type {Api.LedgerEntry[]} */ items) => entryList(items, period, account);
  const [totals, entries, owed, payments] = await Promise.all([
    calls(caller).allTotals(filter),
    calls(caller).entries(filter, listed, t("ledger.empty")),
    isOwn && owedList(caller, t("transfer.none.own"), account),
    isOwn && paymentList(caller, caller.club ?? null, false, account),
  ]);
  const figures = period.since || period.before ? PERIOD_FIGURES : /** @type {const} */ (["closing"]);
  const tiles = totals.map((each) =>
    figures.map((figure) => {
      const title = `${t(figures.length > 1 ? `figure.${figure}` : "balance")}, ${each.currency}`;
      return h("div", {}, h("dt", {}, title), h("dd", {}, signedMoney(each[figure], each.currency)));
    }),
  );
  return deskSheet(
    caller,
    isOwn ? "account" : "auditor",
    accountName(account, { [caller.id]: caller.name, ...namesIn(totals) }),
    tiles.length > 0 && [h("dl", { class: "tiles" }, tiles), balancesHint(period)],
    isOwn && [h("h2", {}, t("money.tab.payments")), payments, h("h2", {}, t("account.owed")), owed],
    h("h2", {}, t("entries")),
    periodForm(`/account/${account}`, period, (typed) =>
      actions(
        exportButtons(caller, () => ({ player: account, ...typed() })),
        !isOwn && link(t("auditor.desk"), withQuery("/auditor", period), "button"),
      ),
    ),
    entries,
  );
}

/** @param {Visit} visit */
export async function accountPage({ params: [account], query }) {
  const club = query.get("club");
  const me = player()?.id === account && (await inClub(player(), club));
  if (me) return statement(me, account, query);
  return behindDoor(t("auditor.desk"), AUDITORS, (caller) => statement(caller, account, query), club);
}
