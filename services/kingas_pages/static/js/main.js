// Draws the page that the address names, under the header.

import { watchAccount } from "./account/recoveries.js";
import { isOutdated, isReplaced } from "./app/releases.js";
import { packSprite } from "./cards/pack.js";
import { Problem } from "./core/api.js";
import { clearLedgerWarning } from "./core/behind.js";
import { byId, fill, h } from "./core/dom.js";
import { explain } from "./core/feedback.js";
import { language, t } from "./core/language.js";
import { loadCurrencies } from "./core/money.js";
import { nameTab, reload } from "./core/navigation.js";
import { player } from "./core/session.js";
import { guardTaps } from "./core/taps.js";
import { actions, button, link, sheet } from "./core/widgets.js";
import { acceptDrops } from "./pages/drops.js";
import { header } from "./pages/header.js";
import { ROUTES } from "./routes.js";
import { callToTable } from "./table/calling.js";

let leaving = new AbortController();
let mustRestart = false;

/** A browser remembers that a module failed, so only loading the pages afresh can mend it. @returns {Promise<never>} */
async function notLoaded() {
  mustRestart = true;
  if (await isReplaced()) location.reload();
  throw new Problem(0, "unreachable", "A module did not load.");
}

/** @param {string} path @param {URLSearchParams} query @param {AbortSignal} signal */
async function content(path, query, signal) {
  for (const [pattern, load] of ROUTES) {
    const match = pattern.exec(path);
    if (!match) continue;
    const [page] = await Promise.all([load().catch(notLoaded), loadCurrencies()]);
    signal.throwIfAborted();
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

/** Not at a table or in a form, where a warning would move things under a finger. @param {string} path @param {AbortSignal} signal */
function watchBooks(path, signal) {
  if (
    !player() ||
    !navigator.onLine ||
    !/^\/?$|^\/inbox$|^\/account\/|^\/clubs(\/\w+(\/money.*)?)?$/.test(path)
  )
    return;
  import("./watch/books.js").then(
    (module) => module.watchBooks(/account|money/.test(path), signal),
    () => (mustRestart = true),
  );
}

function drawHeader() {
  document.documentElement.lang = language();
  fill(byId("top"), header());
  watchAccount();
}

async function show() {
  if (mustRestart || isOutdated()) return location.reload();
  leaving.abort();
  leaving = new AbortController();
  nameTab("");
  const { signal } = leaving;
  const [path, query] = location.hash.slice(1).split("?");
  const page = byId("page");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  drawHeader();
  clearLedgerWarning();
  for (const id of ["books", "books-trouble"]) fill(byId(id));
  callToTable(path, signal);
  page.setAttribute("aria-busy", "true");
  /** @type {Child} */
  let drawn;
  try {
    drawn = await content(path.replace(/\/$/, ""), new URLSearchParams(query), signal);
  } catch (error) {
    drawn = failure(error);
  }
  if (signal.aborted) return;
  fill(page, drawn);
  page.removeAttribute("aria-busy");
  nameTab();
  watchBooks(path, signal);
  import("./app/background.js").then(
    ({ afterPage }) => afterPage(),
    () => {},
  );
  scrollTo(0, 0);
  /** @type {HTMLElement} */ (page.querySelector("[data-first]") ?? page).focus({ preventScroll: true });
}

document.body.append(packSprite());
addEventListener("hashchange", show);
addEventListener("callerchange", drawHeader);
addEventListener("callerlost", () => {
  // The next page may be slow to come, and a hand must not wait for it.
  fill(byId("page"));
  show();
});
acceptDrops();
guardTaps();
show();
