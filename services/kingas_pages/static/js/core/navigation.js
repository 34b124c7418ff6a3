// Moving between pages. The address after # is all that a page needs.

/** Draws the current page again, from the server. */
export function reload() {
  dispatchEvent(new Event("hashchange"));
}

/** @param {string} path */
export function go(path) {
  if (location.hash === `#${path}`) reload();
  else location.hash = path;
}

/** @param {string} path */
export const fullAddress = (path) => `${location.origin}${location.pathname}#${path}`;

let calling = "";

/** Names the tab after the page's heading. @param {string} [call] goes first, until it is given as "" */
export function nameTab(call = calling) {
  calling = call;
  const parts = [call, document.querySelector("main h1")?.textContent, "Kingas"];
  const title = [...new Set(parts.filter(Boolean))].join(" · ");
  if (document.title !== title) document.title = title;
}
