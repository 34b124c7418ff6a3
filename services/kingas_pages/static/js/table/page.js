// One table, followed live. All its state is the server's, so a reload loses nothing.

import { keepReceipt } from "../board/proofs.js";
import { api, Problem } from "../core/api.js";
import { h, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { nameTab, reload } from "../core/navigation.js";
import { player, reader } from "../core/session.js";
import { follow } from "../core/stream.js";
import { callOf, noteSeat } from "./calling.js";
import { closedTable, findInvitation, watchSeats } from "./invitation.js";
import { pacer } from "./pacer.js";
import { playingTable } from "./playing.js";
import { keepInvite, keptInvite } from "./seating.js";
import { waitingRoom } from "./waiting.js";

const WORTH_A_RECEIPT = ["partija_started", "deal_scored", "dispute_ruled"];
const SLOW_MOVE_S = 3600;
const TICK_MS = 500;

/** @param {Visit} visit */
export async function tablePage({ params: [id], query, signal }) {
  const caller = player() ?? reader();
  const invite = query.get("invite") ?? keptInvite(id);
  /** @returns {Promise<View>} */
  const read = () => api(caller).getView(id, { invite });
  /** @type {View} */
  let first;
  try {
    first = await read();
  } catch (error) {
    const hidden = error instanceof Problem && error.status === 404;
    const late = hidden && invite && (await findInvitation(caller, id, invite));
    if (late && late.status !== "open") return closedTable(id, late.status);
    throw error;
  }
  if (first.status === "open") {
    const insider = first.you !== null || first.opened_by === caller?.id;
    keepInvite(id, (insider && (await findInvitation(caller, id, null))?.invite) || invite);
  }

  const holder = h("div", { class: "at-table" });
  const offline = h("p", { class: "offline", role: "status" });
  const following = new AbortController();
  const hangUp = () => following.abort();
  const { add, catchUp } = pacer(first, show);
  const live = api(caller).live();
  const table = playingTable(caller, first, live, add, signal);
  let current = first;
  const offer = h("div", { class: "push-at-table" });
  let isOffered = false;

  /** Nobody waits at a slow table for their turn. */
  async function offerPushes() {
    if (isOffered || !caller || current.you === null || (current.clock?.move_s ?? 0) < SLOW_MOVE_S) return;
    isOffered = true;
    const push = await import("../app/push.js").catch(() => null);
    if (push) offer.append(push.pushSwitch(caller, { offer: true }));
  }

  /** @param {import("../board/scene.js").Scene} scene */
  function show(scene) {
    if (signal.aborted) return;
    current = scene.view;
    if (current.deal) {
      if (!holder.contains(table.element)) holder.replaceChildren(table.element);
      table.show(scene);
    } else patch(holder, waitingRoom(caller, current, hangUp));
    noteSeat(current);
    offerPushes();
    const call = callOf(current);
    nameTab(call && `● ${call}`);
  }

  function tick() {
    if (current.deadline || current.resumes_at) table.draw();
    // Under a clock, a connection that has died in silence costs time. On the player's own turn, their move finds that out.
    const isWaiting = current.you !== null && current.to_move !== current.you;
    if (current.clock && current.status === "playing" && isWaiting && !document.hidden) live.probe();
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
  const mayFollow =
    first.you !== null || first.visibility === "public" || first.opened_by === caller?.id || first.deal;
  if (mayFollow && !signal.aborted) {
    const ticking = setInterval(tick, TICK_MS);
    signal.addEventListener("abort", hangUp);
    /** @type {import("../core/stream.js").Listener} */
    const listener = {
      view: add,
      woke: catchUp,
      event(event) {
        add(event);
        if (WORTH_A_RECEIPT.includes(event.type)) receipt();
      },
      connection: (connected) => patch(offline, !connected && t("offline")),
    };
    follow(caller, id, first.seq, listener, following.signal, live)
      .catch(() =>
        patch(
          offline,
          t("offline.for.good"),
          " ",
          h("button", { type: "button", onclick: reload }, t("retry")),
        ),
      )
      .finally(() => clearInterval(ticking));
  } else if (!mayFollow) {
    watchSeats(read, (view) => view.seq > current.seq && add(view), signal).then(
      () => signal.aborted || reload(),
    );
  }
  return [offline, holder, offer];
}
