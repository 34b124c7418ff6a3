// Which page an address shows.

import { ownAccountPage } from "./account/page.js";
import { watchAccount } from "./account/recoveries.js";
import { packSprite } from "./cards/pack.js";
import { clubHomePage } from "./clubs/home.js";
import { clubsPage } from "./clubs/list.js";
import { membersPage } from "./clubs/members.js";
import { screeningPage } from "./clubs/screening.js";
import { settingsPage } from "./clubs/settings.js";
import { standingsPage } from "./clubs/standings.js";
import { Problem } from "./core/api.js";
import { clearLedgerWarning } from "./core/behind.js";
import { byId, fill, h } from "./core/dom.js";
import { explain } from "./core/feedback.js";
import { language, t } from "./core/language.js";
import { loadCurrencies } from "./core/money.js";
import { nameTab, reload } from "./core/navigation.js";
import { player, staff } from "./core/session.js";
import { actions, button, link, sheet } from "./core/widgets.js";
import { accountPage } from "./desks/account.js";
import { arbiterPage } from "./desks/arbiter.js";
import { auditorPage } from "./desks/auditor.js";
import { settlementPage } from "./desks/settlement.js";
import { clubMoneyPage, serverMoneyPage } from "./money/desk.js";
import { statementPage } from "./money/statement.js";
import { acceptDrops, checkPage } from "./pages/check.js";
import { header } from "./pages/header.js";
import { homePage } from "./pages/home.js";
import { leaderboardPage } from "./pages/leaderboard.js";
import { lobbyPage } from "./pages/lobby.js";
import { newClubTablePage, newTablePage } from "./pages/new-table.js";
import { playerPage } from "./pages/player.js";
import { rulesPage } from "./pages/rules.js";
import { byShortId } from "./pages/short-id.js";
import { signInPage } from "./pages/sign-in.js";
import { correctSheetPage } from "./paper/correct.js";
import { sheetsPage } from "./paper/list.js";
import { newSheetPage } from "./paper/new.js";
import { sheetPage } from "./paper/page.js";
import { replayPage } from "./replay/page.js";
import { tablePage } from "./table/page.js";

/** Ids go into API paths, so the patterns admit no slash or dot. @type {[RegExp, (visit: Visit) => Child | Promise<Child>][]} */
const ROUTES = [
  [/^$/, homePage],
  [/^\/new$/, newTablePage],
  [/^\/clubs\/([\w-]+)\/sheets$/, sheetsPage],
  [/^\/clubs\/([\w-]+)\/sheets\/new$/, newSheetPage],
  [/^\/(?:sheets|table|replay|settlement)\/(sh\w+)$/, sheetPage],
  [/^\/sheets\/(sh\w+)\/correct$/, correctSheetPage],
  [/^\/table\/([\w-]+)$/, byShortId(tablePage)],
  [/^\/replay\/([\w-]+)(?:\/(\d+))?$/, byShortId(replayPage)],
  [/^\/clubs$/, clubsPage],
  [/^\/clubs\/([\w-]+)$/, clubHomePage],
  [/^\/clubs\/([\w-]+)\/new$/, newClubTablePage],
  [/^\/clubs\/([\w-]+)\/members$/, membersPage],
  [/^\/clubs\/([\w-]+)\/standings$/, standingsPage],
  [/^\/clubs\/([\w-]+)\/settings$/, settingsPage],
  [/^\/clubs\/([\w-]+)\/screening$/, screeningPage],
  [/^\/lobby$/, lobbyPage],
  [/^\/history(?:\/([\w-]+))?$/, playerPage],
  [/^\/leaderboard$/, leaderboardPage],
  [/^\/rules$/, rulesPage],
  [/^\/check$/, checkPage],
  [/^\/sign-in$/, signInPage],
  [/^\/me$/, ownAccountPage],
  [/^\/clubs\/([\w-]+)\/money$/, clubMoneyPage],
  [/^\/clubs\/[\w-]+\/money\/([\w-]+)$/, statementPage],
  [/^\/money$/, serverMoneyPage],
  [/^\/arbiter$/, arbiterPage],
  [/^\/auditor$/, auditorPage],
  [/^\/account\/([\w-]+)$/, accountPage],
  [/^\/settlement\/([\w-]+)$/, byShortId(settlementPage)],
];

let leaving = new AbortController();

/** @param {string} path @param {URLSearchParams} query @param {AbortSignal} signal */
async function content(path, query, signal) {
  for (const [pattern, page] of ROUTES) {
    const match = pattern.exec(path);
    if (!match) continue;
    await loadCurrencies();
    return page({ params: match.slice(1), query, signal });
  }
  throw new Problem(404, "no_page", path);
}

/** @param {unknown} error */
function failure(error) {
  const shutOut = error instanceof Problem && [401, 403, 404].includes(error.status);
  const back = encodeURIComponent(location.hash.slice(1));
  return sheet(
    t("failed"),
    h("p", {}, explain(error)),
    actions(
      shutOut ? link(t("sign.in"), `/sign-in?back=${back}`, "button") : button(t("retry"), reload),
      link(t("nav.home"), "/", "button"),
    ),
  );
}

function drawHeader() {
  document.documentElement.lang = language();
  fill(byId("top"), header());
  watchAccount();
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  nameTab("");
  const { signal } = leaving;
  const [path, query] = location.hash.slice(1).split("?");
  const callers = () => JSON.stringify([player(), staff()]);
  const before = callers();
  const page = byId("page");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  drawHeader();
  clearLedgerWarning();
  page.setAttribute("aria-busy", "true");
  /** @type {Child} */
  let drawn;
  try {
    drawn = await content(path.replace(/\/$/, ""), new URLSearchParams(query), signal);
  } catch (error) {
    // A dead token has just been forgotten, and the page may well open without it.
    if (!signal.aborted && callers() !== before) return show();
    drawn = failure(error);
  }
  if (signal.aborted) return;
  fill(page, drawn);
  page.removeAttribute("aria-busy");
  nameTab();
  scrollTo(0, 0);
  /** @type {HTMLElement} */ (page.querySelector("[data-first]") ?? page).focus({ preventScroll: true });
}

document.body.append(packSprite());
addEventListener("hashchange", show);
addEventListener("callerchange", drawHeader);
acceptDrops();
show();
