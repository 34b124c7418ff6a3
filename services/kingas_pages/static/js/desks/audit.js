// The server's audit of one partija: its record verified, and held against the ledger.

import { fill, h } from "../core/dom.js";
import { explain } from "../core/feedback.js";
import { language, t, term } from "../core/language.js";
import { calls } from "./calls.js";

/** @param {boolean | null} ok null for a check that was not made @param {string} name @param {Child} detail */
export function checkLine(ok, name, detail) {
  const [look, sign, word] =
    ok === null
      ? ["unmade", "?", t("check.unmade")]
      : ok
        ? ["passed", "✓", t("check.passed")]
        : ["failed", "✕", t("check.failed")];
  return h(
    "li",
    { class: look },
    h("span", { class: "tick", role: "img", "aria-label": word }, sign),
    h("div", {}, h("b", {}, name), h("small", {}, detail)),
  );
}

/** @param {Api.PartijaAudit} audit */
export const auditBadge = ({ ok }) =>
  h(
    "span",
    { class: ok ? "badge passed" : "badge failed" },
    ok ? `✓ ${t("audit.sound")}` : `✕ ${t("audit.unsound")}`,
  );

/** The server writes its details in English, so in Lithuanian only a fault's are shown. @param {Api.PartijaAudit} audit */
export const auditChecks = ({ checks }) =>
  h(
    "ul",
    { class: "checks" },
    checks.map(({ name, ok, detail }) =>
      checkLine(ok, term("audit", name), (!ok || language() === "en") && h("span", { lang: "en" }, detail)),
    ),
  );

/** Badges that fill in one after another, so that a long list does not flood the server. @param {Caller} caller @param {AbortSignal} signal */
export function auditBadges(caller, signal) {
  /** @type {Map<string, HTMLElement>} */
  const badges = new Map();
  let line = Promise.resolve();
  return (/** @type {string} */ id) => {
    const known = badges.get(id);
    if (known) return known;
    const badge = h("span", {}, "…");
    badges.set(id, badge);
    line = line.then(async () => {
      if (!signal.aborted) fill(badge, await calls(caller).audit(id).then(auditBadge, explain));
    });
    return badge;
  };
}
