// A player's devices, passkeys and frontends, each with a button that takes it away.

import { api, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed } from "../core/feedback.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { actions, button } from "../core/widgets.js";

// The first that matches counts, since most browsers also give the names of older ones.
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Samsung: /SamsungBrowser/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  Android: /Android/,
  iPhone: /iPhone/,
  iPad: /iPad/,
  Windows: /Windows/,
  Mac: /Macintosh/,
  Linux: /Linux|X11/,
};

/** @param {string | null} userAgent */
function deviceName(userAgent) {
  if (!userAgent) return t("device.unknown");
  const known = [BROWSERS, SYSTEMS].flatMap(
    (names) => Object.entries(names).find(([, pattern]) => pattern.test(userAgent))?.[0] ?? [],
  );
  return known.join(", ") || userAgent.slice(0, 40);
}

/** @param {string} name @param {(string | null)[]} facts @param {Child} control */
const item = (name, facts, control) =>
  h(
    "li",
    {},
    h("div", {}, h("b", {}, h("bdi", {}, name)), h("small", {}, facts.filter(Boolean).join(" · "))),
    control,
  );

/** @param {Child[]} items */
const list = (items) => items.length > 0 && h("ul", { class: "listing" }, items);

/** @param {Passkey | Device} entry */
const times = ({ created_at, last_used_at }) => [
  created_at && t("device.since", { time: moment(created_at) }),
  last_used_at !== created_at && last_used_at ? t("device.used", { time: moment(last_used_at) }) : null,
];

/** @param {Caller} me @param {string} path below the player's @param {string} label @param {string} warning */
function removal(me, path, label, warning) {
  const remove = async () => {
    if (!(await confirmed(label, warning, label))) return;
    await api(me).remove(`/players/${me.id}${path}`).finally(reload);
  };
  return button(label, remove, { class: "danger" });
}

/** @param {Caller} me @param {Device[]} devices */
export function deviceList(me, devices) {
  const recency = (/** @type {Device} */ { current, last_used_at }) =>
    `${Number(current)}${last_used_at ?? ""}`;
  const items = devices
    .toSorted((a, b) => recency(b).localeCompare(recency(a)))
    .map((device) =>
      item(
        deviceName(device.user_agent),
        [device.method && term("method", device.method), ...times(device)],
        device.current
          ? h("span", { class: "you" }, t("device.this"))
          : removal(me, `/devices/${device.id}`, t("device.revoke"), t("device.revoke.warning")),
      ),
    );
  return [
    list(items),
    devices.length > 1 && actions(removal(me, "/devices", t("devices.revoke"), t("devices.revoke.warning"))),
  ];
}

/** @param {Caller} me @param {Account} account */
export function passkeyList(me, { passkeys, login }) {
  const warning = t(login || passkeys.length > 1 ? "passkey.remove.warning" : "passkey.remove.last");
  const remove = (/** @type {string} */ id) => removal(me, `/passkeys/${id}`, t("passkey.remove"), warning);
  return list(
    passkeys.map((passkey) => item(deviceName(passkey.user_agent), times(passkey), remove(passkey.id))),
  );
}

/** @param {Caller} me @param {Account} account */
export function frontendList(me, { frontends }) {
  const unlink = (/** @type {string} */ name) =>
    removal(me, withQuery("/frontends", { name }), t("app.unlink"), t("app.unlink.warning"));
  return list(
    frontends.map(({ name, created_player }) =>
      item(name, [t(created_player ? "app.created" : "app.linked")], !created_player && unlink(name)),
    ),
  );
}
