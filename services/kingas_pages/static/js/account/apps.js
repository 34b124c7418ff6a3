// The frontends that know a player: what each may do, and linking another.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify, openDialog } from "../core/feedback.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { accountName } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { actions, button, choice, form, hint } from "../core/widgets.js";
import { removal } from "./lists.js";

/** @type {("seats" | "money")[]} */
const ALLOWANCES = ["seats", "money"];

/** @param {string[]} allowed */
const choices = (allowed) =>
  ALLOWANCES.map((name) =>
    choice(term("allow", name), { name, checked: allowed.includes(name) }, term("allow.note", name)),
  );

/** @param {FormData} data */
const chosen = (data) => ({ allow: ALLOWANCES.filter((name) => data.has(name)) });

/** @param {Caller} me */
function linkApp(me) {
  openDialog(t("app.link"), (close) => [
    h("p", {}, t("app.link.what")),
    form(choices([]), t("app.link.code"), async (data) => {
      const { code, expires_at } = await api(me).createLinkCode(me.id, chosen(data));
      close();
      openDialog(t("app.link"), () => [
        h("p", {}, t("app.link.how")),
        h("p", { class: "link-code", translate: "no" }, code),
        hint(t("code.until", { time: moment(expires_at) })),
      ]).addEventListener("close", reload, { once: true });
    }),
  ]);
}

/** @param {Caller} me @param {Api.FrontendLink} frontend */
function app(me, { name, created_player, allow, club, held_by }) {
  const own = club ? name.slice(club.length + 1) : name;
  const unlink = () => api(me).unlinkFrontend(me.id, { name });
  const save = async (/** @type {FormData} */ data) => {
    await api(me).allowFrontend(me.id, chosen(data), { name });
    notify(t("app.saved"));
  };
  return Promise.all(held_by.map((id) => api(me).getPlayer(id))).then((holders) => {
    const names = Object.fromEntries(holders.map((holder) => [holder.id, holder.name]));
    const held = held_by.map((id) => accountName(id, names)).join(", ");
    return h(
      "section",
      { class: "app" },
      h("h3", {}, h("bdi", {}, own)),
      hint(t(created_player ? "app.created" : "app.linked"), held && ` ${t("app.held", { names: held })}`),
      form(choices(allow), t("app.save"), save),
      !created_player && actions(removal(unlink, t("app.unlink"), t("app.unlink.warning"))),
    );
  });
}

/** @param {Caller} me @param {Api.Account} account */
export async function appList(me, { frontends }) {
  // A frontend may know one player by several ids.
  const each = new Map(frontends.toReversed().map((frontend) => [frontend.name, frontend]));
  return [
    await Promise.all([...each.values()].reverse().map((frontend) => app(me, frontend))),
    actions(button(t("app.link"), () => linkApp(me))),
  ];
}
