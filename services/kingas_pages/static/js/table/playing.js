// A table in play: draws each scene, and sends the moves that the visitor picks.

import { felt } from "../board/felt.js";
import { reported } from "../board/moves.js";
import { settlementPanel, verdict } from "../board/settlement.js";
import { atTable } from "../clubs/frame.js";
import { api, Problem } from "../core/api.js";
import { h, patch } from "../core/dom.js";
import { explain, notify } from "../core/feedback.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";
import { DOUBLE_TAP_MS } from "../core/taps.js";
import { actions, link } from "../core/widgets.js";
import { leaving } from "./leaving.js";
import { missedMoves } from "./missed.js";
import { cutQuestion, passButton, trumpQuestion } from "./questions.js";
import { rematchOf } from "./rematch.js";
import { side } from "./side.js";

/** @typedef {import("../board/scene.js").Scene} Scene */

const CHOICES = ".felt button.legal, .felt button.move";
// If the stream has not brought a move's outcome by then, the answer to the move has to do.
const STREAM_GRACE_MS = 3000;
// A move without an answer for this long is sent again over a new connection.
const FIRST_PATIENCE_MS = 2000;

/** @param {Scene} scene */
function situation({ view, winner, scored }) {
  const { to_move, you, seats, deal, legal_moves } = view;
  if (scored) return t("deal.over");
  if (winner !== undefined)
    return winner === you ? t("trick.yours") : t("trick.takes", { name: seatName(seats, winner) });
  if (to_move === null || !deal) return "";
  if (to_move !== you) return term("wait", deal.phase, { name: seatName(seats, to_move) });
  if (!legal_moves.length) return "";
  return legal_moves[0].type === "pass" && legal_moves.length === 1
    ? t("your.pass")
    : term("your", deal.phase);
}

/** @param {View} view */
const isAway = ({ away, you }) => away.some((seat) => seat === you);

/** For those who cannot see the felt. @param {Scene} scene */
function narration({ view, said, fresh }) {
  if (said) return reported(view.seats, said.seat, said.move);
  const laid = [...(view.deal?.trick ?? []), ...(view.deal?.count?.cards ?? [])].find(
    ({ card }) => card === fresh,
  );
  return laid ? reported(view.seats, laid.seat, { type: "play", card: laid.card }) : "";
}

/** @param {View} view @param {{notice?: Child, control?: Child}} rematch @param {string} [zone] */
function ending(view, rematch, zone) {
  return h(
    "div",
    { class: "felt ending", "data-key": "ending" },
    h("h2", { tabindex: -1 }, verdict(view)),
    settlementPanel(view, zone),
    rematch.notice,
    actions(
      rematch.control,
      link(t("replay.watch"), `/replay/${view.id}`, "button"),
      link(t("play.other"), "/", "button"),
    ),
  );
}

/** Left and right walk through the choices. @param {Event} event @param {HTMLElement} stage */
function walk(event, stage) {
  const { key, repeat } = /** @type {KeyboardEvent} */ (event);
  // A key that is held down would play one card after another.
  if (repeat && key === "Enter") event.preventDefault();
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const choices = /** @type {HTMLElement[]} */ ([...stage.querySelectorAll(CHOICES)]);
  const at = choices.indexOf(/** @type {HTMLElement} */ (event.target));
  if (step && at >= 0) choices.at((at + step) % choices.length)?.focus();
}

/**
 * @param {Caller | null} caller @param {View} first @param {Api.Live} live
 * @param {(view: View) => void} learn takes a view that came by another way
 * @param {AbortSignal} signal
 */
