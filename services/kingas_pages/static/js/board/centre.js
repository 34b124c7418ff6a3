// The middle of the table, for each kind of deal.

import { cardBack, cardFace } from "../cards/card.js";
import { rankSign } from "../cards/pack.js";
import { RANKS, SUITS, suitSign } from "../cards/suits.js";
import { classes, h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { spoken } from "./moves.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {(seat: number) => string} SideOf */

// Printed on the felt as a reminder. The server does the charging.
const MARKS = [
  [25, "−1"],
  [50, "−3"],
  [75, "−5"],
  [100, "−7"],
];

/** @param {Deal} deal @param {Scene} scene @param {SideOf} sideOf */
function trick(deal, { winner, fresh }, sideOf) {
  const cards = deal.trick.map(({ seat, card }) =>
    cardFace(card, {
      look: classes(`from-${sideOf(seat)}`, seat === winner && "winning", card === fresh && "fresh"),
    }),
  );
  return h("div", { class: "trick", role: "group", "aria-label": t("trick"), "data-key": "trick" }, cards);
}

/** @param {Deal} deal @param {Scene} scene @param {SideOf} sideOf */
function count(deal, { fresh }, sideOf) {
  const { total, cards } = deal.count ?? { total: 0, cards: [] };
  const pile = cards
    .slice(-6)
    .map(({ seat, card }) =>
      cardFace(card, { look: classes(`from-${sideOf(seat)}`, card === fresh && "fresh") }),
    );
  const marks = MARKS.map(([mark, cost]) =>
    h("li", { class: total >= Number(mark) && "passed" }, h("b", {}, mark), " ", cost),
  );
  return h(
    "div",
    { class: "count", "data-key": "count" },
    h("div", { class: "pile" }, pile),
    h("p", { class: "running-total" }, h("span", { class: "unseen" }, t("count"), " "), h("b", {}, total)),
    h(
      "div",
      { class: "track" },
      h("progress", { max: 100, value: total, "aria-label": t("count") }),
      h("ol", {}, marks),
    ),
  );
}

/** @param {Deal} deal @param {Scene} scene */
function rows(deal, { fresh }) {
  const lines = SUITS.map((suit) => {
    const row = deal.rows?.[suit];
    const laid = row ? RANKS.slice(RANKS.indexOf(row.low), RANKS.indexOf(row.high) + 1) : [];
    const places = RANKS.map((rank) =>
      laid.includes(rank)
        ? cardFace(rank + suit, { small: true, look: rank + suit === fresh && "fresh" })
        : h(
            "span",
            { class: "gap", "aria-hidden": "true", "data-key": rank },
            rankSign(rank),
            rank === "J" && suitSign(suit),
          ),
    );
    return h("div", { class: "row", role: "group", "aria-label": term("suit", suit) }, places);
  });
  return h("div", { class: "rows", "data-key": "rows" }, lines);
}

/** @param {string} suit */
export const trumpBadge = (suit) =>
  h("span", { class: "trump" }, suitSign(suit), t("trump.is", { suit: term("suit", suit) }));

/** @param {Deal} deal */
function turning(deal) {
  return h(
    "div",
    { class: "turning", "data-key": "turning" },
    deal.request && h("p", {}, spoken(deal.request)),
    h(
      "div",
      { class: "turned" },
      deal.turned.map((card) => cardFace(card, { look: "flipped" })),
      !deal.trump && cardBack(),
    ),
    deal.trump && trumpBadge(deal.trump),
  );
}

/** The pack spread out, parted after `at` cards. @param {number} [at] @param {(at: number) => void} [choose] */
export function spreadPack(at, choose) {
  const cards = Array.from({ length: 32 }, (_, n) =>
    h("span", { class: at !== undefined && n < at && "lifted", onclick: () => choose?.(n + 1) }, cardBack()),
  );
  return h("div", { class: "spread", "data-key": "spread" }, cards);
}

/** @param {Scene} scene @param {SideOf} sideOf */
export function centre(scene, sideOf) {
  const { deal } = scene.view;
  if (!deal) return null;
  if (scene.turning || deal.phase === "trump") return turning(deal);
  if (deal.phase === "cut") return spreadPack(scene.said?.move.at);
  if (deal.game === "count") return count(deal, scene, sideOf);
  if (deal.game === "rows") return rows(deal, scene);
  return trick(deal, scene, sideOf);
}
