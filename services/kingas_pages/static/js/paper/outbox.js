// Sheets that the server has yet to answer. Each keeps its Idempotency-Key, so it is entered once however often it is sent.

import { api, Problem, pause, randomToken } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { confirmed, explain, notify } from "../core/feedback.js";
import { day } from "../core/format.js";
import { t } from "../core/language.js";
import { go } from "../core/navigation.js";
import { reader } from "../core/session.js";
import { kept } from "../core/storage.js";
import { actions, button, hint, panel } from "../core/widgets.js";

const PATIENCE_MS = 8000;

/**
 * `draft` is what was on the pad, and `refusal` the server's, if it came when nobody was waiting for it.
 * @typedef {{key: string, at: number, by: string, club: string, clubName: string, body: Api.NewSheet, draft: {day: string},
 *   refusal?: {status: number, code: string, detail: string}}} Unsent
 */

/** Where a pad's figures are kept while they are typed. @param {string} club @param {string} by */
export const draftKey = (club, by) => `pad.${club}.${by}`;

/** Each has its own entry, so that a tab which changes one cannot undo another tab's change to the rest. */
const all = () =>
  kept
    .keys("outbox.")
    .flatMap((key) => /** @type {Unsent | null} */ (kept.get(key)) ?? [])
    .sort((a, b) => a.at - b.at);

/** @param {Unsent} sheet @param {Unsent | null} instead */
function replace({ key }, instead = null) {
  kept.set(`outbox.${key}`, instead);
  dispatchEvent(new Event("outboxchange"));
}

/** After any other failure the sheet may have been entered, or may yet be. @param {unknown} error @returns {error is Problem} */
const isRefusal = (error) =>
  error instanceof Problem && !error.passing && error.status < 500 && error.status !== 401;

/** @type {Set<string>} */
const underWay = new Set();

/** The entered sheet, or the refusal, or null if there is no answer yet. @param {Caller} caller @param {Unsent} sheet */
async function send(caller, sheet) {
  underWay.add(sheet.key);
  try {
    const entered = await api(caller).enterSheet(sheet.club, sheet.body, { idempotencyKey: sheet.key });
    replace(sheet);
    return entered;
  } catch (error) {
    if (!isRefusal(error)) return null;
    // Another tab may have heard first, and put the sheet back on the pad.
    if (!kept.get(`outbox.${sheet.key}`)) return null;
    replace(sheet, { ...sheet, refusal: { status: error.status, code: error.code, detail: error.message } });
    return error;
  } finally {
    underWay.delete(sheet.key);
  }
}

/** @param {Sheet | Problem | null} outcome */
const announce = (outcome) =>
  outcome && notify(t(outcome instanceof Problem ? "outbox.refused" : "outbox.sent"));

/**
 * Takes a sheet off the pad, and gives it as entered, or "later" if no answer comes soon. A refusal puts it back.
 * @param {Caller} caller @param {Omit<Unsent, "key" | "at" | "by">} given
 */
export async function enterSheet(caller, given) {
  const sheet = { ...given, key: randomToken(), at: Date.now(), by: caller.id };
  replace(sheet, sheet);
  kept.set(draftKey(sheet.club, sheet.by), null);
  const sending = send(caller, sheet);
  const outcome = await Promise.race([sending, pause(navigator.onLine ? PATIENCE_MS : 0).then(() => null)]);
  if (outcome instanceof Problem) {
    putBack(sheet);
    throw outcome;
  }
  if (!outcome) sending.then(announce);
  return outcome ?? "later";
}

/** @param {Unsent} sheet */
function putBack(sheet) {
  kept.set(draftKey(sheet.club, sheet.by), sheet.draft);
  replace(sheet);
}

export function sendOutbox() {
  const caller = reader();
  for (const sheet of all()) {
    if (sheet.by === caller?.id && !sheet.refusal && !underWay.has(sheet.key))
      send(caller, sheet).then(announce);
  }
}

/** @param {Unsent} sheet */
async function reopen(sheet) {
  const isTaken = kept.get(draftKey(sheet.club, sheet.by)) !== null;
  if (isTaken && !(await confirmed(t("outbox.mend"), t("outbox.pad.taken"), t("pad.clear")))) return;
  putBack(sheet);
  go(`/clubs/${sheet.club}/sheets/new`);
}

/** @param {Unsent} sheet */
function entry(sheet) {
  const { refusal } = sheet;
  const title = h(
    "p",
    {},
    h("b", {}, t("paper.of", { day: day(sheet.draft.day) })),
    " · ",
    h("bdi", {}, sheet.clubName),
  );
  if (!refusal) return h("li", {}, h("div", {}, title, hint(t("outbox.waiting"))));
  const why = h("p", { class: "fault" }, explain(new Problem(refusal.status, refusal.code, refusal.detail)));
  return h("li", {}, h("div", {}, title, why), actions(button(t("outbox.mend"), () => reopen(sheet))));
}

/** Empty unless something waits. @param {Caller} caller @param {AbortSignal} signal */
export function outboxPanel(caller, signal) {
  const holder = h("div", { class: "resume outbox" });
  function draw() {
    const own = all().filter(({ by }) => by === caller.id);
    fill(holder, own.length > 0 && panel(t("outbox"), h("ul", { class: "listing" }, own.map(entry))));
  }
  for (const type of ["outboxchange", "storage"]) addEventListener(type, draw, { signal });
  draw();
  return holder;
}
