// The fourth check: every signature of a player is true, and was made for the place where it stands.

import { canonical } from "./bytes.js";
import { demand } from "./faults.js";
import { isSignature } from "./receipt.js";

/** @typedef {{signed: number, unsigned: number}} Counts */

/** @param {Api.Envelope} event */
function moveOf({ type, data }) {
  if (type === "pack_cut") return { type: "cut", at: data.at };
  if (type === "card_played") return { type: "play", card: data.card };
  return type === "passed" ? { type: "pass" } : data.request;
}

/**
 * What a player signs for an event, and which events outdate that. Null if no player signs it.
 * @param {Api.Envelope} event @param {Api.Envelope["data"]} opened
 * @returns {{act: object, outdates: (other: Api.Envelope) => boolean} | null}
 */
function signable(event, { rules, stake, clock, dispute_window_s, shuffle }) {
  const { seat, turn, by, player, entropy } = event.data;
  if (by === "player")
    return { act: { type: "move", seat, turn, move: moveOf(event) }, outdates: ({ data }) => "by" in data };
  if (event.type === "vote_cast")
    return {
      act: { type: "vote", seat },
      outdates: ({ type, data }) => type === "deal_started" || (type === "vote_cast" && data.seat === seat),
    };
  if (event.type !== "seat_taken" || player === null) return null;
  return {
    act: { type: "take_seat", player, entropy, terms: { rules, stake, clock, dispute_window_s, shuffle } },
    outdates: ({ type, data }) => ["seat_taken", "seat_left"].includes(type) && data.player === player,
  };
}

/** Gives the counts of each seat's own acts. @param {Api.Envelope[]} events @returns {Promise<Counts[]>} */
export async function checkSignatures(events) {
  const counts = [0, 1, 2, 3].map(() => ({ signed: 0, unsigned: 0 }));
  const seqs = new Map(events.map(({ hash, seq }) => [hash, seq]));
  const opened = events[0].data;
  for (const event of events) {
    const { stream, seq, type, data } = event;
    const own = signable(event, opened);
    if (data.signed) {
      const { key, seen, signature } = data.signed;
      demand(own && opened.stake, "act", seq);
      const text = `kingas-act/1\n${canonical({ stream, seen, act: own.act })}`;
      demand(await isSignature(key, signature, text), "act", seq);
      const since = seqs.get(seen) ?? seq;
      demand(since < seq && !events.slice(since, seq - 1).some(own.outdates), "moment", seq);
    }
    const seat = counts[data.seat];
    if (own && seat) seat[data.signed ? "signed" : "unsigned"]++;
    if (type === "seat_left" && seat) seat.signed = seat.unsigned = 0;
  }
  return counts;
}
