// Opening a dispute from the replay: of a move, or by an arbiter in order to mend a ruling or to void.

import { mayStillDispute } from "../board/settlement.js";
import { h } from "../core/dom.js";
import { notify, openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { go } from "../core/navigation.js";
import { button, field, form, hint } from "../core/widgets.js";
import { calls } from "../desks/calls.js";
import { isArbiter } from "../desks/door.js";
import { keepDraft } from "../desks/ruling.js";
import { disputePath, place } from "./disputes.js";

/**
 * Every ruling needs a dispute. With an `outcome`, the new one opens with its ruling form filled in.
 * @param {Caller} caller @param {string} title
 * @param {{partija: string, deal: number, turn: number | null}} where @param {string} [outcome]
 */
function opener(caller, title, { partija, deal, turn }, outcome) {
  const submit = async (/** @type {FormData} */ data) => {
    const reason = String(data.get("reason"));
    const dispute = await calls(caller).openDispute(partija, { deal, turn, reason });
    if (outcome) keepDraft(dispute.id, { outcome, reason });
    else notify(t("dispute.sent"));
    go(disputePath(dispute));
  };
  const ask = () => [
    hint(place(deal, turn)),
    outcome && h("p", {}, t("ruling.next")),
    form(
      field(t("dispute.reason"), h("textarea", { name: "reason", required: true, maxlength: 2000, rows: 4 })),
      t(outcome ? "ruling.continue" : "dispute.send"),
      submit,
    ),
  ];
  return button(title, () => openDialog(title, ask), { class: outcome === "void" && "danger" });
}

/** @param {Caller | null} caller @param {View} present @param {Frame} frame @param {Dispute[]} disputes */
export function disputeButton(caller, present, { turn, move, view: { deal } }, disputes) {
  // The last frame of a partija that ended early has no move, but the ending can be disputed.
  if (!caller || !deal || !(move || present.ended) || present.status === "void") return null;
  if (!isArbiter(caller)) {
    if (present.you === null || (deal.number > present.scores.length && !present.ended)) return null;
    if (present.settlement && !mayStillDispute(present.settlement)) return hint(t("error.window_closed"));
    const waiting = disputes.filter(({ status, opened_by }) => status === "open" && opened_by === caller.id);
    if (waiting.some((dispute) => dispute.deal === deal.number)) return hint(t("error.already_open"));
  }
  return opener(caller, t(move ? "dispute.this" : "dispute.ending"), {
    partija: present.id,
    deal: deal.number,
    turn,
  });
}

/** @param {Caller | null} caller @param {View} present @param {Dispute} dispute */
export function mendButton(caller, present, dispute) {
  const mendable = dispute.ruling && !dispute.ruling.replaced_by && present.scores[dispute.deal - 1];
  if (!isArbiter(caller) || !mendable || present.status === "void") return null;
  return opener(caller, t("ruling.mend"), dispute, "adjusted");
}

/** @param {Caller | null} caller @param {View} present */
export function voidButton(caller, { id, status, deal }) {
  if (!isArbiter(caller) || !deal || status === "void") return null;
  return opener(caller, t("void.open"), { partija: id, deal: deal.number, turn: null }, "void");
}
