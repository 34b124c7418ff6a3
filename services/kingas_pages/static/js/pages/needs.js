// What needs a player, for the top of the front page: their turns, their inbox, their balances and their tables.

import { pushSwitch } from "../app/push.js";
import { signedMoney } from "../board/settlement.js";
import { clubName } from "../clubs/frame.js";
import { api, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { actions, link, paged, panel } from "../core/widgets.js";
import { readInbox } from "../inbox/count.js";
import { noticeList } from "../inbox/notices.js";
import { partijaList } from "./partijas.js";

const MOST_NOTICES = 5;
const MOST_TURNS = 20;

/** @param {Caller} me @param {Club[]} clubs */
async function inboxPanel(me, clubs) {
  const inbox = await readInbox(me);
  const notices = [...inbox.waiting, ...inbox.news.filter(({ id }) => inbox.unread.includes(id))];
  if (!notices.length) return null;
  const all = actions(link(t("inbox.all"), "/inbox", "button"));
  return panel(t("inbox"), noticeList(notices.slice(0, MOST_NOTICES), inbox, clubs), all);
}

/** @param {Caller} me @param {Club[]} clubs */
async function balancesPanel(me, clubs) {
  const books = [null, ...clubs].map(async (club) => {
    const balances = await api(me).allBalances({ club: club?.id, player: me.id });
    const book = h("bdi", {}, club ? clubName(club) : t("home.no.club"));
    const path = withQuery(`/account/${me.id}`, { club: club?.id });
    // Debts that add up to nothing must still be paid. In a club, the inbox tells of them.
    const debts = !club && balances.some(({ amount }) => !amount) ? await api(me).allTransfers() : [];
    return balances
      .filter(({ amount, currency }) => amount || debts.some((debt) => debt.currency === currency))
      .map(({ amount, currency }) =>
        h("li", { class: "sum" }, link(book, path), h("b", {}, signedMoney(amount, currency))),
      );
  });
  const rows = (await Promise.all(books)).flat();
  return rows.length > 0 && panel(t("home.balances"), h("ul", {}, rows));
}

/** @param {Caller} me @param {Api.PartijaStatus} status @param {string} title @param {string[]} shown above already */
async function tablesPanel(me, status, title, shown = []) {
  const list = await paged(
    (after) => api(me).listPartijas({ mine: true, status, limit: 3 + shown.length, after }),
    (tables) => partijaList(tables.filter(({ id }) => !shown.includes(id))),
    "",
  );
  return list.querySelector("li") && panel(title, list);
}

/** @param {Caller} me @param {Promise<Club[]>} clubs */
export async function needs(me, clubs) {
  const turns = api(me).listPartijas({ waiting_for: me.id, limit: MOST_TURNS });
  const toTable = (/** @type {Api.PartijaSummary} */ { id }) =>
    link(t("table.go"), `/table/${id}`, "button primary");
  const panels = await Promise.all([
    turns.then(({ items }) => items.length > 0 && panel(t("your.turn"), partijaList(items, toTable))),
    clubs.then((own) => inboxPanel(me, own)),
    clubs.then((own) => balancesPanel(me, own)),
    turns.then(({ items }) =>
      tablesPanel(
        me,
        "playing",
        t("home.resume"),
        items.map(({ id }) => id),
      ),
    ),
    tablesPanel(me, "open", t("home.waiting")),
  ]);
  // A player who has something going on has a reason to be told of it.
  return [panels, panels.some(Boolean) && pushSwitch(me, { offer: true })];
}
