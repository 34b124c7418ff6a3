// The panels beside a replay for its disputes. The one that the address names comes first, with its ruling form.

import { fill, h, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { actions, panel } from "../core/widgets.js";
import { mayRule, rulingForm } from "../desks/ruling.js";
import { disputeText } from "./disputes.js";
import { mendButton } from "./disputing.js";

/** @param {Caller | null} caller @param {string | null} named */
export function disputePanels(caller, named) {
  const [text, slot, others] = [h("div", { class: "case" }), h("div"), h("div", { class: "column" })];
  const first = panel(t("dispute"), text, slot);
  /** @type {{basis: string, refresh: () => unknown} | null} */
  let form = null;

  /** The form is made anew only if its choices have changed, since that takes the focus from it. @param {View} view @param {Dispute} [dispute] */
  function showForm(view, dispute) {
    if (!caller || !dispute || !mayRule(caller, dispute)) return fill(slot);
    const basis = JSON.stringify([view.status === "void", view.scores[dispute.deal - 1]]);
    if (form?.basis === basis) return form.refresh();
    const { element, refresh } = rulingForm(caller, view, dispute);
    form = { basis, refresh };
    fill(slot, element);
  }

  /** @param {View} view @param {Dispute[]} disputes */
  function show(view, disputes) {
    const told = (/** @type {Dispute} */ dispute) => [
      disputeText(dispute, view.seats, caller?.club?.time_zone, caller),
      actions(mendButton(caller, view, dispute)),
    ];
    const chosen = disputes.find(({ id }) => id === named);
    first.hidden = !chosen;
    patch(text, chosen && told(chosen));
    showForm(view, chosen);
    patch(
      others,
      disputes.map((dispute) => dispute !== chosen && panel(t("dispute"), told(dispute))),
    );
  }

  return { first, others, show };
}
