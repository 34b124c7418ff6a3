// Opening a dispute from the replay: of a move, or by an arbiter in order to mend a ruling or to void.

import { mayStillDispute } from "../board/settlement.js";
import { h } from "../core/dom.js";
import { notify, openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { go } from "../core/navigation.js";
import { button, field, form, hint } from "../core/widgets.js";
import { calls } from "../desks/calls.js";
import { isArbiter } from "../desks/door.js";
import { draftOf, keepDraft } from "../desks/ruling.js";
import { disputePath, place } from "./disputes.js";

/**
 * Every ruling needs a dispute. With an `outcome`, the new one opens with its ruling form filled in.
 * @param {Caller} caller @param {string} title
 * @param {{partija: string, deal: number, turn: number | null}} where @param {string} [outcome]
 * @param {{scores?: string[], reason?: string}} [draft]
 */
function askForReason(caller, title, { partija, deal, turn }, outcome, draft = {}) {
  const submit = async (/** @type {FormData} */ data) => {
    const reason = String(data.get("reason"));
    const dispute = await calls(caller).openDispute(partija, { deal, turn, reason });
    if (outcome) keepDraft(dispute.id, { ...draft, outcome, reason });
    else notify(t("dispute.sent"));
    go(disputePath(dispute));
  };
  const ask = () => [
    hint(place(deal, turn)),
    outcome && h("p", {}, t("ruling.next")),
    form(
      field(
        t("dispute.reason"),
        h("textarea", { name: "reason", required: true, maxlength: 2000, rows: 4 }, draft.reason),
      ),
      t(outcome ? "ruling.continue" : "dispute.send"),
      submit,
    ),
  ];
  openDialog(title, ask);
}

/** @type {(...asked: Parameters<typeof askForReason>) => HTMLElement} */
const opener = (caller, title, where, outcome) =>
  button(title, () => askForReason(caller, title, where, outcome), { class: outcome === "void" && "danger" });

/**
 * Fills in the ruling form of an open dispute, or of a new one.
 * @param {Caller} caller @param {Dispute | {partija: string, deal: number, turn: null}} where
 * @param {number[]} scores @param {string} reason
 */
export function offerRuling(caller, where, scores, reason) {
  const draft = { scores: scores.map(String), reason, offered: true };
  if (!("id" in where)) return askForReason(caller, t("clock.offer"), where, "adjusted", draft);
  keepDraft(where.id, { ...draft, outcome: "adjusted", reason: draftOf(where.id).reason || reason });
  go(disputePath(where));
}

/** @param {Caller | null} caller @param {View} present @param {Api.Frame} frame @param {Dispute[]} disputes */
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
