// Moves in words.

import { cardName } from "../cards/card.js";
import { term } from "../core/language.js";
import { seatName } from "../core/names.js";

/** @param {Move} move */
const particulars = ({ card, suit, at }) => ({
  card: card ? cardName(card) : "",
  suit: suit ? term("suit", suit) : "",
  of: suit ? term("of", suit) : "",
  at: at ?? "",
});

/** What a player says at the table. @param {Move} move */
export const spoken = (move) => term("say", move.type, particulars(move));

/** What somebody of this name did. @param {string} name @param {Move} move */
export const done = (name, move) => term("did", move.type, { ...particulars(move), name });

/** What an onlooker reports. @param {Seats} seats @param {number} seat @param {Move} move */
export const reported = (seats, seat, move) => done(seatName(seats, seat), move);
