// Correcting a sheet, on the pad that it was entered on.

import { clubSheet } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { signed } from "../core/format.js";
import { t } from "../core/language.js";
import { seatName } from "../core/names.js";
import { go } from "../core/navigation.js";
import { keptInTab } from "../core/storage.js";
import { actions, field, form, hint, link } from "../core/widgets.js";
import { scorePad } from "./pad.js";
import { effectOfChange, loadSheet, rowsOf } from "./sheet.js";

/** @param {Visit} visit */
export async function correctSheetPage({ params: [id] }) {
  const seen = await loadSheet(id);
  const { sheet, club, caller } = seen;
  const key = `correction.${id}.${sheet.version}`;
  const standing = rowsOf(sheet);
  /** @type {{texts: string[][], reason: string}} */
  const draft = keptInTab.get(key) ?? { texts: standing.map((row) => row.map(signed)), reason: "" };
  const keep = () => keptInTab.set(key, draft);
  const setting = {
    names: sheet.seats.map((_, seat) => seatName(sheet.seats, seat)),
    possible: await api(caller).getPossibleScores(club.id),
    lastTrick: sheet.rules.last_trick_penalty,
    standing,
  };
  const pad = scorePad(draft.texts, setting, keep);
  const reason = h("textarea", { required: true, maxlength: 2000, rows: 2 }, draft.reason);
  reason.addEventListener("input", () => {
    draft.reason = reason.value;
    keep();
  });

  async function submit() {
    const figures = pad.figures();
    if (String(figures.scores ?? figures.totals) === String(standing)) throw new Error(t("paper.unchanged"));
    await api(caller)
      .correctSheet(id, { ...figures, reason: reason.value })
      .catch(pad.refused);
    keptInTab.set(key, null);
    go(`/sheets/${id}`);
  }

  return clubSheet(
    club,
    "sheets",
    h("h2", {}, t("paper.correct")),
    form(
      [pad.element, field(t("paper.reason"), reason), hint(effectOfChange(seen))],
      t("paper.correct.send"),
      submit,
    ),
    actions(link(t("go.back"), `/sheets/${id}`, "button")),
  );
}
