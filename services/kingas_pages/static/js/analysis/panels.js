// The analysis within a replay. Nothing is asked for until the visitor wants it, or an arbiter meets a clock's move.

import { h, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { seatTag } from "../core/names.js";
import { actions, button, hint } from "../core/widgets.js";
import { isArbiter } from "../desks/door.js";
import { offerRuling } from "../replay/disputing.js";
import { analysesOf } from "./analyses.js";
import { clockCosts, dealsWithClockMoves, scoresAsPlayed } from "./clock.js";
import { costliestMoves } from "./costliest.js";
import { optionFigures } from "./figures.js";
import { dealGraph } from "./graph.js";
import { summaryOf } from "./summary.js";

/** @typedef {{present: View, reel: import("../replay/reel.js").Reel, turn: number, seat: number | null, disputes: Dispute[]}} Showing */

/**
 * `seek` also draws the page again, and puts `isOn()` in its address.
 * @param {Caller | null} caller @param {string} partija @param {URLSearchParams} query
 * @param {(turn: number) => void} seek @param {AbortSignal} signal
 */
export function analysisPanels(caller, partija, query, seek, signal) {
  const [summary, hand, overview, clock] = ["analysis-summary", "hand-figures", "analysis", "clock-desk"].map(
    (look) => h("section", { class: `paper ${look}` }),
  );
  const analyses = analysesOf(caller, partija, () => show(showing), signal);
  let [on, everyClockDeal] = [query.has("analysis"), false];
  /** @type {Showing} */
  let showing;
  summary.tabIndex = -1;

  /** @param {boolean} wanted */
  function turnOn(wanted) {
    on = wanted;
    seek(showing.turn);
    if (!on) return;
    scrollTo(0, 0);
    summary.focus({ preventScroll: true });
  }

  /** The figures come into view, with the table above them. @param {number} turn */
  function visit(turn) {
    on = true;
    seek(turn);
    hand.scrollIntoView({ block: "end" });
  }

  const turns = { visit, address: (/** @type {number} */ turn) => `#/replay/${partija}/${turn}?analysis=1` };

  /** @param {Showing} next */
  function show(next) {
    showing = next;
    const { present, reel, turn } = next;
    const deal = reel.frames[turn].view.deal?.number ?? 1;
    const scored = present.scores.map((_, index) => index + 1);
    const clocked = isArbiter(caller) ? dealsWithClockMoves(reel.frames, present) : [];
    const disputed = next.disputes.find(({ id }) => id === query.get("dispute"))?.deal;
    analyses.want([
      ...scored.filter((each) => on && each === deal),
      ...clocked.filter((each) => everyClockDeal || each === disputed),
      ...scored.filter(() => on),
    ]);
    [hand.hidden, overview.hidden, clock.hidden] = [!on, !scored.length, !clocked.length];
    summary.hidden = !on || !scored.length;
    patch(summary, !summary.hidden && summaryOf(analyses, present, next.seat ?? present.you, turns));
    patch(hand, on && handFigures(deal));
    patch(overview, on ? dealOverview(deal) : invitation());
    patch(clock, clocked.length > 0 && clockDesk(clocked));
  }

  const invitation = () => [
    h("h2", {}, t("analysis")),
    hint(t("analysis.about")),
    actions(button(t("analysis.show"), () => turnOn(true))),
  ];

  /** @param {number} deal */
  function handFigures(deal) {
    const { present, reel, turn, seat } = showing;
    const moves = analyses.deals.get(deal);
    if (deal > present.scores.length) return hint(t("analysis.unscored"));
    if (!moves) return hint(t("analysis.working", { n: deal }));
    const analysed = moves.find((move) => move.turn === turn);
    if (!analysed) return hint(t("analysis.no.choice"));
    if (seat !== null && seat !== analysed.seat) return hint(t("analysis.other.seat"));
    return optionFigures(analysed, reel.frames[turn].view.deal?.hands?.[analysed.seat] ?? [], present.seats);
  }

  /** @param {number} deal */
  function dealOverview(deal) {
    const { present, reel, turn } = showing;
    const [moves, all] = [analyses.deals.get(deal), [...analyses.deals.values()].flat()];
    const span = {
      first: reel.deals[deal - 1],
      end: reel.deals[deal] ?? reel.frames.length - 1,
      current: turn,
    };
    const bySeat = present.seats.map((_, seat) =>
      h(
        "div",
        { class: "costliest" },
        h("h3", {}, seatTag(present.seats, seat)),
        costliestMoves(all, present, seat, turns),
      ),
    );
    return [
      h("h2", {}, t("analysis.graph")),
      moves && [
        dealGraph(moves, scoresAsPlayed(present, deal), present.seats, span),
        hint(t("analysis.graph.key")),
      ],
      analyses.deals.size > 0 && [h("h2", {}, t("analysis.by.seat")), bySeat],
      actions(button(t("analysis.hide"), () => turnOn(false))),
      hint(t("analysis.figures")),
    ];
  }

  /** @param {number[]} clocked */
  function clockDesk(clocked) {
    const { present, reel, disputes } = showing;
    /** @type {import("./clock.js").Desk} */
    const desk = {
      frames: reel.frames,
      turns,
      offer(deal, scores, reason) {
        const open = disputes.filter((dispute) => dispute.status === "open" && dispute.deal === deal);
        const dispute = open.find(({ id }) => id === query.get("dispute")) ?? open[0];
        if (caller) offerRuling(caller, dispute ?? { partija, deal, turn: null }, scores, reason);
      },
    };
    const waiting = clocked.filter((deal) => !analyses.deals.has(deal));
    const rest = () => {
      everyClockDeal = true;
      show(showing);
    };
    return [
      h("h2", {}, t("clock.costs")),
      clocked.map((deal) => {
        const moves = analyses.deals.get(deal);
        return moves && clockCosts(deal, moves, present, desk);
      }),
      waiting.length > 0 &&
        ((on ? hint(t("clock.deals", { deals: waiting.join(", ") })) : analyses.progress()) ?? [
          hint(t("clock.deals", { deals: waiting.join(", ") })),
          actions(button(t("clock.work.out"), rest)),
        ]),
      present.stake && hint(t("clock.money")),
    ];
  }

  return { summary, hand, overview, clock, show, isOn: () => on };
}
