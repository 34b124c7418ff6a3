// The types of event in a record, and the members that each one has. "?" marks one that may be absent.

import { isObject } from "./bytes.js";

const MOVE = "turn seat by deadline? reserve_ms? via? signed?";

const DATA = new Map(
  Object.entries({
    partija_opened:
      "ruleset opened_by rules stake clock visibility dispute_window_s shuffle commitments safeguarded?",
    table_safeguarded: "",
    play_resumed: "",
    partija_abandoned: "cause seat",
    club_assigned: "club",
    seat_taken: "seat player entropy via? key_held_by? signed?",
    seat_left: "seat player",
    partija_cancelled: "cancelled_by",
    partija_started: "first_dealer seed",
    pack_cut: `${MOVE} at`,
    trump_requested: `${MOVE} request`,
    card_played: `${MOVE} card count?`,
    passed: `${MOVE} false_pass`,
    deal_started: "deal game dealer",
    cards_dealt: "deal counts",
    trump_fixed: "trump turned",
    trick_taken: "seat cards",
    clock_restarted: "turn",
    deal_scored: "deal scores charges pack seed",
    partija_settled: "revision totals results amounts currency contestable_until",
    dispute_opened: "dispute deal turn opened_by via?",
    dispute_ruled: "dispute deal ruled_by outcome scores via?",
    dispute_withdrawn: "dispute deal via?",
    arbiter_accepted: "dispute deal seat arbiter via?",
    remark_added: "dispute deal remark seat",
    remark_withdrawn: "dispute deal remark",
    partija_voided: "deal seed pack",
    seat_went_away: "seat marked_by",
    seat_came_back: "seat",
    vote_cast: "seat via? signed?",
    vote_withdrawn: "seat",
    partija_ended: "cause ended_by deal seed pack",
    rematch_offered: "seat partija",
    seats_reserved: "rematch_of players",
  }),
);
const WITH_SECRET = ["partija_opened", "cards_dealt", "dispute_opened", "dispute_ruled", "remark_added"];

/** @param {unknown} value @param {string} members */
function has(value, members) {
  const listed = members.split(" ").filter(Boolean);
  return (
    isObject(value) &&
    listed.every((name) => name.endsWith("?") || Object.hasOwn(value, name)) &&
    Object.keys(value).every((name) => listed.some((each) => each.replace("?", "") === name))
  );
}

/** @param {unknown} type */
export const isKnownType = (type) => typeof type === "string" && DATA.has(type);

/** @param {unknown} event */
export const isEnvelope = (event) => has(event, "stream seq at type data sealed prev hash secret?");

/** Whether the event has the members of its type. Their values are for later checks. @param {Api.Envelope} event */
export function fitsItsType({ type, data, sealed }) {
  if (!has(data, DATA.get(type) ?? "") || (sealed !== null) !== WITH_SECRET.includes(type)) return false;
  if ("signed" in data && !has(data.signed, "key seen signature")) return false;
  return (
    type !== "partija_opened" ||
    (has(data.rules, "last_trick_penalty false_pass") &&
      (data.stake === null || has(data.stake, "per_point currency")) &&
      (data.clock === null || has(data.clock, "move_s reserve_s")))
  );
}
