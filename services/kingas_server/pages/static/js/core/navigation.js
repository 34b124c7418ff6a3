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
