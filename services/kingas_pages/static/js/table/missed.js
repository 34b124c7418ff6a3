// The moves that were made for a player, each with a link to the replay.

import { spoken } from "../board/moves.js";
import { cardFace } from "../cards/card.js";
import { h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { actions, button, hint } from "../core/widgets.js";

/** @param {string} partija @param {Api.MissedMove} missed */
function replayLink(partija, { turn, move }) {
  // In this tab, the clock would run on while the player looked at the replay.
  const where = { href: `#/replay/${partija}/${turn}`, target: "_blank", title: t("turn.n", { n: turn }) };
  return h("a", where, move.card ? cardFace(move.card, { small: true }) : spoken(move));
}

/** The view forgets them at the player's next move, and the panel stays until it is closed. @param {() => void} redraw */
export function missedMoves(redraw) {
  /** @type {Map<number, Api.MissedMove>} */
  const unread = new Map();
  let readTo = -1;

  function close() {
    readTo = Math.max(...unread.keys());
    unread.clear();
    redraw();
  }

  /** @param {View} view */
  return function panel({ id, missed, you, away, status }) {
    for (const each of missed) if (each.turn > readTo) unread.set(each.turn, each);
    if (!unread.size || (status === "playing" && you !== null && away.includes(you))) return null;
    const moves = [...unread.values()];
    const deals = [...new Set(moves.map(({ deal }) => deal))].map((number) => [
      h("h3", {}, `${number}. ${term("deal", number)}`),
      h(
        "div",
        { class: "missed" },
        moves.filter(({ deal }) => deal === number).map((each) => replayLink(id, each)),
      ),
    ]);
    return h(
      "section",
      { class: "paper", "data-key": "missed" },
      h("h2", {}, t("missed")),
      deals,
      hint(t("missed.note")),
      actions(button(t("missed.seen"), close)),
    );
  };
}
