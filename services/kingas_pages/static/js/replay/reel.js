// A partija's frames, with all hands or as one seat saw them.

import { after } from "../board/scene.js";
import { api } from "../core/api.js";

/** What follows these belongs to the next frame's picture. */
const NEXT_PICTURE = ["cards_dealt", "deal_started"];

/** @typedef {Awaited<ReturnType<typeof fetchReel>>} Reel */

/** Links within one replay need not fetch it again. @type {{key: string, reel: Reel} | null} */
let remembered = null;

/** @param {Caller | null} caller @param {View} view */
async function fetchReel(caller, view) {
  const [frames, opening] = await Promise.all([
    api(caller).allFrames(view.id),
    api(caller).listEvents(view.id, { limit: 30 }),
  ]);
  const started = opening.items.find((event) => event.type === "partija_started")?.at;
  /** @type {Map<string, Promise<Api.Frame[]>>} */
  const seen = new Map();
  return {
    frames,
    /** The first turn of each deal. */
    deals: frames
      .filter((frame, n) => frame.view.deal?.number !== frames[n - 1]?.view.deal?.number)
      .map(({ turn }) => turn),
    /** The first turn of each trick, and of each round where there are no tricks. */
    tricks: frames.filter(opensRound).map(({ turn }) => turn),
    /** @param {number} turn @returns {number | null} milliseconds */
    timeTaken(turn) {
      const [from, to] = [turn ? frames[turn - 1].move?.at : started, frames[turn].move?.at];
      return from && to ? Date.parse(to) - Date.parse(from) : null;
    },
    /** In the deal still in play there is only the caller's own view. @param {number} turn @param {number | null} seat */
    async frame(turn, seat) {
      const { deal } = frames[turn].view;
      if (seat === null || !deal?.hands) return frames[turn];
      const key = `${deal.number} ${seat}`;
      if (!seen.has(key)) seen.set(key, api(caller).allFrames(view.id, { deal: deal.number, seat }));
      try {
        return (await seen.get(key))?.find((frame) => frame.turn === turn) ?? frames[turn];
      } catch (error) {
        seen.delete(key);
        throw error;
      }
    },
  };
}

/** @param {Api.Frame} frame @param {number} turn @param {Api.Frame[]} frames */
function opensRound({ view: { deal } }, turn, frames) {
  if (deal?.phase !== "play") return false;
  if (!deal.count && !deal.rows) return deal.trick.length === 0;
  const first = frames.findIndex(
    ({ view }) => view.deal?.number === deal.number && view.deal.phase === "play",
  );
  return (turn - first) % 4 === 0;
}

/** @param {Caller | null} caller @param {View} view */
export async function reelOf(caller, view) {
  const key = JSON.stringify([caller?.id, view.id, view.turn, view.status, view.seats]);
  if (remembered?.key !== key) remembered = { key, reel: await fetchReel(caller, view) };
  return remembered.reel;
}

/**
 * The table once the frame's move is made, but the hands as they were, so that the choice can be judged.
 * Frames are as played, but the last one says who won, and so has the totals as they stand after rulings.
 * @param {Api.Frame} frame @param {Api.Frame | undefined} next @param {View} present
 * @returns {import("../board/scene.js").Scene}
 */
export function sceneOf({ view, events }, next, present) {
  if (!next) return { view: { ...view, totals: present.totals } };
  const end = events.findIndex(({ type }) => NEXT_PICTURE.includes(type));
  const scene = events.slice(0, end < 0 ? undefined : end).reduce(after, { view });
  const deal = scene.view.deal && { ...scene.view.deal, hand: view.deal?.hand ?? null };
  if (deal && next.view.deal?.number === deal.number) deal.taken = next.view.deal.taken;
  // Seats leave and vote between two moves, so only the next frame has who was away at this one.
  const { away, votes } = next.view.ended ? view : next.view;
  const { to_move, legal_moves } = view;
  return { ...scene, view: { ...scene.view, deal, to_move, legal_moves, away, votes } };
}
