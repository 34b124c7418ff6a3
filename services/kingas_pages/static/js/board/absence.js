// Who is away, who has voted, and how a partija ended early. Live tables and replays both show this.

import { h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";

/** @param {Seats} seats @param {number[]} places */
export const namesOf = (seats, places) => ({ names: places.map((seat) => seatName(seats, seat)).join(", ") });

/** The label on a seat's plate. @param {View} view @param {number} seat */
export function absenceMark({ away, votes }, seat) {
  const word = (away.includes(seat) && "away") || (votes.includes(seat) && "voted");
  return word && h("span", { class: `absence ${word}`, "data-key": "absence" }, t(word));
}

/** Why the server voided a partija. @param {{abandoned?: View["abandoned"], seats: Seats}} view */
export const whyAbandoned = ({ abandoned, seats }) =>
  abandoned && term("abandoned", abandoned.cause, { name: seatName(seats, abandoned.seat ?? 0) });

/** @param {Pick<View, "ended" | "deal" | "scores" | "away" | "seats">} view */
export function howItEnded({ ended, deal, scores, away, seats }) {
  const sentences = [
    ended && term("ended", ended),
    ended && (scores.length ? t("ended.in", { n: deal?.number ?? 0 }) : t("ended.nothing")),
    away.length > 0 && t("away.at.end", namesOf(seats, away)),
  ].filter(Boolean);
  return sentences.length > 0 && h("p", { class: "warning" }, sentences.join(" "));
}
