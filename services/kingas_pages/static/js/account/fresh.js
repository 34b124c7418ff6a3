// Asking for the password or a passkey again, before a change that a token alone may not make.

import { api, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { player, signIn } from "../core/session.js";
import { form } from "../core/widgets.js";
import { passwordField } from "./fields.js";
import { askForPasskey, passkeySupport } from "./passkeys.js";

/** @param {Caller} me @returns {Promise<Caller>} */
async function signInAgain(me) {
  const [{ login, passkeys }, { usable }] = await Promise.all([api(me).getAccount(me.id), passkeySupport()]);
  const byPasskey = usable && passkeys.length > 0;
  return new Promise((resolve, reject) => {
    const dialog = openDialog(t("fresh"), (close) => {
      const prove = async (/** @type {Api.NewSignIn} */ credentials) => {
        const { id, token } = await api(null).signIn(credentials);
        if (id !== me.id) throw new Error(t("fresh.other"));
        resolve({ ...me, token, pasted: false });
        close();
      };
      return [
        h("p", {}, t(login || byPasskey ? "fresh.why" : "passkey.unusable")),
        byPasskey && form([], t("sign.passkey"), async () => prove({ passkey: await askForPasskey() })),
        login &&
          form(passwordField(t("password"), "password", false), t("sign.password"), (data) =>
            prove({ login, password: String(data.get("password")) }),
          ),
      ];
    });
    dialog.addEventListener("close", () => reject(new Error(t("fresh.stopped"))));
  });
}

/**
 * Makes a change, after a new sign-in if the server asks for one. That replaces the token, so draw the page again.
 * @param {Caller} me @param {(me: Caller) => Promise<unknown>} change
 */
export async function freshly(me, change) {
  const now = player();
  let fresh = now?.id === me.id ? now : me;
  try {
    await change(fresh);
  } catch (error) {
    if (!(error instanceof Problem && error.code === "fresh_sign_in_needed")) throw error;
    fresh = await signInAgain(fresh);
    signIn(fresh);
    await change(fresh);
  }
  if (fresh.token === me.token) return;
  const old = (await api(me).allDevices(me.id)).find(({ current }) => current);
  await api(me).revokeDevice(me.id, String(old?.id));
}
