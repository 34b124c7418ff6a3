// Opening a table: house rules, stake and clock.

import { askToSecure } from "../account/securing.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { decimals, minorUnits, money } from "../core/money.js";
import { go } from "../core/navigation.js";
import { choice, field, form, select, sheet } from "../core/widgets.js";
import { openTable } from "../table/seating.js";
import { asPlayer, nameField } from "./sign-in.js";

const MOST_PER_POINT = 1_000_000;

/** A checkbox, and the fields that it switches on. @param {string} name @param {string} label @param {string} note @param {Child[]} fields */
function optional(name, label, note, ...fields) {
  const group = h("fieldset", { class: "inline", disabled: true, "aria-label": label }, fields);
  const onchange = (/** @type {Event} */ { target }) => {
    group.disabled = !(/** @type {HTMLInputElement} */ (target).checked);
  };
  return [choice(label, { name, onchange }, note), group];
}

/** @param {string} name @param {number} min @param {number} value */
const seconds = (name, min, value) =>
  h("input", { name, type: "number", min, max: 86_400, value, required: true });

/** @param {FormData} data */
function stake(data) {
  const currency = String(data.get("currency"));
  const per_point = minorUnits(String(data.get("per_point")), currency);
  if (per_point && per_point <= MOST_PER_POINT) return { per_point, currency };
  throw new Error(t("stake.bad", { least: money(1, currency), most: money(MOST_PER_POINT, currency) }));
}

/** @param {FormData} data */
async function open(data) {
  const terms = {
    rules: { last_trick_penalty: data.has("last"), false_pass: data.has("refuse") ? "refuse" : "penalise" },
    visibility: data.has("public") ? "public" : "private",
    ...(data.has("staked") && { stake: stake(data) }),
    ...(data.has("timed") && {
      clock: { move_s: Number(data.get("move_s")), reserve_s: Number(data.get("reserve_s")) },
    }),
  };
  const me = await asPlayer(data);
  if (terms.stake) await askToSecure(me);
  go(`/table/${await openTable(me, terms)}`);
}

export function newTablePage() {
  const currency = select(
    [...decimals.keys()].map((code) => [code, code]),
    "EUR",
  );
  currency.name = "currency";
  const amount = h("input", {
    name: "per_point",
    inputmode: "decimal",
    value: t("stake.usual"),
    required: true,
  });
  const fields = [
    nameField(),
    h("h2", {}, t("house.rules")),
    choice(t("terms.last"), { name: "last" }, t("terms.last.note")),
    choice(t("terms.refuse"), { name: "refuse" }, t("terms.refuse.note")),
    h("h2", {}, t("stake.and.clock")),
    optional(
      "staked",
      t("stake.use"),
      t("stake.note"),
      field(t("stake.point"), amount),
      field(t("currency"), currency),
    ),
    optional(
      "timed",
      t("clock.use"),
      t("clock.note"),
      field(t("clock.move"), seconds("move_s", 1, 30)),
      field(t("clock.reserve.s"), seconds("reserve_s", 0, 120)),
    ),
    choice(t("public"), { name: "public" }, t("public.note")),
  ];
  return sheet(t("nav.new"), form(fields, t("table.open"), open));
}
