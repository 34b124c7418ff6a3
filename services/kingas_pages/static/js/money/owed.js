// Who should pay whom today. In the server's own book, the payee records the payment here.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName, accountTag, namesIn } from "../core/names.js";
import { actions, button, paged } from "../core/widgets.js";
import { partList } from "./parts.js";
import { askIfReceived } from "./payments.js";

/** @param {Caller} caller @param {string} empty @param {string} [account] the only one whose transfers are shown */
export function owedList(caller, empty, account) {
  const [source, club] = [api(caller), caller.club ?? null];
  /** @param {Api.SuggestedTransfer} transfer @param {Names} names */
  function item({ from, to, amount, currency }, names) {
    const about = `${accountName(from, names)} ${t("pays")} ${accountName(to, names)}: ${money(amount, currency)}`;
    const explain = async () => {
      const { parts } = await source.explainTransfer(from, to, currency, { club: club?.id });
      openDialog(t("transfer.why"), () => [h("p", {}, about), partList(parts, currency, club)]);
    };
    const receive = () =>
      askIfReceived(about, amount, currency, undefined, (paid) =>
        source.recordPayment({ from, to, currency, ...paid }),
      );
    const parties = h("span", {}, accountTag(from, names), ` ${t("pays")} `, accountTag(to, names));
    return h(
      "li",
      {},
      h("div", {}, h("p", { class: "sum" }, parties, h("b", {}, money(amount, currency)))),
      actions(
        button(t("transfer.why"), explain),
        !club && to === caller.id && button(t("transfer.mark"), receive),
      ),
    );
  }
  /** @param {Api.SuggestedTransfer[]} transfers */
  function draw(transfers) {
    const names = namesIn(transfers);
    const shown = transfers.filter(({ from, to }) => !account || [from, to].includes(account));
    if (!shown.length) return h("p", { class: "empty" }, empty);
    return h(
      "ul",
      { class: "listing transfers" },
      shown.map((each) => item(each, names)),
    );
  }
  return paged((after) => source.listTransfers({ club: club?.id, after }), draw, empty);
}
