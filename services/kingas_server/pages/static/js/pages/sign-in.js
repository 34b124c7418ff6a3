// A player needs only a name. Staff, and players from another device, paste their token.

import { api, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { go, reload } from "../core/navigation.js";
import { player, signIn, signOut } from "../core/session.js";
import { actions, button, field, form, hint, sheet } from "../core/widgets.js";

/** Asks for a name, unless the visitor has given one before. */
export function nameField() {
  const me = player();
  if (me) return hint(t("playing.as"), " ", h("b", {}, h("bdi", {}, me.name)));
  return field(
    t("name.yours"),
    h("input", { name: "name", required: true, maxlength: 60, autocomplete: "nickname", "data-first": true }),
  );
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
  /** @type {Omit<Caller, "role">} */
  const { id, name, token } = await api(null).post("/players", { name: String(data.get("name")).trim() });
  const caller = { id, name, token, role: "player" };
  signIn(caller);
  return caller;
}

/** @param {string} label @param {() => void} done @param {string[]} [roles] those that will do */
export function tokenForm(label, done, roles) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", "data-first": true });
  return form(field(label, input), t("sign.in"), async () => {
    const token = input.value.trim();
    if (!/^[!-~]+$/.test(token)) throw new Problem(401, "unauthenticated", "");
    /** @type {Omit<Caller, "token">} */
    const me = await api({ id: "", role: "", name: null, token }).get("/me");
    if (roles && !roles.includes(me.role)) throw new Error(t("sign.wrong.role"));
    signIn({ ...me, token });
    done();
  });
}

/** @param {Caller} me */
function device(me) {
  const another = async () => {
    /** @type {{token: string}} */
    const { token } = await api(me).post(`/players/${me.id}/tokens`, {});
    openDialog(t("device.other"), () => [
      h("p", {}, t("device.how")),
      field(t("token"), h("input", { readonly: true, value: token })),
    ]);
  };
  const leave = async () => {
    if (!(await confirmed(t("sign.out"), t("sign.out.warning"), t("sign.out")))) return;
    signOut(me);
    go("/");
  };
  return [nameField(), actions(button(t("device.other"), another), button(t("sign.out"), leave))];
}

/** @param {Visit} visit */
export function signInPage({ query }) {
  const me = player();
  return sheet(
    t("sign.in"),
    me ? device(me) : h("p", {}, t("sign.why")),
    tokenForm(t("token"), () => go(query.get("back") ?? "/")),
  );
}
