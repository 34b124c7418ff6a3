// Telling a player that somebody else has issued a code for their account, or why they have been signed out.

import { byId, fill, h } from "../core/dom.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { accountName } from "../core/names.js";
import { player, signIn, whyLost } from "../core/session.js";
import { kept } from "../core/storage.js";
import { actions, button, link } from "../core/widgets.js";
import { accountOf } from "./securing.js";

const ASK_EVERY_MS = 60_000;

/** @type {{token: string, at: number, recoveries: Api.Recovery[]}} */
let asked = { token: "", at: 0, recoveries: [] };

/** @param {Api.Recovery} recovery */
export function describeRecovery({ issued_by, issuer_role, issuer_name, issued_at, used_at }) {
  const name = issuer_name && ` (${accountName(issued_by, { [issued_by]: issuer_name })})`;
  const issued = t("recovery.issued", {
    who: term("role", issuer_role) + (name ?? ""),
    time: moment(issued_at),
  });
  return `${issued} ${used_at ? t("recovery.used", { time: moment(used_at) }) : t("recovery.unused")}`;
}

function draw() {
  const why = whyLost();
  if (why) return fill(byId("alert"), h("div", { class: "paper" }, h("p", {}, term("lost", why))));
  const me = player();
  // A newer code must not hide that an older one was used.
  const told = asked.token === me?.token ? asked.recoveries.filter((it, at) => !at || it.used_at) : [];
  // A code that has been used since it was seen is news again.
  const state = (/** @type {Api.Recovery} */ { id, used_at }) => `${id} ${used_at}`;
  const news = told.filter((recovery) => !kept.get("recovery")?.includes(state(recovery)));
  if (!news.length) return fill(byId("alert"));
  const seen = () => {
    kept.set("recovery", told.map(state).join());
    draw();
  };
  const text = h("p", {}, news.map(describeRecovery).join(" "), " ", t("recovery.advice"));
  const choices = actions(link(t("me"), "/me", "button"), button(t("recovery.seen"), seen));
  fill(byId("alert"), h("div", { class: "paper" }, text, choices));
}

/** Keeps the warning above every page up to date, and with it a name that was changed on another device. */
export function watchAccount() {
  const me = player();
  if (me && (me.token !== asked.token || Date.now() - asked.at > ASK_EVERY_MS)) {
    asked = { token: me.token, at: Date.now(), recoveries: [] };
    const heard = (/** @type {Api.Account | null} */ account) => {
      if (!account || player()?.token !== me.token) return;
      const { name, recoveries } = account;
      asked.recoveries = recoveries;
      if (name !== me.name && player()?.name === me.name) signIn({ ...me, name });
      draw();
    };
    // The page reports its own failures, and this is asked again.
    accountOf(me).then(heard, () => {});
  }
  draw();
}
