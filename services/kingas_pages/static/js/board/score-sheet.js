// The score sheet. Every number on it opens the charges that make it up.

import { cardFace } from "../cards/card.js";
import { api, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/feedback.js";
import { signed, tone } from "../core/format.js";
import { t, term } from "../core/language.js";
import { seatName, seatTag } from "../core/names.js";
import { button, grid, hint, link, panel } from "../core/widgets.js";

/** What links into the replay keep of the address. @typedef {Record<string, string | number | null>} Carried */

const DEALS = Array.from({ length: 12 }, (_, n) => n + 1);

/** @param {number} points */
export const score = (points) => h("span", { class: tone(points) }, signed(points));

/** @param {Seats} seats */
export const seatHeadings = (seats) =>
  seats.map((_, seat) => h("span", { class: "heading", title: seatName(seats, seat) }, seatTag(seats, seat)));

/** @param {Caller | null} caller @param {View} view @param {number} number @param {number} seat @param {Carried} carried */
async function showCharges(caller, { id, seats }, number, seat, carried) {
  const [deal, frames] = await Promise.all([
    api(caller).getDeal(id, number),
    api(caller).allFrames(id, { deal: number }),
  ]);
  const charges = deal.charges.filter((charge) => charge.seat === seat);
  const lines = charges.map(({ reason, points, turn }) => {
    const card = frames.find((frame) => frame.turn === turn)?.move?.move.card;
    const words = h("span", {}, term("charge", reason), h("small", {}, t("turn.n", { n: turn })));
    return h(
      "li",
      {},
      link(
        [card && cardFace(card, { small: true }), words, score(points)],
        withQuery(`/replay/${id}/${turn}`, carried),
      ),
    );
  });
  const dialog = openDialog(`${seatName(seats, seat)}: ${term("deal", number)}`, () => [
    lines.length ? h("ul", { class: "charges" }, lines) : hint(t("charges.none")),
    h("p", { class: "sum" }, t("charges.played"), score(deal.scores[seat])),
    deal.ruled_scores && h("p", { class: "sum" }, t("charges.ruled"), score(deal.ruled_scores[seat])),
    link(t("charges.deal"), withQuery(`/replay/${id}`, { deal: number, ...carried })),
  ]);
  // A link to the page already shown would change nothing, and so leave the dialog open.
  dialog.addEventListener(
    "click",
    ({ target }) => target instanceof Element && target.closest("a") && dialog.close(),
  );
}

/** @param {Caller | null} caller @param {View} view @param {number} [current] the deal to mark @param {Carried} carried */
export function scoreSheet(caller, view, current, carried = {}) {
  const played = new Map(view.ruled_deals?.map(({ deal, played }) => [deal, played]));
  const anyRuled = [...played].some(([deal, scores]) => String(scores) !== String(view.scores[deal - 1]));
  const rows = DEALS.map((number) => [
    h("span", { class: number === current && "current" }, h("small", {}, number), " ", term("deal", number)),
    ...view.seats.map((_, seat) => {
      const points = view.scores[number - 1]?.[seat];
      if (points === undefined) return null;
      const label = `${seatName(view.seats, seat)}, ${term("deal", number)}: ${signed(points)}`;
      const was = played.get(number)?.[seat] ?? points;
      const note = was !== points && t("sheet.was", { points: signed(was) });
      return button([score(points), note && "*"], () => showCharges(caller, view, number, seat, carried), {
        class: note && "ruled",
        title: note,
        "aria-label": note ? `${label}. ${note}` : label,
      });
    }),
  ]);
  const totals = [t("total"), ...view.totals.map(score)];
  return panel(
    t("sheet"),
    grid(["", ...seatHeadings(view.seats)], [...rows, totals], "scores summed"),
    anyRuled && hint(t("sheet.ruled")),
  );
}
