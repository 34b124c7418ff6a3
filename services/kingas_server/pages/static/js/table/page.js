// One table, followed live. All its state is the server's, so a reload loses nothing.

import { keepReceipt } from "../board/proofs.js";
import { api, withQuery } from "../core/api.js";
import { h, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { player, reader } from "../core/session.js";
import { follow } from "../core/stream.js";
import { pacer } from "./pacer.js";
import { playingTable } from "./playing.js";
import { keepInvite, keptInvite } from "./seating.js";
import { waitingRoom } from "./waiting.js";

const WORTH_A_RECEIPT = ["partija_started", "deal_scored", "dispute_ruled"];
const TICK_MS = 500;

/** @param {Visit} visit */
export async function tablePage({ params: [id], query, signal }) {
  const caller = player() ?? reader();
  const invite = query.get("invite") ?? keptInvite(id);
  /** @type {View} */
  const first = await api(caller).get(withQuery(`/partijas/${id}`, { invite }));
  if (first.status === "open") keepInvite(id, invite);

  const holder = h("div");
  const offline = h("p", { class: "offline", role: "status" });
  const following = new AbortController();
  const hangUp = () => following.abort();
  const add = pacer(first, show);
  const table = playingTable(caller, first, add);
  let current = first;

  /** @param {import("../board/scene.js").Scene} scene */
  function show(scene) {
    if (signal.aborted) return;
    current = scene.view;
    if (!current.deal) return patch(holder, waitingRoom(caller, current, hangUp));
    if (!holder.contains(table.element)) holder.replaceChildren(table.element);
    table.show(scene);
  }

  // A receipt that fails to come now is made good by the next one.
  const receipt = () =>
    current.you !== null &&
    keepReceipt(caller, id).then(
      () => current.deal && table.draw(),
      () => {},
    );

  show({ view: first });
  if (first.deal) receipt();
  // An invite shows a private table but opens no stream: that takes a seat.
  const mayFollow =
    first.you !== null || first.visibility === "public" || first.opened_by === caller?.id || first.deal;
  if (mayFollow && !signal.aborted) {
    const ticking = setInterval(() => current.deadline && table.draw(), TICK_MS);
    signal.addEventListener("abort", hangUp);
    /** @type {import("../core/stream.js").Listener} */
    const listener = {
      view: add,
      event(event) {
        add(event);
        if (WORTH_A_RECEIPT.includes(event.type)) receipt();
      },
      connection: (connected) => patch(offline, !connected && t("offline")),
    };
    follow(caller, id, first.seq, listener, following.signal)
      .catch((error) =>
        patch(
          offline,
          t("offline.for.good"),
          " ",
          h("button", { type: "button", onclick: reload, title: String(error) }, t("retry")),
        ),
      )
      .finally(() => clearInterval(ticking));
  }
  return [offline, holder];
}
