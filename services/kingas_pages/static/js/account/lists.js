// A player's devices and passkeys, each with a button that takes it away.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed } from "../core/feedback.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { actions, button } from "../core/widgets.js";
import { freshly } from "./fresh.js";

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

/** @param {Api.Passkey | Api.Device} entry */
const times = ({ created_at, last_used_at }) => [
  created_at && t("device.since", { time: moment(created_at) }),
  last_used_at !== created_at && last_used_at ? t("device.used", { time: moment(last_used_at) }) : null,
];

/** @param {() => Promise<unknown>} takeAway @param {string} label @param {string} warning */
export function removal(takeAway, label, warning) {
  const remove = async () => {
    if (!(await confirmed(label, warning, label))) return;
    await takeAway().finally(reload);
  };
  return button(label, remove, { class: "danger" });
}

/** @param {Caller} me @param {Api.Device[]} devices */
export function deviceList(me, devices) {
  const recency = (/** @type {Api.Device} */ { current, last_used_at }) =>
    `${Number(current)}${last_used_at ?? ""}`;
  const items = devices
    .toSorted((a, b) => recency(b).localeCompare(recency(a)))
    .map((device) =>
      item(
        device.frontend?.replace(/^\w+\//, "") ?? deviceName(device.user_agent),
        [
          device.method && term("method", device.frontend ? "frontend" : device.method),
          ...times(device),
          device.key ? t("device.key", { key: device.key.slice(0, 16) }) : null,
        ],
        device.current
          ? h("span", { class: "you" }, t("device.this"))
          : removal(
              () => api(me).revokeDevice(me.id, device.id),
              t("device.revoke"),
              t("device.revoke.warning"),
            ),
      ),
    );
  return [
    list(items),
    devices.length > 1 &&
      actions(
        removal(() => api(me).revokeOtherDevices(me.id), t("devices.revoke"), t("devices.revoke.warning")),
      ),
  ];
}

/** @param {Caller} me @param {Api.Account} account */
export function passkeyList(me, { passkeys, login }) {
  const warning = t(login || passkeys.length > 1 ? "passkey.remove.warning" : "passkey.remove.last");
  const remove = (/** @type {string} */ id) =>
    removal(() => freshly(me, (fresh) => api(fresh).removePasskey(me.id, id)), t("passkey.remove"), warning);
  return list(
    passkeys.map((passkey) => item(deviceName(passkey.user_agent), times(passkey), remove(passkey.id))),
  );
}
