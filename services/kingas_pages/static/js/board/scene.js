// What the felt shows, and how an event changes it. This only moves cards about as the events say:
// the server has decided every outcome, and its next view replaces whatever was worked out here.

import { RANKS } from "../cards/suits.js";

/**
 * @typedef {object} Scene
 * @property {View} view
 * @property {string} [fresh] the card just laid
 * @property {number} [winner] who takes the trick that is still on the table
 * @property {{seat: number, move: Move, falsePass?: boolean}} [said] a move that leaves no card behind
 * @property {boolean} [turning] whether the turned cards are on show
 * @property {number[]} [scored] the scores of the deal that has just ended
 */

/** @param {number[]} counts @param {number} seat @param {number} more */
const added = (counts, seat, more) => counts.map((count, n) => (n === seat ? count + more : count));

/** @param {Deal} deal @param {Api.LaidCard} laid @param {number | undefined} total @returns {Partial<Deal>} */
function placed(deal, laid, total) {
  if (deal.game === "count") {
    return { count: { total: total ?? deal.count?.total ?? 0, cards: [...(deal.count?.cards ?? []), laid] } };
  }
  if (deal.game !== "rows") return { trick: [...deal.trick, laid] };
  const [rank, suit] = laid.card;
  const row = deal.rows?.[suit];
  const ends = RANKS.filter((each) => [rank, row?.low, row?.high].includes(each));
  return { rows: { ...deal.rows, [suit]: { low: ends[0], high: ends[ends.length - 1] } } };
}

/** @param {Api.DealStartedData} data @returns {Deal} */
function undealt({ deal, game, dealer }) {
  const none = [0, 0, 0, 0];
  const empty = { hands: null, request: null, trump: null, last_trick: null, count: null, rows: null };
  const counts = { cards_left: none, tricks_won: none, taken: none };
  return { number: deal, game, dealer, phase: "cut", hand: [], turned: [], trick: [], ...empty, ...counts };
}

/** @param {Scene} scene @param {Envelope} event @returns {Scene} */
export function after(scene, event) {
  const { type, data } = event;
  const view = { ...scene.view, seq: event.seq };
  const next = (/** @type {Partial<Deal>} */ change, base = view.deal) => ({
    ...view,
    to_move: null,
    deadline: null,
    legal_moves: [],
    deal: base && { ...base, ...change },
  });
  if (type === "deal_started") return { view: next({}, undealt(data)) };
  if (!view.deal) return { ...scene, view };
  const deal = scene.winner === undefined ? view.deal : { ...view.deal, trick: [] };
  switch (type) {
    case "pack_cut":
      return { view: next({}), said: { seat: data.seat, move: { type: "cut", at: data.at } } };
    case "cards_dealt": {
      const hand = [...(deal.hand ?? []), ...(event.private?.cards ?? [])];
      const cards_left = deal.cards_left.map((count, seat) => count + data.counts[seat]);
      return { view: next({ hand, cards_left, phase: cards_left.includes(0) ? "trump" : "play" }) };
    }
    case "trump_requested":
      return { view: next({ request: data.request }), turning: true };
    case "trump_fixed":
      return { view: next({ trump: data.trump, turned: data.turned }), turning: true };
    case "card_played": {
      const hand = deal.hand?.filter((card) => card !== data.card) ?? null;
      const table = placed(deal, { seat: data.seat, card: data.card }, data.count ?? undefined);
      return {
        view: next({ ...table, hand, cards_left: added(deal.cards_left, data.seat, -1) }),
        fresh: data.card,
      };
    }
    case "passed":
      return {
        view: next({}),
        said: { seat: data.seat, move: { type: "pass" }, falsePass: data.false_pass },
      };
    case "trick_taken": {
      const last_trick = { cards: data.cards, winner: data.seat };
      const change = {
        last_trick,
        tricks_won: added(deal.tricks_won, data.seat, 1),
      };
      return { view: next(change), fresh: scene.fresh, winner: data.seat };
    }
    case "deal_scored": {
      const totals = view.totals.map((total, seat) => total + data.scores[seat]);
      return {
        ...scene,
        view: { ...next({}), scores: [...view.scores, data.scores], totals },
        scored: data.scores,
      };
    }
    default:
      return { ...scene, view };
  }
}
