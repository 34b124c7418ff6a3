// Who has confirmed a sheet, and how it has been or may be changed.

import { score, seatHeadings } from "../board/score-sheet.js";
import { signedMoney } from "../board/settlement.js";
import { holds } from "../clubs/frame.js";
import { api, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { moment, signed } from "../core/format.js";
import { t, term } from "../core/language.js";
import { accountName, accountTag } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { button, grid, hint } from "../core/widgets.js";
import { rowTitle } from "./pad.js";
import { sum } from "./rows.js";

/** @typedef {import("./sheet.js").Seen} Seen */

/** The server's staff have no name here. @param {Sheet} sheet @param {string} id */
export const personName = ({ names, players }, id) =>
  names[id] || players.includes(id) ? accountName(id, names) : t("paper.officer");

/**
 * Each player with what they are asked to agree to, and their confirmation or a button for it.
 * @param {Seen} seen @param {Api.SheetChange | null} change or null for the sheet itself
 */
export function confirmationList({ sheet, club, caller }, change) {
  const { confirmations, amounts } = change ?? sheet;
  const isOpen = sheet.awaited.length > 0 && change === sheet.proposal;
  /** @param {string} player */
  async function confirm(player) {
    try {
      await api(caller).confirmSheet(sheet.id, { player, version: sheet.version, shown: sheet });
    } catch (error) {
      if (error instanceof Problem && error.status === 409) reload();
      throw error;
    }
    reload();
  }
  /** @param {string} player */
  function standing(player) {
    const given = confirmations.find((each) => each.player === player);
    if (given?.by === player) return h("small", { class: "gain" }, `✓ ${t("paper.confirmed")}`);
    if (given)
      return h("small", { class: "flag" }, t("paper.confirmed.by", { name: personName(sheet, given.by) }));
    if (isOpen && player === caller.id)
      return button(t("paper.confirm"), () => confirm(player), { class: "primary" });
    if (!(isOpen && holds(club, "treasurer") && sheet.guests.includes(player)))
      return h(
        "small",
        {},
        t(sheet.refusals.some((it) => it.player === player) ? "paper.refused" : "paper.unconfirmed"),
      );
    const label = `${t("paper.confirm.for")}: ${personName(sheet, player)}`;
    return button(t("paper.confirm.for"), () => confirm(player), { "aria-label": label });
  }
  /** @param {number} seat */
  const figures = (seat) => {
    const total = change ? change.after && sum(change.after.map((row) => row[seat])) : sheet.totals[seat];
    const stake = sheet.stake && [" · ", signedMoney(amounts[seat], sheet.stake.currency)];
    return isOpen && total !== null && hint(`${t("total")} `, score(total), stake);
  };
  const items = sheet.players.map((player, seat) =>
    h("li", {}, h("div", {}, accountTag(player, sheet.names), figures(seat)), standing(player)),
  );
  return h("ul", { class: "confirmations" }, items);
}

/** Who has said no to the pending sheet, or to the last proposal. @param {Seen} seen */
export const refusalList = ({ sheet, club }) =>
  sheet.refusals.map(({ player, at, reason }) => [
    hint(
      t(sheet.status === "settled" ? "paper.refused.change" : "paper.refused.by", {
        name: personName(sheet, player),
      }),
      " · ",
      moment(at, club.time_zone),
    ),
    reason && h("blockquote", {}, reason),
  ]);

/** @param {Seen} seen @param {Api.SheetChange} change */
export function changeText(seen, change) {
  const [{ sheet, club }, { before, after, reason }] = [seen, change];
  const kind = `${change === sheet.proposal ? "proposal" : "change"}.${after ? "scores" : "void"}`;
  const rows = (after ?? []).flatMap((row, at) => {
    const cells = row.map((points, seat) => [
      points !== before[at][seat] && [h("s", {}, signed(before[at][seat])), " "],
      score(points),
    ]);
    return String(row) === String(before[at]) ? [] : [[rowTitle(at + 1, before.length), ...cells]];
  });
  return h(
    "section",
    { class: "change" },
    h("h3", {}, term("paper", kind)),
    hint(h("bdi", {}, personName(sheet, change.by)), " · ", moment(change.at, club.time_zone)),
    reason && h("blockquote", {}, reason),
    rows.length > 0 && grid(["", ...seatHeadings(sheet.seats)], rows, "scores"),
    (change === sheet.proposal || change.confirmations.length > 0) && confirmationList(seen, change),
  );
}
