// One account's balances and entries, for the auditor or for its own player.

import { signedMoney } from "../board/settlement.js";
import { inClub } from "../clubs/frame.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { accountName, namesIn } from "../core/names.js";
import { player } from "../core/session.js";
import { actions, link } from "../core/widgets.js";
import { calls } from "./calls.js";
import { AUDITORS, behindDoor, deskSheet } from "./door.js";
import { entryList, exportButtons } from "./entries.js";
import { balancesHint, periodForm, periodOf } from "./period.js";

/** @param {Caller} caller @param {string} account @param {URLSearchParams} query */
async function statement(caller, account, query) {
  const period = periodOf(query, caller.club);
  const { before, time_zone } = period;
  const filter = { player: account, ...period };
  const listed = (/** @type {Api.LedgerEntry[]} */ items) => entryList(items, period, account);
  const [balances, entries] = await Promise.all([
    calls(caller).allBalances({ player: account, before, time_zone }),
    calls(caller).entries(filter, listed, t("ledger.empty")),
  ]);
  const tiles = balances.map(({ amount, currency }) =>
    h("div", {}, h("dt", {}, `${t("balance")}, ${currency}`), h("dd", {}, signedMoney(amount, currency))),
  );
  return deskSheet(
    caller,
    caller.id === account ? "account" : "auditor",
    accountName(account, { [caller.id]: caller.name, ...namesIn(balances) }),
    periodForm(`/account/${account}`, period),
    tiles.length > 0 && [h("dl", { class: "tiles" }, tiles), balancesHint(period)],
    h("h2", {}, t("entries")),
    entries,
    actions(
      exportButtons(caller, filter),
      caller.id !== account && link(t("auditor.desk"), withQuery("/auditor", period), "button"),
    ),
  );
}

/** @param {Visit} visit */
export async function accountPage({ params: [account], query }) {
  const club = query.get("club");
  const me = player()?.id === account && (await inClub(player(), club));
  if (me) return statement(me, account, query);
  return behindDoor(t("auditor.desk"), AUDITORS, (caller) => statement(caller, account, query), club);
}
