// Giving a guest a way back in, and warning one who is about to lose the only way that they have.

import { api, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, notify, openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName } from "../core/names.js";
import { player } from "../core/session.js";
import { kept } from "../core/storage.js";
import { actions, button, field, form, hint } from "../core/widgets.js";
import { addPasskey, passkeySupport } from "./passkeys.js";

/** Null for a token that reaches only one club. @param {Caller} me @returns {Promise<Api.Account | null>} */
export async function accountOf(me) {
  try {
    return await api(me).getAccount(me.id);
  } catch (error) {
    if (error instanceof Problem && error.status === 403) return null;
    throw error;
  }
}

/** @param {string | null} value */
export const loginField = (value = null) =>
  field(
    t("login"),
    h("input", {
      name: "login",
      value,
      required: true,
      maxlength: 100,
      autocomplete: "username",
      autocapitalize: "none",
      spellcheck: "false",
    }),
  );

/** @param {string} label @param {string} name @param {boolean} isNew */
export const passwordField = (label, name, isNew) =>
  field(
    label,
    h("input", {
      name,
      type: "password",
      required: true,
      minlength: isNew && 8,
      maxlength: 256,
      autocomplete: isNew ? "new-password" : "current-password",
    }),
  );

/** @param {Caller} me @param {Api.Account} account @param {() => void} done */
export function passwordForm(me, account, done) {
  const fields = [
    loginField(account.login),
    account.needs_old_password && passwordField(t("password.old"), "old_password", false),
    passwordField(t(account.login ? "password.new" : "password"), "password", true),
    hint(t("password.rule")),
  ];
  return form(fields, t("password.save"), async (data) => {
    await api(me).setPassword(
      me.id,
      /** @type {Api.NewPassword} */ (/** @type {object} */ (Object.fromEntries(data))),
    );
    notify(t("password.saved"));
    done();
  });
}

/** A form, so that a failure shows inside a dialog too. @param {Caller} me @param {() => void} done */
export const passkeyForm = (me, done) =>
  form([], t("passkey.add"), async () => {
    await addPasskey(me);
    notify(t("passkey.added"));
    done();
  });

/**
 * Call before seating the visitor for money. It asks a guest once, and throws if they close the question.
 * @param {Caller} me
 */
export async function askToSecure(me) {
  if (kept.get("unsecured") === me.id) return;
  const [account, { usable }] = await Promise.all([accountOf(me), passkeySupport()]);
  if (!account || account.secured) return;
  await new Promise((resolve, reject) => {
    const dialog = openDialog(t("secure"), (close) => {
      const done = () => {
        resolve(null);
        close();
      };
      const skip = () => {
        kept.set("unsecured", me.id);
        done();
      };
      return [
        h("p", {}, t("secure.why")),
        usable && [passkeyForm(me, done), h("p", { class: "or" }, t("secure.or"))],
        passwordForm(me, account, done),
        actions(button(t("secure.skip"), skip)),
      ];
    });
    dialog.addEventListener("close", () => reject(new Error(t("secure.not.seated"))));
  });
}

/** What a guest would leave behind, as sentences. @param {Caller} me */
async function atRisk(me) {
  if ((await accountOf(me))?.secured ?? true) return [];
  /** @param {Api.PartijaStatus} status */
  const tables = (status) => api(me).listPartijas({ player: me.id, status, limit: 1 });
  const [balances, open, playing] = await Promise.all([
    api(me).allBalances(),
    tables("open"),
    tables("playing"),
  ]);
  const sums = balances.filter(({ amount }) => amount).map(({ amount, currency }) => money(amount, currency));
  return [
    ...(sums.length ? [t("risk.balance", { amounts: sums.join("; ") })] : []),
    ...(open.items.length + playing.items.length ? [t("risk.seat")] : []),
  ];
}

/** Whether the browser's player may be replaced or forgotten. @param {string} yes the button that goes on */
export async function mayLeavePlayer(yes, { always = false } = {}) {
  const me = player();
  if (!me) return true;
  const risks = await atRisk(me).catch((error) => {
    // A dead token leaves nothing to lose.
    if (error instanceof Problem && error.status === 401) return [];
    throw error;
  });
  if (!risks.length && !always) return true;
  const warning = [
    t("risk.guest", { name: accountName(me.id, { [me.id]: me.name }) }),
    ...risks,
    t("risk.advice"),
  ];
  return confirmed(t("risk"), warning.join(" "), yes);
}
