// Which page an address shows. A page's modules are fetched when it is first opened.

import { byShortId } from "./pages/short-id.js";

/** Ids go into API paths, so the patterns admit no slash or dot. @type {[RegExp, () => Promise<(visit: Visit) => Child | Promise<Child>>][]} */
export const ROUTES = [
  [/^$/, async () => (await import("./pages/home.js")).homePage],
  [/^\/new$/, async () => (await import("./pages/new-table.js")).newTablePage],
  [/^\/clubs\/([\w-]+)\/sheets$/, async () => (await import("./paper/list.js")).sheetsPage],
  [/^\/clubs\/([\w-]+)\/sheets\/new$/, async () => (await import("./paper/new.js")).newSheetPage],
  [/^\/sheets\/([\w-]+)$/, async () => (await import("./paper/page.js")).sheetPage],
  [/^\/sheets\/([\w-]+)\/correct$/, async () => (await import("./paper/correct.js")).correctSheetPage],
  [/^\/table\/([\w-]+)$/, async () => byShortId((await import("./table/page.js")).tablePage)],
  [/^\/replay\/([\w-]+)(?:\/(\d+))?$/, async () => byShortId((await import("./replay/page.js")).replayPage)],
  [/^\/clubs$/, async () => (await import("./clubs/list.js")).clubsPage],
  [/^\/clubs\/([\w-]+)$/, async () => (await import("./clubs/home.js")).clubHomePage],
  [/^\/clubs\/([\w-]+)\/new$/, async () => (await import("./pages/new-table.js")).newClubTablePage],
  [/^\/clubs\/([\w-]+)\/members$/, async () => (await import("./clubs/members.js")).membersPage],
  [/^\/clubs\/([\w-]+)\/history$/, async () => (await import("./clubs/history.js")).historyPage],
  [/^\/clubs\/([\w-]+)\/standings$/, async () => (await import("./clubs/standings.js")).standingsPage],
  [/^\/clubs\/([\w-]+)\/settings$/, async () => (await import("./clubs/settings.js")).settingsPage],
  [/^\/clubs\/([\w-]+)\/screening$/, async () => (await import("./clubs/screening.js")).screeningPage],
  [/^\/inbox$/, async () => (await import("./inbox/page.js")).inboxPage],
  [/^\/lobby$/, async () => (await import("./pages/lobby.js")).lobbyPage],
  [/^\/history(?:\/([\w-]+))?$/, async () => (await import("./pages/player.js")).playerPage],
  [/^\/leaderboard$/, async () => (await import("./pages/leaderboard.js")).leaderboardPage],
  [/^\/rules$/, async () => (await import("./pages/rules.js")).rulesPage],
  [/^\/check$/, async () => (await import("./pages/check.js")).checkPage],
  [/^\/sign-in$/, async () => (await import("./pages/sign-in.js")).signInPage],
  [/^\/me$/, async () => (await import("./account/page.js")).ownAccountPage],
  [/^\/clubs\/([\w-]+)\/money$/, async () => (await import("./money/desk.js")).clubMoneyPage],
  [/^\/clubs\/[\w-]+\/money\/([\w-]+)$/, async () => (await import("./money/statement.js")).statementPage],
  [/^\/money$/, async () => (await import("./money/desk.js")).serverMoneyPage],
  [/^\/arbiter$/, async () => (await import("./desks/arbiter.js")).arbiterPage],
  [/^\/admin$/, async () => (await import("./desks/admin.js")).adminPage],
  [/^\/auditor$/, async () => (await import("./desks/auditor.js")).auditorPage],
  [/^\/account\/([\w-]+)$/, async () => (await import("./desks/account.js")).accountPage],
  [/^\/settlement\/([\w-]+)$/, async () => byShortId((await import("./desks/settlement.js")).settlementPage)],
];
