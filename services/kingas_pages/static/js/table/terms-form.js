// A table's terms as the fields of a form: for a new table, and for a club's defaults.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { decimals, minorUnits, money, plainAmount } from "../core/money.js";
import { choice, field, select } from "../core/widgets.js";

const MOST_PER_POINT = 1_000_000;
const USUAL_MOVE_S = 30;
const DAY_S = 86_400;

/**
 * A checkbox, and the fields that it switches on.
 * @param {string} name @param {boolean} checked @param {string} label @param {string} note @param {Child[]} fields
 */
export function optional(name, checked, label, note, ...fields) {
  const group = h("fieldset", { class: "inline", disabled: !checked, "aria-label": label }, fields);
  const onchange = (/** @type {Event} */ { target }) => {
    group.disabled = !(/** @type {HTMLInputElement} */ (target).checked);
  };
  return [choice(label, { name, checked, onchange }, note), group];
}

/** @param {string} name @param {number} min @param {number} value */
const seconds = (name, min, value) =>
  h("input", { name, type: "number", min, max: DAY_S, value, required: true });

/** @param {string} name @param {number} amount @param {string} currency */
export const pointInput = (name, amount, currency) =>
  h("input", { name, inputmode: "decimal", value: plainAmount(amount, currency), required: true });

/** What a point is worth, in minor units. @param {unknown} typed @param {string} currency @param {number | null} [highest] */
export function readPoint(typed, currency, highest) {
  const [amount, most] = [minorUnits(String(typed), currency), highest ?? MOST_PER_POINT];
  if (amount && amount <= most) return amount;
  throw new Error(t("stake.bad", { least: money(1, currency), most: money(most, currency) }));
}

/** The slow clock only fills in the seconds, which can then be changed. @param {Api.Clock | null} [usual] */
function clockFields(usual) {
  const move = seconds("move_s", 1, usual?.move_s ?? USUAL_MOVE_S);
  const [timed, fields] = optional(
    "timed",
    Boolean(usual),
    t("clock.use"),
    t("clock.note"),
    field(t("clock.move"), move),
    field(t("clock.reserve.s"), seconds("reserve_s", 0, usual?.reserve_s ?? 120)),
  );
  const slow = choice(t("clock.slow"), { checked: usual?.move_s === DAY_S }, t("clock.slow.note"));
  const [timedBox, slowBox] = [timed, slow].map((label) => label.getElementsByTagName("input")[0]);
  slowBox.onchange = () => {
    move.value = String(slowBox.checked ? DAY_S : USUAL_MOVE_S);
    if (slowBox.checked && !timedBox.checked) timedBox.click();
  };
  const keepInStep = () => {
    slowBox.checked = timedBox.checked && Number(move.value) === DAY_S;
  };
  for (const control of [move, timedBox]) control.addEventListener("input", keepInStep);
  return [timed, fields, slow];
}

/** @param {Club} [club] whose defaults are filled in, and whose currency is the only one */
export function termsFields(club) {
  const usual = club?.settings.default_terms;
  const code = club?.currency ?? "EUR";
  const currency = select(
    (club ? [code] : [...decimals.keys()]).map((each) => [each, each]),
    code,
  );
  currency.name = "currency";
  return [
    h("h2", {}, t("house.rules")),
    choice(t("terms.last"), { name: "last", checked: usual?.rules.last_trick_penalty }, t("terms.last.note")),
    choice(
      t("terms.refuse"),
      { name: "refuse", checked: usual?.rules.false_pass === "refuse" },
      t("terms.refuse.note"),
    ),
    h("h2", {}, t("stake.and.clock")),
    optional(
      "staked",
      Boolean(usual?.per_point),
      t("stake.use"),
      t("stake.note"),
      field(t("stake.point"), pointInput("per_point", usual?.per_point ?? 1, code)),
      field(t("currency"), currency),
    ),
    clockFields(usual?.clock),
    choice(
      t(club ? "club.public" : "public"),
      { name: "public", checked: usual?.visibility === "public" },
      t(club ? "club.public.note" : "public.note"),
    ),
  ];
}

/** A stake or a clock that is off is null, since a club would fill in one that was left out. @param {FormData} data @param {number | null} [highest] */
export function readTerms(data, highest) {
  const currency = String(data.get("currency"));
  return /** @type {const} */ ({
    rules: { last_trick_penalty: data.has("last"), false_pass: data.has("refuse") ? "refuse" : "penalise" },
    visibility: data.has("public") ? "public" : "private",
    stake: data.has("staked")
      ? { per_point: readPoint(data.get("per_point"), currency, highest), currency }
      : null,
    clock: data.has("timed")
      ? { move_s: Number(data.get("move_s")), reserve_s: Number(data.get("reserve_s")) }
      : null,
  });
}
