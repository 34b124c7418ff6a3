// Entering a sheet. A partija takes an evening, so all that is typed outlasts a reload, and needs no signal.

import { clubName, clubSheet } from "../clubs/frame.js";
import { fill, h } from "../core/dom.js";
import { confirmed, insisting } from "../core/feedback.js";
import { locale } from "../core/format.js";
import { t } from "../core/language.js";
import { decimals, minorUnits, money } from "../core/money.js";
import { accountName } from "../core/names.js";
import { go, reload } from "../core/navigation.js";
import { reader } from "../core/session.js";
import { kept } from "../core/storage.js";
import { actions, button, choice, field, form, hint, link, select } from "../core/widgets.js";
import { today } from "../money/days.js";
import { padSetting } from "./offline.js";
import { draftKey, enterSheet, outboxPanel } from "./outbox.js";
import { blankRows, scorePad } from "./pad.js";

const MOST_PER_POINT = 1_000_000;

/** @typedef {{players: string[], day: string, stake: string, lastTrick: boolean, onlyTotals: boolean, scores: string[][], totals: string[][]}} Draft */

/** @param {Club} club @param {Caller} caller @returns {Draft} */
function freshDraft(club, caller) {
  const { per_point, rules } = club.settings.default_terms;
  const digits = decimals.get(club.currency) ?? 0;
  const format = { minimumFractionDigits: digits, useGrouping: false };
  return {
    players: [caller.id, "", "", ""],
    day: today(club.time_zone),
    stake: per_point ? (per_point / 10 ** digits).toLocaleString(locale(), format) : "",
    lastTrick: rules.last_trick_penalty,
    onlyTotals: false,
    scores: blankRows(12),
    totals: blankRows(1),
  };
}

/** @param {Club} club @param {string} text */
function perPoint({ currency, settings }, text) {
  const amount = text.trim() ? minorUnits(text, currency) : 0;
  const most = settings.highest_stake ?? MOST_PER_POINT;
  if (amount !== null && amount <= most) return amount || null;
  throw new Error(t("stake.bad", { least: money(1, currency), most: money(most, currency) }));
}

/** @param {Visit} visit */
export async function newSheetPage({ params: [id], signal }) {
  const caller = /** @type {Caller} */ (reader());
  const { club, names, possible } = await padSetting(caller, id);
  const key = draftKey(club.id, caller.id);
  /** @type {Draft} */
  const draft = kept.get(key) ?? freshDraft(club, caller);
  draft.players = draft.players.map((player) => (player in names ? player : ""));
  const keep = () => kept.set(key, draft);
  const holder = h("div");
  const waiting = outboxPanel(caller, signal);
  let pad = drawPad();

  function drawPad() {
    const four = Object.fromEntries(Object.entries(names).filter(([id]) => draft.players.includes(id)));
    const seated = draft.players.map((id, seat) =>
      id ? accountName(id, four) : t("pad.player", { n: seat + 1 }),
    );
    const setting = { names: seated, possible, lastTrick: draft.lastTrick };
    const made = scorePad(draft.onlyTotals ? draft.totals : draft.scores, setting, keep);
    fill(holder, !draft.onlyTotals && hint(t("pad.how")), made.element);
    return made;
  }

  /** @param {Partial<Draft>} changes */
  function change(changes) {
    Object.assign(draft, changes);
    keep();
    pad = drawPad();
  }

  async function submit() {
    if (new Set(draft.players.filter(Boolean)).size < 4) throw new Error(t("error.bad_players"));
    const body = {
      players: draft.players,
      played_on: draft.day,
      per_point: perPoint(club, draft.stake),
      rules: { ...club.settings.default_terms.rules, last_trick_penalty: draft.lastTrick },
      ...pad.figures(),
    };
    // It would come and go with this very sheet.
    waiting.remove();
    const sheet = await insisting(draft.day, (insist) =>
      enterSheet(caller, { club: club.id, clubName: clubName(club), body: { ...body, insist }, draft }),
    ).catch(pad.refused);
    if (sheet) go(sheet === "later" ? "/" : `/sheets/${sheet.id}`);
  }

  async function clear() {
    if (!(await confirmed(t("pad.clear"), t("pad.clear.warning"), t("pad.clear")))) return;
    kept.set(key, null);
    reload();
  }

  const options = Object.keys(names)
    .map((id) => [id, accountName(id, names)])
    .sort((a, b) => a[1].localeCompare(b[1], locale()));
  const players = draft.players.map((chosen, seat) =>
    field(
      t("pad.player", { n: seat + 1 }),
      select([["", "–"], ...options], chosen, (id) =>
        change({ players: draft.players.map((other, at) => (at === seat ? id : other)) }),
      ),
    ),
  );
  /** @param {Event} event */
  const control = ({ target }) => /** @type {HTMLInputElement} */ (target);
  const day = h("input", {
    type: "date",
    required: true,
    min: "2000-01-01",
    max: today(club.time_zone),
    value: draft.day,
    oninput: (event) => change({ day: control(event).value }),
  });
  const stake = h("input", {
    inputmode: "decimal",
    value: draft.stake,
    placeholder: t("terms.free"),
    oninput: (event) => change({ stake: control(event).value }),
  });
  const fields = [
    h(
      "div",
      { class: "pad-terms" },
      players,
      field(t("pad.day"), day),
      field(`${t("stake.point")}, ${club.currency}`, stake),
    ),
    options.length < 4 && hint(t("pad.few"), " ", link(t("club.tab.members"), `/clubs/${club.id}/members`)),
    choice(t("terms.last"), {
      checked: draft.lastTrick,
      onchange: (event) => change({ lastTrick: control(event).checked }),
    }),
    choice(t("pad.only.totals"), {
      checked: draft.onlyTotals,
      onchange: (event) => change({ onlyTotals: control(event).checked }),
    }),
    holder,
  ];
  return clubSheet(
    club,
    "sheets",
    waiting,
    h("h2", {}, t("paper.new")),
    form(fields, t("pad.send"), submit),
    actions(button(t("pad.clear"), clear, { class: "danger" })),
  );
}
