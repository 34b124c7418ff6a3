// One account's balances and entries, for the auditor or for its own player.

import { signedMoney } from "../board/settlement.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { accountName } from "../core/names.js";
import { player } from "../core/session.js";
import { actions, hint, paged, sheet } from "../core/widgets.js";
import { AUDITORS, behindDoor } from "./door.js";
import { entryList, exportButtons } from "./entries.js";

/** @param {Caller} caller @param {string} account */
async function statement(caller, account) {
  const filter = { player: account };
  /** @type {[Balance[], HTMLElement]} */
  const [balances, entries] = await Promise.all([
    api(caller).all("/ledger/balances", filter),
    paged(
      api(caller),
      "/ledger/entries",
      filter,
      (/** @type {Entry[]} */ items) => entryList(items, account),
      t("ledger.empty"),
    ),
  ]);
  const tiles = balances.map(({ amount, currency }) =>
    h("div", {}, h("dt", {}, `${t("balance")}, ${currency}`), h("dd", {}, signedMoney(amount, currency))),
  );
  return sheet(
    accountName(account, { [caller.id]: caller.name, ...balances[0]?.names }),
    tiles.length > 0 && [h("dl", { class: "tiles" }, tiles), hint(t("balances.sign"))],
    h("h2", {}, t("entries")),
    entries,
    actions(exportButtons(caller, filter)),
  );
}

/** @param {Visit} visit */
export function accountPage({ params: [account] }) {
  const me = player();
  if (me?.id === account) return statement(me, account);
  return behindDoor(t("auditor.desk"), AUDITORS, (caller) => statement(caller, account));
}
