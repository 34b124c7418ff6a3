// A notice as a sentence, with a link to where it can be answered.

import { clubName } from "../clubs/frame.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName } from "../core/names.js";
import { hint, link } from "../core/widgets.js";
import { partijaTitle } from "../pages/partijas.js";

/** A type from a later release gets a sentence that fits any. @param {Api.Notice} notice @param {Names} names */
export function sentence({ type, change, by, from, to, amount, currency, roles }, names) {
  const name = (/** @type {string | null} */ id) => (id ? accountName(id, names) : "");
  const values = {
    by: name(by),
    from: name(from),
    to: name(to),
    amount: amount && currency ? money(amount, currency) : "",
    roles: roles?.map((role) => term("club.role", role)).join(", ") || t("inbox.no.roles"),
  };
  return term("notice", change ? `${type}.${change}` : type, values, t("notice.other"));
}

/** @param {Api.Notice} notice */
export function pathOf({ type, change, player, club, partija, sheet, statement, payment, dispute }) {
  if (type === "credentials_changed") return "/me";
  if (statement) return `/clubs/${club}/money/${statement}`;
  if (payment) return withQuery(`/account/${player}`, { club });
  if (sheet) return withQuery(`/sheets/${sheet}`, { dispute });
  if (dispute) return withQuery(`/replay/${partija}`, { dispute });
  if (partija) return `/table/${partija}`;
  return club && change !== "removed" ? `/clubs/${club}` : "/clubs";
}

/** @param {Api.Notice[]} notices @param {Api.Inbox} inbox which they are from @param {Club[]} clubs */
export function noticeList(notices, inbox, clubs) {
  const items = notices.map((notice) => {
    const club = clubs.find(({ id }) => id === notice.club);
    const facts = [
      inbox.unread.includes(notice.id) && h("b", { class: "unread" }, t("inbox.new")),
      moment(notice.at),
      club && h("bdi", {}, clubName(club)),
      notice.partija && partijaTitle(notice.partija),
      notice.deadline && t("inbox.until", { time: moment(notice.deadline) }),
    ].filter(Boolean);
    const about = hint(facts.map((fact, place) => [place > 0 && " · ", fact]));
    return h("li", {}, link([h("p", {}, sentence(notice, inbox.names)), about], pathOf(notice)));
  });
  return h("ul", { class: "notices" }, items);
}
