// One card on the page.

import { classes, svg } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { RANKS, SUITS } from "./suits.js";

/** "King of hearts", „čirvų karalius“. @param {string} card */
export const cardName = (card) => t("card", { rank: term("rank", card[0]), suit: term("of", card[1]) });

/** @param {string} card @param {{small?: boolean, look?: string | false}} options */
export function cardFace(card, { small = false, look = false } = {}) {
  return svg(
    "svg",
    {
      class: classes("card", look),
      viewBox: "0 0 200 280",
      role: "img",
      "aria-label": cardName(card),
      "data-key": card,
    },
    svg("use", { href: `#${small ? "small" : "card"}-${card}` }),
  );
}

export function cardBack() {
  const attributes = { class: "card", viewBox: "0 0 200 280", "aria-hidden": "true" };
  return svg("svg", attributes, svg("use", { href: "#card-back" }));
}

/** As one holds them: by suit, high to low. @param {string[]} cards */
export function sorted(cards) {
  const place = (/** @type {string} */ card) => SUITS.indexOf(card[1]) * 8 - RANKS.indexOf(card[0]);
  return [...cards].sort((a, b) => place(a) - place(b));
}
