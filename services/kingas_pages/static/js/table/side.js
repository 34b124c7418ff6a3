// The column beside a live table.

import { proofButtons } from "../board/proofs.js";
import { scoreSheet } from "../board/score-sheet.js";
import { termsList } from "../board/terms.js";
import { cardFace } from "../cards/card.js";
import { h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";
import { kept } from "../core/storage.js";
import { actions, field, hint, link, panel, select } from "../core/widgets.js";
import { PACES, pace } from "./pacer.js";

/** @param {View} view */
function lastTrick({ deal, seats, status }) {
  const trick = status === "playing" && deal?.last_trick;
  if (!trick) return null;
  const cards = trick.cards.map(({ seat, card }) =>
    cardFace(card, { small: true, look: seat === trick.winner && "winning" }),
  );
  return h(
    "section",
    { class: "paper last-trick", "data-key": "last" },
    h(
      "div",
      {},
      h("h2", {}, t("trick.last")),
      hint(t("trick.taken", { name: seatName(seats, trick.winner) })),
    ),
    cards,
  );
}

/** @param {Caller | null} caller @param {View} view */
export function side(caller, view) {
  const paces = Object.keys(PACES).map((name) => [name, term("pace", name)]);
  return [
    scoreSheet(caller, view, view.status === "playing" ? view.deal?.number : undefined),
    lastTrick(view),
    panel(
      t("table"),
      termsList(view),
      field(
        t("pace"),
        select(paces, pace(), (name) => kept.set("pace", name)),
      ),
      actions(link(t("replay"), `/replay/${view.id}`, "button"), proofButtons(caller, view.id)),
    ),
  ];
}
