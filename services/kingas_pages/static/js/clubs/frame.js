// What every page of a club has: the club's name, and tabs for what the visitor may do in it.

import { api, Problem, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { reader } from "../core/session.js";

/** @param {Club} club @param {string[]} roles any of which will do */
export const holds = (club, ...roles) => club.roles.some((role) => roles.includes(role));

/** Spares the visitor a page on which the server would refuse everything. @param {Club} club @param {string[]} roles */
export function requireRole(club, ...roles) {
  if (!holds(club, ...roles)) throw new Problem(403, "forbidden", "");
}

/** @param {Club} club */
export const clubName = (club) => club.name ?? t("club");

/** @param {Caller | null} caller @param {string} id @returns {Promise<Club>} */
export const loadClub = (caller, id) => api(caller).getClub(id, { former: true });

/** The caller within a club, if one is named. @param {Caller | null} caller @param {string | null} id @returns {Promise<Caller | null>} */
export async function inClub(caller, id) {
  const club = id && (await loadClub(caller, id));
  return caller && club ? { ...caller, club } : caller;
}

/** The caller within a partija's club. Nobody is an arbiter where they sat. @param {Caller | null} caller @param {View} view */
export async function atTable(caller, { club: id, you }) {
  try {
    const within = await inClub(caller, id);
    if (within?.club && you !== null)
      within.club.roles = within.club.roles.filter((role) => role !== "arbiter");
    return within;
  } catch (error) {
    // One who has left the club may still read the partijas that they played.
    if (error instanceof Problem && error.status === 404) return caller;
    throw error;
  }
}

/** Each tab's address, or false if the visitor has no use for it. @param {Club} club */
function tabPaths(club) {
  const [home, me] = [`/clubs/${club.id}`, club.status && reader()];
  const desk = (/** @type {string} */ path) => withQuery(path, { club: club.id });
  const isIn = club.status !== "left";
  return {
    tables: isIn && home,
    sheets: `${home}/sheets`,
    standings: isIn && `${home}/standings`,
    members: isIn && `${home}/members`,
    account: me && desk(`/account/${me.id}`),
    money: `${home}/money`,
    history: isIn && `${home}/history`,
    arbiter: holds(club, "arbiter") && desk("/arbiter"),
    screening: club.roles.length > 0 && `${home}/screening`,
    auditor: holds(club, "auditor", "treasurer") && desk("/auditor"),
    settings: holds(club, "owner") && `${home}/settings`,
  };
}

/** @typedef {keyof ReturnType<typeof tabPaths>} Tab */

/** @param {Club} club @param {Tab} current @param {Child[]} content */
export function clubSheet(club, current, ...content) {
  const links = Object.entries(tabPaths(club)).map(
    ([tab, path]) =>
      path && h("a", { href: `#${path}`, "aria-current": tab === current && "page" }, term("club.tab", tab)),
  );
  return h(
    "article",
    { class: "paper sheet club" },
    h("h1", {}, h("bdi", {}, clubName(club))),
    h("nav", { class: "club-tabs", "aria-label": t("club") }, links),
    club.status === "suspended" && h("p", { class: "warning" }, t("club.suspended")),
    club.status === "left" && h("p", { class: "warning" }, t("club.left")),
    content,
  );
}

/**
 * A page for a route whose first parameter is a club's id. Only a signed-in visitor can see a club.
 * @param {Tab} tab @param {(club: Club, caller: Caller, visit: Visit) => Child | Promise<Child>} content
 */
export const clubPage = (tab, content) => async (/** @type {Visit} */ visit) => {
  const caller = /** @type {Caller} */ (reader());
  const club = await loadClub(caller, visit.params[0]);
  return clubSheet(club, tab, await content(club, caller, visit));
};
