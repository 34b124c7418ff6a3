// The ruling form. As it is filled in, the server previews who would gain and lose how much.

import { score } from "../board/score-sheet.js";
import { signedMoney } from "../board/settlement.js";
import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { confirmed, explain, notify } from "../core/feedback.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { choice, field, form, grid, hint } from "../core/widgets.js";

const OUTCOMES = ["dismissed", "adjusted", "void"];

/** @param {View} view @param {Ruled} ruled */
function consequences({ seats, settlement, stake }, ruled) {
  if (!settlement) return hint(t("preview.unsettled"));
  const rows = seats.map((_, seat) => [
    h("bdi", { class: "who" }, seatName(seats, seat)),
    ruled.settlement ? score(ruled.settlement.totals[seat]) : "–",
    score((ruled.settlement?.results[seat] ?? 0) - settlement.results[seat]),
    ...(stake ? [signedMoney(ruled.amount_changes[seat], stake.currency)] : []),
  ]);
  return grid(
    ["", t("preview.total"), t("preview.result"), ...(stake ? [t("preview.money")] : [])],
    rows,
    "figures",
  );
}

/** @param {Caller} caller @param {View} view @param {Dispute} dispute */
export function rulingForm(caller, view, dispute) {
  const path = `/disputes/${encodeURIComponent(dispute.id)}/ruling`;
  const current = view.scores[dispute.deal - 1];
  const inputs = view.seats.map((_, seat) =>
    h("input", { type: "number", min: -100, max: 100, required: true, value: current?.[seat] ?? 0 }),
  );
  const scores = h(
    "fieldset",
    { class: "inline", disabled: true, "aria-label": t("outcome.adjusted") },
    inputs.map((input, seat) => field(h("bdi", { class: "who" }, seatName(view.seats, seat)), input)),
  );
  const preview = h("div", { class: "preview", role: "status" });
  const outcome = () => String(new FormData(element).get("outcome"));
  /** @param {string} reason */
  const ruling = (reason) => ({
    outcome: outcome(),
    reason,
    ...(outcome() === "adjusted" && { scores: inputs.map((input) => input.valueAsNumber) }),
  });
  let asked = 0;

  async function refresh() {
    const mine = ++asked;
    scores.disabled = outcome() !== "adjusted";
    if (!scores.disabled && !inputs.every((input) => input.validity.valid))
      return fill(preview, hint(t("preview.incomplete")));
    const answer = await api(caller)
      .post(`${path}?preview=true`, ruling("preview"))
      .then(
        (/** @type {Ruled} */ ruled) => consequences(view, ruled),
        (error) => hint(explain(error)),
      );
    if (mine === asked) fill(preview, h("h3", {}, t("preview")), answer);
  }

  /** @param {FormData} data */
  async function submit(data) {
    if (outcome() === "void" && !(await confirmed(t("outcome.void"), t("void.warning"), t("void.yes"))))
      return;
    await api(caller).post(path, ruling(String(data.get("reason"))));
    notify(t("ruling.made"));
    reload();
  }

  scores.addEventListener("input", refresh);
  const [dismiss, adjust, annul] = OUTCOMES.map((value) =>
    choice(term("outcome", value), {
      type: "radio",
      name: "outcome",
      value,
      required: true,
      onchange: refresh,
    }),
  );
  const reason = field(
    t("ruling.reason"),
    h("textarea", { name: "reason", required: true, maxlength: 2000, rows: 2 }),
  );
  const choices = view.status === "void" ? dismiss : [dismiss, current && [adjust, scores], annul];
  /** @type {HTMLFormElement} */
  const element = form([choices, preview, reason], t("ruling.make"), submit);
  return element;
}
