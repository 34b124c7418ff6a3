// Leaving a table in play: going away, playing on without somebody, and the vote to end.

import { namesOf } from "../board/absence.js";
import { api, serverNow } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, notify } from "../core/feedback.js";
import { clockFace } from "../core/format.js";
import { t } from "../core/language.js";
import { seatName } from "../core/names.js";
import { actions, button, hint } from "../core/widgets.js";

/** The people who are not away. @param {View} view */
const present = ({ seats, away }) =>
  seats.flatMap((seat, place) => (seat?.player && !away.includes(place) ? [place] : []));

/** Those whose votes are still wanted, beside the visitor's. @param {View} view */
const undecided = (view) => present(view).filter((seat) => seat !== view.you && !view.votes.includes(seat));

/** @param {View} view */
function whatFollowsLeaving(view) {
  if (present(view).length === 1) return t("away.pauses");
  if (undecided(view).length && view.yet_to_move.some((seat) => seat === view.you)) return t("away.voids");
  const next = undecided(view).length
    ? `${t(view.stake ? "away.by.clock" : "away.by.bot")} ${t("away.break")}`
    : t("away.ends");
  return view.seats.some((seat) => seat?.bot) ? next : `${next} ${t("away.rated")}`;
}

/** @param {string} resumesAt */
const timeLeft = (resumesAt) => ({ time: clockFace(Date.parse(resumesAt) - serverNow()) });

/**
 * The stream brings what comes of each request. `hold` keeps the keyboard off the choices that come next.
 * @param {Caller | null} caller @param {string} id @param {() => void} redraw @param {() => void} hold
 */
export function leaving(caller, id, redraw, hold) {
  let timer = 0;
  /** How many deals had been scored when the vote under way began. @type {number | null} */
  let votingSince = null;

  /** @param {View} view */
  function tellOfLapse({ votes, scores, status }) {
    if (votingSince !== null && !votes.length && status === "playing")
      notify(t(scores.length > votingSince ? "vote.lapsed" : "vote.dropped"));
    votingSince = votes.length ? (votingSince ?? scores.length) : null;
  }

  /** @param {View} view */
  async function stepAway(view) {
    if (await confirmed(t("away.go"), whatFollowsLeaving(view), t("away.go")))
      await api(caller).markAway(id, Number(view.you));
  }

  /** @param {View} view */
  function voteButton(view) {
    if (view.votes.some((seat) => seat === view.you))
      return button(t("vote.withdraw"), () => api(caller).withdrawVote(id));
    const isLast = !undecided(view).length;
    return button(t(isLast ? "vote.end" : "vote.cast"), async () => {
      if (!isLast || (await confirmed(t("vote.title"), t("vote.last"), t("vote.end"))))
        await api(caller).askToEnd(id);
    });
  }

  const mayAct = (/** @type {View} */ view) =>
    view.status === "playing" && present(view).some((seat) => seat === view.you);

  return {
    /** What takes the place of the line above the hand, if anything does. @param {View} view */
    prompt(view) {
      clearTimeout(timer);
      if (view.away.some((seat) => seat === view.you)) {
        const back = () => {
          hold();
          return api(caller).comeBack(id, Number(view.you));
        };
        return [
          h("p", {}, view.resumes_at ? t("pause.yours", timeLeft(view.resumes_at)) : t("away.you")),
          button(t("away.back"), back, { class: "primary", "data-key": "back" }),
        ];
      }
      if (view.resumes_at) return h("p", {}, t("pause.waiting", timeLeft(view.resumes_at)));
      if (view.away.length && !present(view).length) return h("p", {}, t("away.everyone"));
      const late = view.markable.find(({ seat }) => seat === view.to_move && seat !== view.you);
      if (!late || !mayAct(view)) return null;
      const left = view.clock ? 0 : Date.parse(late.after) - serverNow();
      if (left > 0) {
        timer = setTimeout(redraw, left);
        return null;
      }
      const name = { name: seatName(view.seats, late.seat) };
      const mark = { "aria-label": t("away.mark.of", name), "data-key": "mark" };
      return [
        h("p", {}, t("away.waiting", name)),
        button(t("away.mark"), () => api(caller).markAway(id, late.seat), mark),
      ];
    },

    /** A vote under way. @param {View} view */
    vote(view) {
      tellOfLapse(view);
      if (view.status !== "playing" || !view.votes.length) return null;
      const awaited = present(view).filter((seat) => !view.votes.includes(seat));
      return h(
        "section",
        { class: "paper vote", "data-key": "vote" },
        h("h2", {}, t("vote.title")),
        h(
          "p",
          { role: "status" },
          `${t("vote.for", namesOf(view.seats, view.votes))} ${t("vote.awaited", namesOf(view.seats, awaited))}`,
        ),
        hint(t("vote.terms")),
        mayAct(view) && actions(voteButton(view)),
      );
    },

    /** @param {View} view */
    controls(view) {
      if (!mayAct(view)) return null;
      return h(
        "section",
        { class: "paper", "data-key": "leaving" },
        h("h2", {}, t("leaving")),
        view.away.length > 0 &&
          h("p", {}, t(view.resumes_at ? "pause.others" : "away.others", namesOf(view.seats, view.away))),
        view.votes.length > 0 && h("p", { class: "hint vote-terms", "data-key": "terms" }, t("vote.terms")),
        actions(
          button(t("away.go"), () => stepAway(view)),
          !view.votes.length && !view.resumes_at && voteButton(view),
        ),
      );
    },
  };
}
