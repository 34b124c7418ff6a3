// The second half of a double tap must not press what the first half has brought under the finger.

export const DOUBLE_TAP_MS = 500;

let timer = 0;

/** For a moment, the style sheet lets no pointer reach a dialog or a table; after a tap in a dialog, nor the page. */
export function guardTaps() {
  const { dataset } = document.body;
  /** @param {Event} event */
  function tapped({ target }) {
    if (!(target instanceof Element && target.closest("button, .button"))) return;
    dataset.tapped = target.closest("dialog") ? "dialog" : "page";
    clearTimeout(timer);
    timer = setTimeout(() => delete dataset.tapped, DOUBLE_TAP_MS);
  }
  addEventListener("click", tapped, { capture: true });
}
