// The ruling form. As it is filled in, the server previews who would gain and lose how much.

import { score } from "../board/score-sheet.js";
import { signedMoney } from "../board/settlement.js";
import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { confirmed, explain, notify } from "../core/feedback.js";
import { t, term } from "../core/language.js";
import { seatName, seatTag } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { keptInTab } from "../core/storage.js";
import { choice, field, form, grid, hint } from "../core/widgets.js";
import { calls } from "./calls.js";
import { isArbiter } from "./door.js";

/** What has been typed. `scores` are kept only once edited, so that until then they follow the sheet. */
/** `basis` is the deal's scores as they stood when it was typed. */
/** @typedef {{outcome?: string, reason?: string, scores?: string[], basis?: string, offered?: boolean}} Draft */

const OUTCOMES = ["dismissed", "adjusted", "void"];

/** A draft outlives the page, so that the arbiter can look at other cards meanwhile. @param {string} dispute @param {Draft | null} draft */
export const keepDraft = (dispute, draft) => keptInTab.set(`ruling.${dispute}`, draft);

/** @param {string} dispute @returns {Draft} */
export const draftOf = (dispute) => keptInTab.get(`ruling.${dispute}`) ?? {};

/** One of a club's arbiters who was appointed after the partija began needs its players' word. @param {Caller | null} caller @param {Dispute} dispute */
export const mayRule = (caller, { status, arbiters }) =>
  status === "open" &&
  isArbiter(caller) &&
  arbiters.every(({ player, may_rule }) => may_rule || player !== caller.id);

/** @param {Pick<View, "seats" | "settlement" | "stake">} view as it stands now @param {Api.RulingAnswer} ruled */
function consequences({ seats, settlement, stake }, ruled) {
  const who = (/** @type {number} */ seat) => h("span", { class: "who" }, seatTag(seats, seat));
  const change = (/** @type {number} */ seat) =>
    stake ? [signedMoney(ruled.amount_changes[seat], stake.currency)] : [];
  if (!settlement) {
    if (!ruled.amount_changes.some(Boolean)) return hint(t("preview.unsettled"));
    const rows = seats.map((_, seat) => [who(seat), ...change(seat)]);
    return [grid(["", t("preview.money")], rows, "figures"), hint(t("preview.later"))];
  }
  const rows = seats.map((_, seat) => [
    who(seat),
    ruled.settlement ? score(ruled.settlement.totals[seat]) : "–",
    score((ruled.settlement?.results[seat] ?? 0) - settlement.results[seat]),
    ...change(seat),
  ]);
  return grid(
    ["", t("preview.total"), t("preview.result"), ...(stake ? [t("preview.money")] : [])],
    rows,
    "figures",
  );
}

/** @param {Caller} caller @param {Pick<View, "id" | "seats" | "scores"> & {status: string}} view @param {Dispute} dispute */
export function rulingForm(caller, view, dispute) {
  const desk = calls(caller);
  const draft = draftOf(dispute.id);
  const current = view.scores[dispute.deal - 1];
  // Figures that were typed over older scores would undo whatever ruling has come since.
  const isOvertaken = draft.basis !== undefined && draft.basis !== String(current);
  if (isOvertaken) draft.scores = undefined;
  draft.basis = String(current);
  if (draft.outcome) keepDraft(dispute.id, draft);
  const inputs = view.seats.map((_, seat) => {
    const value = draft.scores?.[seat] ?? current?.[seat] ?? 0;
    return h("input", { type: "number", min: -100, max: 100, required: true, value });
  });
  const scores = h(
    "fieldset",
    { class: "inline", disabled: true, "aria-label": t("outcome.adjusted") },
    inputs.map((input, seat) => field(h("bdi", { class: "who" }, seatName(view.seats, seat)), input)),
  );
  const grounds = h("textarea", { required: true, maxlength: 2000, rows: 2 }, draft.reason);
  const preview = h("div", { class: "preview", role: "status" });
  const outcome = () => String(new FormData(element).get("outcome") ?? "");
  /** @param {string} reason */
  const ruling = (reason) => ({
    outcome: /** @type {Api.RulingOutcome} */ (outcome()),
    reason,
    previous_scores: current ?? null,
    ...(outcome() === "adjusted" && { scores: inputs.map((input) => input.valueAsNumber) }),
  });
  let asked = 0;

  async function refresh() {
    const mine = ++asked;
    scores.disabled = outcome() !== "adjusted";
    if (!outcome()) return;
    if (!scores.disabled && !inputs.every((input) => input.validity.valid))
      return fill(preview, hint(t("preview.incomplete")));
    // The view is asked for again, since another arbiter may have ruled after this page was drawn.
    const answer = await Promise.all([
      (dispute.paper ? desk.sheet : desk.view)(view.id),
      desk.preview(dispute.id, ruling("preview")),
    ]).then(
      ([now, ruled]) => consequences(now, ruled),
      (error) => hint(explain(error)),
    );
    if (mine === asked) fill(preview, h("h3", {}, t("preview")), answer);
    // The arbiter asked for this preview, and on a phone it is below the cards.
    if (draft.offered && preview.isConnected) {
      draft.offered = false;
      keepDraft(dispute.id, draft);
      preview.scrollIntoView({ block: "center" });
    }
  }

  async function submit() {
    if (outcome() === "void" && !(await confirmed(t("outcome.void"), t("void.warning"), t("void.yes"))))
      return;
    try {
      await desk.rule(dispute.id, ruling(grounds.value));
    } catch (error) {
      if (error instanceof Problem && error.code === "scores_changed") return reload();
      throw error;
    }
    keepDraft(dispute.id, null);
    notify(t("ruling.made"));
    reload();
  }

  const [dismiss, adjust, annul] = OUTCOMES.map((value) =>
    choice(term("outcome", value), {
      type: "radio",
      name: "outcome",
      value,
      checked: value === draft.outcome,
      required: true,
      onchange: refresh,
    }),
  );
  const choices = view.status === "void" ? dismiss : [dismiss, current && [adjust, scores], annul];
  /** @type {HTMLFormElement} */
  const element = form(
    [
      isOvertaken && h("p", { class: "warning" }, t("ruling.overtaken")),
      choices,
      preview,
      field(t("ruling.reason"), grounds),
    ],
    t("ruling.make"),
    submit,
  );
  // Enter after a figure is a habit, and a ruling cannot be taken back.
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  scores.addEventListener("input", () => {
    draft.scores = inputs.map((input) => input.value);
    refresh();
  });
  element.addEventListener("input", () =>
    keepDraft(dispute.id, { ...draft, outcome: outcome(), reason: grounds.value }),
  );
  refresh();
  return { element, refresh };
}
