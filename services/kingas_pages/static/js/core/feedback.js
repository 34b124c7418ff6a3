// Telling the visitor what happened: a passing notice, or a dialog.

import { byId, fill, h } from "./dom.js";
import { explain } from "./errors.js";
import { day } from "./format.js";
import { t } from "./language.js";

export { explain };

const NOTICE_MS = 6000;

/** @param {string} text */
export function notify(text) {
  const notice = h("p", { popover: "manual" }, text);
  fill(byId("notice"), notice);
  // Only a popover is drawn over a dialog. Older browsers show it as a plain paragraph.
  notice.showPopover?.();
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/** A click handler that runs once at a time and reports its failure. @param {() => unknown} work */
export function attempt(work) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      await work();
    } catch (error) {
      notify(explain(error));
    } finally {
      running = false;
    }
  };
}

/** @param {string} title @param {(close: () => void) => Child} content */
export function openDialog(title, content) {
  const close = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "paper", "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    content(close),
    h("button", { type: "button", class: "close", "aria-label": t("close"), onclick: close }, "×"),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} title @param {string} warning @param {string} yes @returns {Promise<boolean>} */
export function confirmed(title, warning, yes) {
  return new Promise((resolve) => {
    const dialog = openDialog(title, (close) => {
      const agree = () => {
        resolve(true);
        close();
      };
      return [
        h("p", {}, warning),
        h(
          "div",
          { class: "actions" },
          h("button", { type: "button", class: "primary", onclick: close }, t("go.back")),
          h("button", { type: "button", class: "danger", onclick: agree }, yes),
        ),
      ];
    });
    dialog.addEventListener("close", () => resolve(false));
  });
}

/**
 * Sends a request with a date in it. If that is over a year ago, the visitor is asked whether they mean it.
 * @template T @param {string} date @param {(insist: boolean) => Promise<T>} send @returns {Promise<T | null>} null if they do not
 */
export const insisting = (date, send) =>
  send(false).catch(async (error) => {
    if (error?.code !== "date_too_old") throw error;
    return (await confirmed(day(date), t("error.date_too_old"), t("date.insist"))) ? send(true) : null;
  });

/** Hands the visitor a file. @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
