// Bots answer at once, but people need to see each card. This plays the stream at a watchable pace.

import { after } from "../board/scene.js";
import { pause, serverNow } from "../core/api.js";
import { kept } from "../core/storage.js";

/** @typedef {import("../board/scene.js").Scene} Scene */

/** @type {Record<string, number>} */
export const PACES = { calm: 1.5, normal: 1, brisk: 0.5, instant: 0 };

/** How long each event stays before the next, at the normal pace. @type {Record<string, number>} */
const STAY_MS = {
  deal_started: 700,
  pack_cut: 900,
  cards_dealt: 900,
  trump_requested: 1100,
  trump_fixed: 1600,
  card_played: 600,
  passed: 800,
  trick_taken: 1500,
  deal_scored: 2400,
};
const TURN_UP_MS = 900;
// After these, a view takes nothing off the table, so it need not wait.
const VIEW_MAY_FOLLOW = ["card_played", "cards_dealt", "deal_started"];
// Further behind than this, as after a lost connection, nobody wants to watch it all.
const MOST_BEHIND = 40;
const HURRY_MS = 10_000;

export function pace() {
  const chosen = String(kept.get("pace"));
  return chosen in PACES ? chosen : "normal";
}

/** @param {View} first @param {(scene: Scene) => void} show */
export function pacer(first, show) {
  /** @type {Scene} */
  let scene = { view: first };
  /** @type {(Envelope | View)[]} */
  const queue = [];
  let newest = first;
  let last = "";
  let shownAt = 0;
  let running = false;
  // What happened up to this event was missed, and is shown without pauses.
  let missedUpTo = 0;

  /** A pause must never cost the player their reserve. */
  function hurried() {
    const { to_move, you, deadline, seats, clock } = newest;
    if (you === null || to_move !== you || !deadline || !clock) return false;
    return (
      Date.parse(deadline) - (seats[you]?.reserve_ms ?? 0) - serverNow() <
      Math.min(HURRY_MS, clock.move_s * 750)
    );
  }

  /** @param {number} ms */
  async function stay(ms) {
    const left = () => shownAt + ms * PACES[pace()] - performance.now();
    while (
      left() > 0 &&
      !document.hidden &&
      queue.length < MOST_BEHIND &&
      scene.view.seq >= missedUpTo &&
      !hurried()
    )
      await pause(Math.min(left(), 200));
  }

  /** @param {Scene} next */
  function present(next) {
    scene = next;
    shownAt = performance.now();
    show(scene);
  }

  /** @param {Envelope} event */
  async function play(event) {
    // The taker is marked as soon as the fourth card has landed.
    await stay(event.type === "trick_taken" ? 300 : (STAY_MS[last] ?? 0));
    const before = scene;
    for (let n = 1; event.type === "trump_fixed" && n <= event.data.turned.length; n++) {
      const { view, ...rest } = after(before, event);
      const deal = view.deal && { ...view.deal, trump: null, turned: event.data.turned.slice(0, n) };
      present({ ...rest, view: { ...view, deal } });
      await stay(TURN_UP_MS);
    }
    present(after(before, event));
    last = event.type;
  }

  /** @param {View} view */
  async function settle(view) {
    if (!VIEW_MAY_FOLLOW.includes(last)) {
      await stay(STAY_MS[last] ?? 0);
      last = "";
    }
    scene = { view, fresh: last ? scene.fresh : undefined };
    show(scene);
  }

  async function run() {
    running = true;
    try {
      for (let item = queue.shift(); item; item = queue.shift()) {
        if ("type" in item) {
          // Before the first deal there is nothing to watch, and only a view has the names.
          if (item.seq > scene.view.seq && scene.view.deal) await play(item);
        } else if (item.seq >= scene.view.seq) await settle(item);
      }
    } finally {
      running = false;
    }
  }

  /** @param {Envelope | View} item */
  function add(item) {
    if (!("type" in item) && item.seq >= newest.seq) {
      newest = item;
      missedUpTo = Math.min(missedUpTo, item.seq);
    }
    queue.push(item);
    if (!running) run();
  }

  /** Hurries through everything before the next view. */
  function catchUp() {
    missedUpTo = Number.POSITIVE_INFINITY;
  }

  return { add, catchUp };
}
