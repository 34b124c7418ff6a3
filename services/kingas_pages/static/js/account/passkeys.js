// The browser's side of passkeys.

import { api } from "../core/api.js";
import { t } from "../core/language.js";

/** Whether passkeys work on this page and, if only its address is in the way, where they do. */
export async function passkeySupport() {
  const { public_url } = await api(null).getSite();
  // WebAuthn takes no IP address, not even this machine's.
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const home = public_url ?? (local ? location.origin.replace(location.hostname, "localhost") : null);
  if (home !== location.origin) return { usable: false, elsewhere: home };
  return { usable: Boolean(globalThis.PublicKeyCredential?.parseRequestOptionsFromJSON), elsewhere: null };
}

/** @param {Promise<Credential | null>} ceremony */
async function answerOf(ceremony) {
  try {
    return /** @type {PublicKeyCredential} */ (await ceremony).toJSON();
  } catch (error) {
    const known = error instanceof DOMException && error.name === "InvalidStateError";
    throw new Error(t(known ? "passkey.known" : "passkey.stopped"));
  }
}

/** @param {Caller} me */
export async function addPasskey(me) {
  const { options } = await api(me).startPasskeyRegistration(me.id);
  const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(
    /** @type {PublicKeyCredentialCreationOptionsJSON} */ (options),
  );
  const credential = await answerOf(navigator.credentials.create({ publicKey }));
  await api(me).addPasskey(me.id, { credential });
}

/** The answer of a passkey that the visitor picks, for signing in. */
export async function askForPasskey() {
  const { options } = await api(null).startPasskeySignIn();
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(
    /** @type {PublicKeyCredentialRequestOptionsJSON} */ (options),
  );
  return answerOf(navigator.credentials.get({ publicKey }));
}
