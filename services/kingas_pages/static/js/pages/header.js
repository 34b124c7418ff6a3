// The bar at the top of every page.

import { h } from "../core/dom.js";
import { language, t, term } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { player, signOut, staff } from "../core/session.js";
import { kept } from "../core/storage.js";
import { button, link } from "../core/widgets.js";
import { inboxCount } from "../inbox/count.js";

const PLACES = ["new", "lobby", "clubs", "history", "leaderboard", "rules", "check", "arbiter", "auditor"];

function languageButton() {
  const [code, name] = language() === "lt" ? ["en", "English"] : ["lt", "Lietuviškai"];
  const change = () => {
    kept.set("language", code);
    reload();
  };
  return button(name, change, { lang: code, class: "quiet" });
}

function whoIsHere() {
  const [key, me] = [staff(), player()];
  if (!key) return me ? link(h("bdi", {}, me.name), "/me", "me") : link(t("sign.in"), "/sign-in", "me");
  const leave = () => {
    signOut(key);
    reload();
  };
  return button(`${term("role", key.role)} · ${t("sign.out")}`, leave, { class: "quiet me" });
}

export function header() {
  const here = /[?&]club=/.test(location.hash) ? "clubs" : location.hash.slice(2).split(/[/?]/)[0];
  const links = [...PLACES, ...(staff()?.role === "admin" ? ["admin"] : [])].map((place) =>
    h("a", { href: `#/${place}`, "aria-current": place === here && "page" }, term("nav", place)),
  );
  const menu = h(
    "nav",
    { id: "menu", "aria-label": t("menu") },
    links,
    h("span", { class: "aside" }, whoIsHere(), languageButton()),
  );
  /** @type {HTMLButtonElement} */
  const toggle = button(
    t("menu"),
    () => toggle.setAttribute("aria-expanded", String(menu.classList.toggle("shown"))),
    {
      class: "quiet toggle",
      "aria-expanded": "false",
      "aria-controls": "menu",
    },
  );
  return [
    link([h("img", { src: "/static/icon.svg", alt: "" }), "Kingas"], "/", "brand"),
    inboxCount(),
    toggle,
    menu,
  ];
}
