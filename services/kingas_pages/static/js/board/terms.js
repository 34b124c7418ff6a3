// What a table has agreed on, to be read before sitting down.

import { h } from "../core/dom.js";
import { clockFace } from "../core/format.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { seatName } from "../core/names.js";

/** @param {Api.Terms["stake"]} stake */
export const stakeTerm = (stake) =>
  stake
    ? h("li", { class: "stake" }, t("terms.stake", { amount: money(stake.per_point, stake.currency) }))
    : h("li", {}, t("terms.free"));

/** If a seat was taken through a key that another player here holds, that in a sentence. @param {Seats} seats @param {number} seat */
export function keyWarning(seats, seat) {
  const holders = seats[seat]?.key_held_by ?? [];
  const holder = seats.findIndex((other, place) => place !== seat && holders.includes(other?.player ?? ""));
  return holder >= 0 && t("key.held", { name: seatName(seats, seat), holder: seatName(seats, holder) });
}

/** @param {Omit<Api.Terms, "shuffle"> & {shuffle?: Api.Shuffle, club?: string | null, seats?: Seats}} terms */
export function termsList({ stake, clock, rules, shuffle, club, seats = [] }) {
  const times = clock && { move: clockFace(clock.move_s * 1000), reserve: clockFace(clock.reserve_s * 1000) };
  const others = [
    times && t("terms.clock", times),
    rules.last_trick_penalty && t("terms.last"),
    rules.false_pass === "refuse" && t("terms.refuse"),
    shuffle === "arranged" && t("terms.arranged"),
  ];
  return h(
    "ul",
    { class: "terms" },
    club && h("li", {}, h("a", { href: `#/clubs/${club}` }, t("club.table"))),
    stakeTerm(stake),
    others.map((text) => text && h("li", {}, text)),
    seats
      .map((_, seat) => keyWarning(seats, seat))
      .map((text) => text && h("li", { class: "key-held" }, text)),
  );
}
