// Giving a guest a way back in, and warning one who is about to lose the only way that they have.

import { api, Problem } from "../core/api.js";
import { h, isolated } from "../core/dom.js";
import { confirmed, notify, openDialog } from "../core/feedback.js";
import { t, term } from "../core/language.js";
import { money } from "../core/money.js";
import { accountName } from "../core/names.js";
import { player } from "../core/session.js";
import { kept } from "../core/storage.js";
import { actions, button, form, hint } from "../core/widgets.js";
import { loginField, passwordField } from "./fields.js";
import { freshly } from "./fresh.js";
import { addPasskey, passkeySupport } from "./passkeys.js";

/** Null for a token that a linked frontend got. @param {Caller} me @returns {Promise<Api.Account | null>} */
export async function accountOf(me) {
  try {
    return await api(me).getAccount(me.id);
  } catch (error) {
    if (error instanceof Problem && error.status === 403) return null;
    throw error;
  }
}

/** A frontend that is only linked can play, but can never sign a device in. @param {Api.Account} account */
export const hasWayBack = ({ login, passkeys, frontends }) =>
  Boolean(login || passkeys.length || frontends.some((it) => it.created_player && it.external_id));

/** @param {Caller} me @param {Api.Account} account @param {() => void} done */
export function passwordForm(me, account, done) {
  const fields = [
    loginField(account.login),
    account.needs_old_password && passwordField(t("password.old"), "old_password", false),
    account.needs_old_password && account.passkeys.length > 0 && hint(t("password.forgotten")),
    passwordField(t(account.login ? "password.new" : "password"), "password", true),
    hint(t("password.rule")),
  ];
  return form(fields, t("password.save"), async (data) => {
    const body = /** @type {Api.NewPassword} */ (/** @type {object} */ (Object.fromEntries(data)));
    await freshly(me, (fresh) => api(fresh).setPassword(me.id, body));
    notify(t("password.saved"));
    done();
  });
}

/** A form, so that a failure shows inside a dialog too. @param {Caller} me @param {() => void} done */
export const passkeyForm = (me, done) =>
  form([], t("passkey.add"), async () => {
    await freshly(me, addPasskey);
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
  if (!account || hasWayBack(account) || (await api(me).getMe()).allow) return;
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
  const account = await accountOf(me);
  if (!account || hasWayBack(account)) return [];
  /** @param {Api.PartijaStatus} status */
  const tables = (status) => api(me).listPartijas({ player: me.id, status, limit: 1 });
  const [clubs, open, playing] = await Promise.all([api(me).allClubs(), tables("open"), tables("playing")]);
  const books = [null, ...clubs.map(({ id }) => id)].map((club) =>
    api(me).allBalances({ club, player: me.id }),
  );
  const balances = (await Promise.all(books)).flat();
  const sums = balances.filter(({ amount }) => amount).map(({ amount, currency }) => money(amount, currency));
  const memberships = clubs.map(({ name, roles }) => {
    const held = roles.includes("owner") ? ["owner"] : roles;
    return (
      isolated(name ?? "") +
      (held.length ? ` (${held.map((role) => term("club.role", role)).join(", ")})` : "")
    );
  });
  return [
    ...(clubs.length ? [t("risk.clubs", { clubs: memberships.join("; ") })] : []),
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
