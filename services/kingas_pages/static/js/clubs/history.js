// What has been changed in a club, by whom and when. Every member may read it.

import { termsList } from "../board/terms.js";
import { api } from "../core/api.js";
import { h, isolated } from "../core/dom.js";
import { moment, timeSpan } from "../core/format.js";
import { t, term } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName, namesIn } from "../core/names.js";
import { hint, paged } from "../core/widgets.js";
import { clubPage } from "./frame.js";

/** Which of the phrases for its type tells a change. @param {Api.ClubChange} change */
function phrase({ type, by, player, roles, suspended }) {
  const other = {
    member_joined: by !== player,
    member_left: by !== player,
    roles_changed: !roles?.length,
    suspension_changed: !suspended,
    key_revoked: by === null,
    bank_account_changed: player === null,
  }[type];
  return other ? `${type}.other` : type;
}

/** @param {Api.ClubSettings} settings @param {string} currency */
function settingsText({ default_terms, highest_stake, settles_with, requires_signatures }, currency) {
  const { per_point, rules, clock, dispute_window_s } = default_terms;
  const limits = [
    `${term("club.settles", settles_with)}.`,
    `${t("club.window")}: ${timeSpan(dispute_window_s)}.`,
    highest_stake ? t("club.highest.is", { amount: money(highest_stake, currency) }) : "",
    requires_signatures ? `${t("club.signatures")}.` : "",
  ];
  const stake = per_point ? { per_point, currency } : null;
  return [hint(limits.join(" ")), termsList({ stake, rules, clock, shuffle: "committed" })];
}

/** @param {Club} club @param {Api.ClubChange[]} changes */
function changeList(club, changes) {
  const names = namesIn(changes);
  const items = changes.map((change) => {
    const { at, by, via, player, roles, settings, key } = change;
    const name = change.name ?? changes.find((other) => key && other.key === key && other.name)?.name;
    const values = {
      player: player ? accountName(player, names) : "",
      roles: (roles ?? []).map((role) => term("club.role", role)).join(", "),
      name: isolated(name ?? key?.slice(0, 8) ?? ""),
    };
    const who = by && (names[by] || by === player ? accountName(by, names) : t("history.somebody"));
    const facts = [moment(at, club.time_zone), who, via && t("history.via")];
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("p", {}, term("history", phrase(change), values)),
        settings && settingsText(settings, club.currency),
        hint(facts.filter(Boolean).join(" · ")),
      ),
    );
  });
  return h("ul", { class: "listing" }, items);
}

export const historyPage = clubPage("history", (club, caller) =>
  paged(
    (after) => api(caller).listClubHistory(club.id, { limit: 50, after }),
    (changes) => changeList(club, changes),
    "",
  ),
);
