// A club's sheets. Those that wait for the visitor come first.

import { score } from "../board/score-sheet.js";
import { stakeTerm } from "../board/terms.js";
import { clubPage } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { t } from "../core/language.js";
import { accountTag, namesIn } from "../core/names.js";
import { kept } from "../core/storage.js";
import { actions, link, paged } from "../core/widgets.js";
import { sheetBadges, waitsFor } from "./sheet.js";

/** @param {Sheet[]} sheets @param {Caller} caller */
function sheetList(sheets, caller) {
  const names = namesIn(sheets);
  const items = sheets.map((sheet) => {
    const sitters = sheet.players.map((id, seat) =>
      h("li", {}, accountTag(id, names), score(sheet.totals[seat])),
    );
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("p", {}, link(h("b", {}, t("paper.of", { day: day(sheet.played_on) })), `/sheets/${sheet.id}`)),
        h("ul", { class: "sitters" }, sitters),
        h("ul", { class: "terms" }, stakeTerm(sheet.stake), sheetBadges(sheet, caller)),
      ),
    );
  });
  return h("ul", { class: "listing" }, items);
}

export const sheetsPage = clubPage("sheets", async (club, caller) => {
  const [source, path] = [api(caller), `/clubs/${club.id}/sheets`];
  const draw = (/** @type {Sheet[]} */ sheets) => sheetList(sheets, caller);
  const [waiting, rest] = await Promise.all([
    source.allSheets(club.id, { waiting: true }),
    paged((after) => source.listSheets(club.id, { waiting: false, limit: 20, after }), draw, t("paper.none")),
  ]);
  const mine = (/** @type {Sheet} */ sheet) => Number(waitsFor(sheet, caller));
  const begun = kept.get(`pad.${club.id}.${caller.id}`) !== null;
  return [
    (club.status === "active" || caller.role === "admin") &&
      actions(link(t(begun ? "paper.resume" : "paper.new"), `${path}/new`, "button primary")),
    waiting.length > 0 && [h("h2", {}, t("paper.waiting")), draw(waiting.sort((a, b) => mine(b) - mine(a)))],
    h("h2", {}, t("paper.done")),
    rest,
  ];
});
