// The settlement table, and who pays whom.

import { serverNow } from "../core/api.js";
import { h } from "../core/dom.js";
import { moment, tone } from "../core/format.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { seatName, seatTag } from "../core/names.js";
import { player } from "../core/session.js";
import { grid, hint, link, panel } from "../core/widgets.js";
import { howItEnded, whyAbandoned } from "./absence.js";
import { score, seatHeadings } from "./score-sheet.js";

/** @param {number} amount @param {string} currency */
export const signedMoney = (amount, currency) =>
  h("span", { class: tone(amount) }, money(amount, currency, { sign: true }));

/**
 * The books keep debts between pairs. Whoever paid the settlement's netted `transfers` could still owe somebody else.
 * @param {Seats} seats @param {number[]} amounts @param {string} currency
 */
function debts(seats, amounts, currency) {
  const own = seats.findIndex((seat) => seat?.player && seat.player === player()?.id);
  const items = seats.flatMap((_, from) =>
    seats.map((_, to) => {
      const amount = (amounts[to] - amounts[from]) / seats.length;
      if (amount <= 0 || ![-1, from, to].includes(own)) return null;
      const parties = h("span", {}, seatTag(seats, from), ` ${t("pays")} `, seatTag(seats, to));
      return h("li", { class: "sum" }, parties, h("b", {}, money(amount, currency)));
    }),
  );
  return [
    h("ul", { class: "plain" }, items),
    own >= 0 && h("p", {}, t("settlement.account"), " ", link(t("account.mine"), `/account/${player()?.id}`)),
  ];
}

/** Whether the players' window is open. An arbiter has none. @param {Api.Settlement} settlement */
export const mayStillDispute = (settlement) => serverNow() <= Date.parse(settlement.contestable_until);

/** @param {Parameters<typeof howItEnded>[0] & Pick<View | Sheet, "settlement" | "status" | "club">} view @param {string} [zone] */
export function settlementPanel(view, zone) {
  const { settlement, seats, status } = view;
  if (status === "void")
    return panel(t("settlement"), h("p", {}, whyAbandoned(view), " ", t("settlement.void")));
  if (!settlement) return null;
  if (!view.scores.length) return panel(t("settlement"), howItEnded(view));
  const { totals, differences, results, amounts, currency, revision } = settlement;
  const name = (/** @type {number} */ seat) => seatName(seats, seat);
  const against = seats.map((_, other) => [
    h("span", { class: "who" }, t("settlement.against", { name: name(other) })),
    ...differences.map((row, seat) => (seat === other ? "·" : score(row[other]))),
  ]);
  const rows = [[t("total"), ...totals.map(score)], ...against, [t("result"), ...results.map(score)]];
  if (currency) rows.push([t("money"), ...amounts.map((amount) => signedMoney(amount, currency))]);
  return panel(
    t("settlement"),
    h(
      "div",
      { class: "wide", tabindex: 0 },
      grid(["", ...seatHeadings(seats)], rows, "scores settled summed"),
    ),
    currency && (view.club ? h("p", {}, t("settlement.club")) : debts(seats, amounts, currency)),
    howItEnded(view),
    hint(
      revision > 1 && `${t("settlement.revision", { n: revision })} `,
      settlement.open_disputes > 0 && `${t("settlement.disputes", { n: settlement.open_disputes })} `,
      t(mayStillDispute(settlement) ? "settlement.until" : "settlement.closed", {
        time: moment(settlement.contestable_until, zone),
      }),
    ),
  );
}

/** @param {View} view */
export function verdict({ settlement, seats, scores }) {
  if (!settlement) return t("settlement.void");
  if (!scores.length) return t("ended.unscored");
  const names = settlement.winners.map((seat) => seatName(seats, seat)).join(", ");
  return t(settlement.winners.length > 1 ? "won.shared" : "won", { name: names });
}
