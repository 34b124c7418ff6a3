// A link code on the screen, to scan or to type.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/feedback.js";
import { moment } from "../core/format.js";
import { t } from "../core/language.js";
import { staff } from "../core/session.js";
import { button, hint } from "../core/widgets.js";

/** @param {string} title @param {{code: string, qr: string, expires_at: string}} issued */
export function showLinkCode(title, { code, qr, expires_at }) {
  return openDialog(title, () => [
    h("p", {}, t("code.how")),
    h("img", { class: "qr", src: qr, alt: t("code.qr") }),
    h("p", { class: "link-code", translate: "no" }, code),
    hint(t("code.until", { time: moment(expires_at) })),
  ]);
}

/** @param {Caller} caller @param {string} id the player @param {string} label */
export const linkCodeButton = (caller, id, label) =>
  button(label, async () => showLinkCode(label, await api(caller).createLinkCode(id)));

/** For an admin, on the page of a player who has lost everything. @param {string} id */
export function recoveryOffer(id) {
  const admin = staff();
  if (admin?.role !== "admin") return null;
  return [h("p", {}, linkCodeButton(admin, id, t("recovery.issue"))), hint(t("recovery.note"))];
}
