// A guest needs only a name. A player comes back with a passkey, a password or a code, and staff paste their key.

import { loginField, passwordField } from "../account/fields.js";
import { askForPasskey, passkeySupport } from "../account/passkeys.js";
import { mayLeavePlayer } from "../account/securing.js";
import { api, Problem, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { go, reload } from "../core/navigation.js";
import { player, signIn } from "../core/session.js";
import { field, form, hint, link, sheet } from "../core/widgets.js";

/** A scanned code is kept here and not in the address, where the browser's history would hold it. */
let scanned = "";

/** Asks for a name, unless the visitor has given one before. */
export function nameField() {
  const me = player();
  if (me) return hint(t("playing.as"), " ", h("b", {}, h("bdi", {}, me.name)));
  const back = location.hash.slice(1).replace(/^\/$/, "");
  return [
    field(
      t("name.yours"),
      h("input", {
        name: "name",
        required: true,
        maxlength: 60,
        autocomplete: "nickname",
        "data-first": true,
      }),
    ),
    hint(link(t("sign.return"), withQuery("/sign-in", { back }))),
  ];
}

/** The visitor as a player, signed up now if the form held a `nameField`. @param {FormData} data */
export async function asPlayer(data) {
  const known = player();
  if (known) return known;
  if (!data.has("name")) {
    // The token has died since the form was drawn.
    reload();
    throw new Problem(401, "unauthenticated", "");
  }
  return becomePlayer(await api(null).createPlayer({ name: String(data.get("name")).trim() }));
}

/** @param {Api.PlayerToken} answer */
async function becomePlayer({ id, name, token }) {
  const caller = { id, name, token, role: "player" };
  // If this fails, the first act that binds money does it.
  await api(caller)
    .bindDevice()
    .catch(() => {});
  signIn(caller);
  return caller;
}

/** @param {string} label @param {(caller: Caller) => unknown} done @param {string[]} [roles] those that will do */
export function tokenForm(label, done, roles) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", "data-first": true });
  return form(field(label, input), t("sign.in"), async () => {
    const token = input.value.trim();
    if (!/^[!-~]+$/.test(token)) throw new Problem(401, "unauthenticated", "");
    const me = await api({ id: "", role: "", name: null, token }).getMe();
    if (roles && !roles.includes(me.role)) throw new Error(t("sign.wrong.role"));
    if (me.role === "player" && me.id !== player()?.id && !(await mayLeavePlayer(t("sign.anyway")))) return;
    const caller = { ...me, token, pasted: true };
    signIn(caller);
    await done(caller);
  });
}

/** Back to where the visitor came from, or else to their seat. @param {Caller} caller @param {string | null} back */
async function carryOn(caller, back) {
  if (back || caller.role !== "player") return go(back || "/");
  const { items } = await api(caller).listPartijas({ player: caller.id, status: "playing", limit: 2 });
  go(items.length === 1 ? `/table/${items[0].id}` : "/");
}

/** @param {Visit} visit */
export async function signInPage({ query }) {
  if (query.has("code")) {
    scanned = query.get("code") ?? "";
    history.replaceState(null, "", "#/sign-in");
  }
  const done = (/** @type {Caller} */ caller) => carryOn(caller, query.get("back"));
  // The warning comes first, since a code is good only once.
  const enter = async (/** @type {() => object | Promise<object>} */ credentials) => {
    if (!(await mayLeavePlayer(t("sign.anyway")))) return;
    const caller = await becomePlayer(await api(null).signIn(await credentials()));
    scanned = "";
    await done(caller);
  };
  const typed = (/** @type {FormData} */ data) => enter(() => Object.fromEntries(data));
  const code = h("input", {
    name: "code",
    value: scanned,
    required: true,
    maxlength: 64,
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  // It takes a tap even when it was scanned, so that no link can change who the visitor is.
  const byCode = [
    h("h2", {}, t("sign.code.title")),
    form([field(t("code"), code), hint(t("sign.code.where"))], t("sign.code"), typed),
  ];
  const { usable } = await passkeySupport();
  return sheet(
    t("sign.in"),
    player() ? nameField() : h("p", {}, t("sign.why")),
    scanned && byCode,
    scanned && h("h2", {}, t("sign.otherwise")),
    usable && form([], t("sign.passkey"), () => enter(async () => ({ passkey: await askForPasskey() }))),
    form([loginField(), passwordField(t("password"), "password", false)], t("sign.password"), typed),
    !scanned && byCode,
    h("details", {}, h("summary", {}, t("sign.token")), tokenForm(t("token"), done)),
  );
}