export function playingTable(caller, first, live, learn, signal) {
  /** @type {HTMLElement} */
  const stage = h("div", { class: "stage", tabindex: -1, onkeydown: (event) => walk(event, stage) });
  const column = h("div", { class: "column" });
  const voice = h("p", { class: "unseen", role: "status" });
  /** @type {Scene} */
  let scene = { view: first };
  const absence = leaving(caller, first.id, draw, hold);
  const rematch = rematchOf(caller, live, draw, signal);
  const missed = missedMoves(draw);
  let cutAt = 16;
  let sentTurn = -1;
  let focusedTurn = -1;
  let justMoved = false;
  let wasAway = isAway(first);
  let wasOver = false;
  /** @type {string | undefined} */
  let zone;
  // Until the club's zone is known, or if it cannot be, times are in the device's.
  atTable(caller, first).then(
    (member) => {
      zone = member?.club?.time_zone;
      if (zone && wasOver) draw();
    },
    () => {},
  );

  /** For a moment there is nothing to choose, so that a key pressed twice makes one move. */
  function hold() {
    justMoved = true;
    setTimeout(() => {
      justMoved = false;
      draw();
    }, DOUBLE_TAP_MS);
  }

  /** @param {number} turn @param {Move} move */
  async function send(turn, move) {
    let timer = 0;
    const wait = (/** @type {number} */ ms) => {
      timer = setTimeout(() => {
        live.reconnect();
        wait(2 * ms);
      }, ms);
    };
    wait(FIRST_PATIENCE_MS);
    return live.move({ ...scene.view, turn }, move).finally(() => clearTimeout(timer));
  }

  /** @param {number} turn the one that the visitor was looking at @param {Move} move */
  async function post(turn, move) {
    if (turn === sentTurn || justMoved) return;
    sentTurn = turn;
    hold();
    draw();
    try {
      const { view } = await send(turn, move);
      setTimeout(() => learn(view), STREAM_GRACE_MS);
    } catch (error) {
      notify(explain(error));
      sentTurn = -1;
      focusedTurn = -1;
      draw();
      // The table has moved on. If this read fails too, the stream will catch up.
      if (error instanceof Problem && error.status === 409)
        api(caller)
          .getView(first.id)
          .then(learn, () => {});
    }
  }

  /** @param {number} at */
  function chooseCut(at) {
    cutAt = at;
    draw();
    const slider = stage.querySelector("input");
    if (slider) slider.valueAsNumber = at;
  }

  function draw() {
    const view = justMoved || scene.view.turn === sentTurn ? { ...scene.view, legal_moves: [] } : scene.view;
    const play = (/** @type {Move} */ move) => post(view.turn, move);
    const moves = view.legal_moves;
    const question =
      moves.length > 0 &&
      ((view.deal?.phase === "cut" && cutQuestion(moves, cutAt, chooseCut, play)) ||
        (view.deal?.phase === "trump" && trumpQuestion(moves, play)));
    const now = { ...scene, view };
    const sending = !justMoved && scene.view.turn === sentTurn && scene.view.legal_moves.length > 0;
    const prompt = absence.prompt(justMoved ? { ...view, markable: [] } : view) ?? [
      h("p", { class: moves.length > 0 && "yours" }, sending ? t("sending") : situation(now)),
      passButton(view, play),
    ];
    const focused = document.activeElement;
    const over = view.status !== "playing";
    patch(
      stage,
      over ? ending(view, rematch(view), zone) : felt(now, { bottom: view.you ?? 0, prompt, question, play }),
    );
    patch(column, absence.vote(view), missed(view), side(caller, view), absence.controls(view));
    patch(voice, over ? verdict(view) : `${narration(now)} ${situation(now)}`);
    keepInSight(view, focused);
    if (moves.length) offerFocus(view.turn);
  }

  /** What comes of leaving, and the result, are at the top of the page. @param {View} view @param {Element | null} focused */
  function keepInSight(view, focused) {
    const [away, over] = [isAway(view), view.status !== "playing"];
    const isNews = away !== wasAway || over !== wasOver;
    [wasAway, wasOver] = [away, over];
    if (isNews) scrollTo(0, 0);
    if (!isNews && (!focused || focused.isConnected)) return;
    const next = stage.querySelector(".ending > h2, [data-key=back]") ?? stage;
    /** @type {HTMLElement} */ (next).focus({ preventScroll: true });
  }

  /** Once a turn, unless the visitor is busy elsewhere on the page. @param {number} turn */
  function offerFocus(turn) {
    const choice = /** @type {HTMLElement | null} */ (stage.querySelector(CHOICES));
    if (turn === focusedTurn) return;
    focusedTurn = turn;
    choice?.setAttribute("data-first", "");
    const active = document.activeElement;
    if (active?.contains(stage) || stage.contains(active)) choice?.focus({ preventScroll: true });
  }

  return {
    element: h("div", { class: "room live" }, h("h1", { class: "unseen" }, t("table")), stage, column, voice),
    draw,
    /** @param {Scene} next */
    show(next) {
      if (next.said?.falsePass && !scene.said?.falsePass)
        notify(t("pass.was.false", { name: seatName(next.view.seats, next.said.seat) }));
      scene = next;
      draw();
    },
  };
}
