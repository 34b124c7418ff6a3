// A list of partijas, for the lobby, a player's history and the desks.

import { score } from "../board/score-sheet.js";
import { signedMoney } from "../board/settlement.js";
import { termsList } from "../board/terms.js";
import { h } from "../core/dom.js";
import { capital, moment, shortId } from "../core/format.js";
import { t, term } from "../core/language.js";
import { namesAt, seatTag } from "../core/names.js";
import { actions, link } from "../core/widgets.js";

/** @param {string} id */
export const partijaTitle = (id) => capital(t("partija.n", { id: shortId(id) }));

/** @param {Api.PartijaSummary} partija */
export function partijaLinks({ id, status, stake, rulings, open_disputes }) {
  if (status === "cancelled") return null;
  const [table, replay] = [
    link(t("table.go"), `/table/${id}`, "button"),
    link(t("replay"), `/replay/${id}`, "button"),
  ];
  if (status === "open") return table;
  if (status === "playing") return [table, replay];
  const accountable = stake !== null || rulings + open_disputes > 0;
  return [replay, accountable && link(t("settlement"), `/settlement/${id}`, "button")];
}

/** @param {Api.PartijaSummary[]} partijas @param {(partija: Api.PartijaSummary) => Child} offer what can be done with each @param {string} [zone] */
export function partijaList(partijas, offer = partijaLinks, zone) {
  const names = namesAt(partijas.flatMap(({ seats }) => seats));
  const items = partijas.map((partija) => {
    const { seats, status, totals, stake, amounts, rulings, open_disputes } = partija;
    const begun = status !== "open" && status !== "cancelled";
    const sitters = seats.map((seat, n) =>
      h(
        "li",
        { class: !seat && "free" },
        seatTag(seats, n, names),
        begun && score(totals[n]),
        stake && amounts && h("b", {}, signedMoney(amounts[n], stake.currency)),
      ),
    );
    const flags = [
      open_disputes > 0 && t("flag.disputes", { n: open_disputes }),
      rulings > 0 && t("flag.rulings", { n: rulings }),
    ].map((text) => text && h("span", { class: "flag" }, text));
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h(
          "p",
          { class: "hint" },
          h("b", {}, term("status", status)),
          " · ",
          moment(partija.opened_at, zone),
          " · ",
          shortId(partija.id),
        ),
        h("ul", { class: "sitters" }, sitters),
        termsList(partija),
        actions(flags),
      ),
      actions(offer(partija)),
    );
  });
  return h("ul", { class: "listing" }, items);
}
