// Any partija, move by move. The address always names the turn on show.

import { felt } from "../board/felt.js";
import { proofButtons } from "../board/proofs.js";
import { scoreSheet } from "../board/score-sheet.js";
import { settlementPanel } from "../board/settlement.js";
import { termsList } from "../board/terms.js";
import { api, withQuery } from "../core/api.js";
import { h, patch } from "../core/dom.js";
import { explain, notify } from "../core/feedback.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";
import { reader } from "../core/session.js";
import { actions, field, hint, link, panel, select, sheet } from "../core/widgets.js";
import { rulingForm } from "../desks/ruling.js";
import { totalsChart } from "./chart.js";
import { ARBITERS, disputeButton, disputesOf, disputeText } from "./disputes.js";
import { caption, moveFacts } from "./move.js";
import { reelOf, sceneOf } from "./reel.js";
import { transport } from "./transport.js";

// Browsers limit how often the address may change, and a dragged slider would pass the limit.
const ADDRESS_DELAY_MS = 120;

/** @param {Caller | null} caller @param {View} view @param {Dispute} dispute @param {boolean} named by the address */
function disputePanel(caller, view, dispute, named) {
  const opener = view.seats.findIndex((seat) => seat?.player === dispute.opened_by);
  const mayRule = named && caller && ARBITERS.includes(caller.role) && dispute.status === "open";
  return panel(
    t("dispute"),
    disputeText(dispute, opener < 0 ? t("role.arbiter") : seatName(view.seats, opener)),
    mayRule && rulingForm(caller, view, dispute),
  );
}

/** @param {Visit} visit */
export async function replayPage({ params: [id, asked], query, signal }) {
  const caller = reader();
  /** @type {View} */
  const present = await api(caller).get(`/partijas/${id}`);
  const toTable = link(t("table.go"), `/table/${id}`, "button");
  if (!present.deal) return sheet(t("replay"), h("p", {}, t("replay.none")), actions(toTable));
  const named = query.get("dispute");
  const [reel, disputes] = await Promise.all([reelOf(caller, present), disputesOf(caller, present, named)]);

  let turn = Math.min(
    asked ? Number(asked) : (reel.deals[Number(query.get("deal")) - 1] ?? 0),
    reel.frames.length - 1,
  );
  let seat = /^[0-3]$/.test(query.get("seat") ?? "") ? Number(query.get("seat")) : null;
  let addressTimer = 0;
  const [board, facts, sums, chart] = [h("div"), h("div"), h("div"), h("div")];
  const controls = transport(reel, () => turn, seek, signal);
  const deals = reel.deals.map((start, n) => [String(start), `${n + 1}. ${term("deal", n + 1)}`]);
  const dealChoice = select(deals, "", (start) => seek(Number(start)));
  const eyes = [["", t("eyes.all")], ...present.seats.map((_, n) => [String(n), seatName(present.seats, n)])];
  const eyesChoice = select(eyes, String(seat ?? ""), (chosen) => {
    seat = chosen ? Number(chosen) : null;
    seek(turn);
  });

  /** @param {number} next */
  function seek(next) {
    turn = next;
    const address = `#${withQuery(`/replay/${id}/${turn}`, { seat, dispute: named })}`;
    const from = location.hash;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(
      () => location.hash === from && history.replaceState(null, "", address),
      ADDRESS_DELAY_MS,
    );
    draw().catch((error) => notify(explain(error)));
  }

  async function draw() {
    const wanted = { turn, seat };
    controls.slider.valueAsNumber = turn;
    const frame = await reel.frame(turn, seat);
    if (wanted.turn !== turn || wanted.seat !== seat) return;
    const number = frame.view.deal?.number ?? 1;
    const prompt = h("p", { role: "status" }, caption(frame, present));
    dealChoice.selectedIndex = number - 1;
    controls.slider.setAttribute("aria-valuetext", `${t("turn.n", { n: turn })}, ${term("deal", number)}`);
    patch(
      board,
      felt(sceneOf(frame, reel.frames[turn + 1]), { bottom: frame.view.you ?? present.you ?? 0, prompt }),
    );
    patch(
      facts,
      h(
        "h2",
        {},
        link(
          t("turn.of", { n: turn, last: reel.frames.length - 1 }),
          withQuery(`/replay/${id}/${turn}`, { seat }),
        ),
      ),
      moveFacts(frame, reel.timeTaken(turn)),
      !reel.frames[turn].view.deal?.hands && hint(t("replay.hidden")),
      actions(disputeButton(caller, present, frame)),
    );
    patch(sums, scoreSheet(caller, present, number));
    patch(chart, totalsChart(present, number));
  }

  await draw();
  const panels = disputes.map((dispute) => disputePanel(caller, present, dispute, dispute.id === named));
  const first = disputes[0]?.id === named ? panels.shift() : null;
  return h(
    "div",
    { class: "room replay" },
    h("h1", { class: "unseen" }, t("replay")),
    h("div", { class: "stage" }, h("div", {}, board, controls.element)),
    h(
      "div",
      { class: "column" },
      first,
      h(
        "section",
        { class: "paper turn" },
        h("div", { class: "inline" }, field(t("deal"), dealChoice), field(t("eyes"), eyesChoice)),
        facts,
      ),
      sums,
      panels,
    ),
    h(
      "div",
      { class: "below" },
      h(
        "div",
        { class: "column" },
        chart,
        panel(
          t("record"),
          termsList(present),
          actions(
            proofButtons(caller, id),
            link(t("nav.check"), "/check", "button"),
            present.status === "playing" && toTable,
          ),
        ),
      ),
      settlementPanel(present),
    ),
  );
}
