// What was done at one turn: by whom, how quickly, and what else was allowed.

import { whyAbandoned } from "../board/absence.js";
import { reported, spoken } from "../board/moves.js";
import { verdict } from "../board/settlement.js";
import { cardFace, sorted } from "../cards/card.js";
import { h } from "../core/dom.js";
import { duration } from "../core/format.js";
import { t, term } from "../core/language.js";
import { hint } from "../core/widgets.js";

/** @param {Api.Frame} frame @param {View} present the partija as it stands now */
export function caption({ move, view, events }, present) {
  if (!move) {
    const ending = present.status === "playing" ? t("replay.so.far") : verdict(present);
    const ruled = present.status !== "void" && String(view.totals) !== String(present.totals);
    return [ending, ruled && h("small", {}, t("replay.ruled"))];
  }
  const falsePass = events.some(({ type, data }) => type === "passed" && data.false_pass);
  return reported(view.seats, move.seat, move.move) + (falsePass ? ` ${t("replay.false.pass")}` : "");
}

/** @param {Move[]} moves @param {Move | undefined} made */
function allowed(moves, made) {
  if (!moves.length) return t("legal.unseen");
  const cuts = moves.flatMap(({ at }) => at ?? []);
  if (cuts.length) return t("legal.cuts", { from: Math.min(...cuts), to: Math.max(...cuts) });
  const cards = sorted(moves.flatMap(({ card }) => card ?? []));
  if (cards.length)
    return cards.map((card) => cardFace(card, { small: true, look: card === made?.card && "winning" }));
  return moves.length === 1
    ? spoken(moves[0])
    : [...new Set(moves.map(({ type }) => term("ask", type)))].join(" · ");
}

/** @param {Api.Frame} frame @param {number | null} takenMs */
export function moveFacts({ move, view }, takenMs) {
  if (!move) return hint(view.ended ? term("ended", view.ended) : (whyAbandoned(view) ?? t("replay.end")));
  const fact = (/** @type {string} */ name, /** @type {Child} */ value) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h(
    "dl",
    { class: "facts" },
    fact(t("moved.by"), move.away ? t("away.moved", { by: term("by", move.by) }) : term("by", move.by)),
    view.stake && move.by === "player" && fact(t("signed.by"), term("signed.by", move.signer ?? "nobody")),
    fact(t("moved.in"), takenMs === null ? "–" : duration(takenMs)),
    fact(t("legal"), allowed(view.legal_moves, move.move)),
  );
}
