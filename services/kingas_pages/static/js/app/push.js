// Having notices pushed to this device. The browser's question is put only after a tap on our own.

import { api } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t, WORDS } from "../core/language.js";
import { player } from "../core/session.js";
import { kept } from "../core/storage.js";
import { actions, button, hint } from "../core/widgets.js";

/** What this browser has subscribed, and for whom. @returns {{id: string, player: string, endpoint: string, key: string} | null} */
const subscribed = () => kept.get("push");

const canPush = () =>
  "PushManager" in globalThis && "Notification" in globalThis && "serviceWorker" in navigator;

export const isPushed = () => canPush() && Notification.permission === "granted" && subscribed() !== null;

/** Only Safari on an iPhone or iPad has `standalone`, and it pushes only to an app on the Home Screen. */
const needsHomeScreen = () => Reflect.get(navigator, "standalone") === false && !canPush();

/** A pushed notice shows on a locked screen, so its words hold no name and no amount. */
export async function leaveWordsForWorker() {
  if (!isPushed()) return;
  const keys = /** @type {import("../core/language.js").Key[]} */ (Object.keys(WORDS));
  const words = keys
    .filter((key) => key.startsWith("pushed."))
    .map((key) => [key.slice("pushed.".length), t(key)]);
  await (await caches.open("kingas-words")).put(
    new Request("/push-words"),
    new Response(JSON.stringify(Object.fromEntries(words))),
  );
}

/** @param {Caller} me */
async function subscribe(me) {
  const { push_key: key } = await api(null).getSite();
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // A browser keeps to the key that it first subscribed with, and a server's changes with its signing key.
  if (subscribed()?.key !== key) await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const body = /** @type {Api.NewPushSubscription} */ (/** @type {unknown} */ (subscription.toJSON()));
  const { id } = await api(me).subscribeToPush(me.id, body);
  kept.set("push", { id, player: me.id, endpoint: subscription.endpoint, key });
  await leaveWordsForWorker();
}

/** The push service then answers 410, so the server forgets it too, even if it cannot be told now. */
async function unsubscribe() {
  kept.set("push", null);
  const registration = await navigator.serviceWorker.getRegistration();
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
}

/** Renews the subscription, which a browser or a restored server may have lost, and ends it when its player leaves. */
export function keepPushing() {
  const isStranded = () => subscribed() && subscribed()?.player !== player()?.id;
  addEventListener("callerchange", () => isStranded() && unsubscribe());
  const me = player();
  if (isStranded()) unsubscribe();
  // It is tried again at the next visit.
  else if (me && isPushed()) subscribe(me).catch(() => {});
}

/**
 * The switch for this device. As an `offer` it shows only while there is something to switch on, and can be declined.
 * @param {Caller} me
 */
export function pushSwitch(me, { offer = false } = {}) {
  const holder = h("div", { class: offer ? "paper push" : "push" });
  const redrawing = (/** @type {() => unknown} */ work) => async () => {
    await work();
    draw();
  };
  const switchOn = redrawing(async () => {
    if ((await Notification.requestPermission()) !== "granted") return;
    await subscribe(me).catch((error) => {
      throw error instanceof DOMException ? new Error(t("push.failed")) : error;
    });
  });
  const switchOff = redrawing(async () => {
    const id = subscribed()?.id ?? "";
    await unsubscribe();
    await api(me)
      .unsubscribeFromPush(me.id, id)
      .catch(() => {});
  });
  const decline =
    offer &&
    button(
      t("push.decline"),
      redrawing(() => kept.set("push.declined", true)),
    );

  function content() {
    if (offer && (isPushed() || kept.get("push.declined"))) return null;
    if (needsHomeScreen()) return [h("p", {}, t("push.iphone")), actions(decline)];
    if (!canPush()) return !offer && hint(t(isSecureContext ? "push.unsupported" : "push.insecure"));
    if (Notification.permission === "denied") return !offer && hint(t("push.denied"));
    if (isPushed()) return [h("p", {}, t("push.is.on")), actions(button(t("push.off"), switchOff))];
    return [
      h("p", {}, t("push.lead")),
      actions(button(t("push.on"), switchOn, { class: "primary" }), decline),
    ];
  }

  const draw = () => fill(holder, content());
  draw();
  return holder;
}
