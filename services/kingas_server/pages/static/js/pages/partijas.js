// A list of partijas, for the lobby and a player's history.

import { score } from "../board/score-sheet.js";
import { termsList } from "../board/terms.js";
import { h } from "../core/dom.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { namesAt, seatTag } from "../core/names.js";
import { actions, link } from "../core/widgets.js";

/** @param {Summary} partija */
export function partijaLinks({ id, status }) {
  if (status === "cancelled") return null;
  if (status === "open" || status === "playing") return link(t("table.go"), `/table/${id}`, "button");
  return link(t("replay"), `/replay/${id}`, "button");
}

/** @param {Summary[]} partijas @param {(partija: Summary) => Child} offer what can be done with each */
export function partijaList(partijas, offer = partijaLinks) {
  const names = namesAt(partijas.flatMap(({ seats }) => seats));
  const items = partijas.map((partija) => {
    const { seats, status, totals } = partija;
    const begun = status !== "open" && status !== "cancelled";
    const sitters = seats.map((seat, n) =>
      h("li", { class: !seat && "free" }, seatTag(seats, n, names), begun && score(totals[n])),
    );
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("p", { class: "hint" }, h("b", {}, term("status", status)), " · ", moment(partija.opened_at)),
        h("ul", { class: "sitters" }, sitters),
        termsList(partija),
      ),
      actions(offer(partija)),
    );
  });
  return h("ul", { class: "listing" }, items);
}
