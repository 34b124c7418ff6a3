// A place at the table: who sits there, how they stand, and their cards.

import { cardBack, cardFace, cardName, sorted } from "../cards/card.js";
import { serverNow } from "../core/api.js";
import { classes, h } from "../core/dom.js";
import { clockFace, signed } from "../core/format.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";
import { absenceMark } from "./absence.js";
import { spoken } from "./moves.js";
import { keyWarning } from "./terms.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./felt.js").Viewpoint} Viewpoint */

/** @param {View} view @param {number} seat */
function clock(view, seat) {
  const reserve = view.seats[seat]?.reserve_ms;
  if (!view.clock || typeof reserve !== "number" || view.status !== "playing") return null;
  if (view.to_move !== seat || !view.deadline) {
    return h("span", { class: "clock", title: t("clock.reserve") }, clockFace(reserve));
  }
  const left = Math.min(Date.parse(view.deadline) - serverNow(), reserve + view.clock.move_s * 1000);
  const inReserve = left <= reserve;
  return h(
    "span",
    { class: classes("clock running", (inReserve || left < 5000) && "late"), role: "timer" },
    inReserve ? clockFace(left) : [clockFace(left - reserve), h("small", {}, ` + ${clockFace(reserve)}`)],
  );
}

/** @param {Scene} scene @param {number} seat @param {Viewpoint} viewpoint */
function plate({ view, said, scored, winner }, seat, { play }) {
  const { deal } = view;
  const held = keyWarning(view.seats, seat);
  const counted = deal?.phase !== "cut" && deal && term("taken", deal.game, { n: deal.taken[seat] }, "");
  return h(
    "div",
    { class: classes("plate", (view.to_move ?? winner) === seat && "to-move") },
    h("bdi", { class: "name" }, seatName(view.seats, seat)),
    h("span", { class: "total", title: t("total") }, signed(view.totals[seat])),
    h("span", { class: "tally" }, counted),
    play && clock(view, seat),
    absenceMark(view, seat) || (held && h("span", { class: "absence away", title: held }, t("key.mark"))),
    deal?.dealer === seat &&
      h("span", { class: "dealer", role: "img", "aria-label": t("dealer"), title: t("dealer") }, "D"),
    said?.seat === seat && !scored && h("span", { class: "bubble", "data-key": "said" }, spoken(said.move)),
    scored && h("span", { class: "bubble score", "data-key": "scored" }, signed(scored[seat])),
  );
}

/** @param {Scene} scene @param {number} seat @param {Viewpoint} viewpoint */
function hand({ view, fresh }, seat, { bottom, play }) {
  const { deal } = view;
  const near = seat === bottom;
  const cards = deal?.hands?.[seat] ?? (seat === view.you ? deal?.hand : null);
  const label = { role: "group", "aria-label": t("hand.of", { name: seatName(view.seats, seat) }) };
  if (!cards)
    return h(
      "div",
      { class: "hand backs" },
      Array.from({ length: deal?.cards_left[seat] ?? 0 }, () => h("span", { class: "held" }, cardBack())),
    );
  const choosing = view.to_move === seat && deal?.phase === "play" && view.legal_moves.length > 0;
  const faces = sorted(cards).map((card) => {
    const move = view.legal_moves.find((legal) => legal.card === card);
    const look = classes("held", choosing && (move ? "legal" : "illegal"), card === fresh && "chosen");
    const face = cardFace(card, { small: !near });
    if (!play) return h("span", { class: look, "data-key": card }, face);
    const press = { disabled: !move, onclick: () => move && play(move), "aria-label": cardName(card) };
    return h("button", { type: "button", class: look, "data-key": card, ...press }, face);
  });
  return h("div", { class: "hand", ...label }, faces);
}

/** @param {Scene} scene @param {number} seat @param {Viewpoint} viewpoint @param {string} side */
export function seatAt(scene, seat, viewpoint, side) {
  const parts = [plate(scene, seat, viewpoint), hand(scene, seat, viewpoint)];
  return h("div", { class: `seat ${side}`, "data-key": side }, parts);
}
