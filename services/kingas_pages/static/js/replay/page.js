// Any partija, move by move. The address always names the turn on show.

import { analysisPanels } from "../analysis/panels.js";
import { felt } from "../board/felt.js";
import { proofButtons } from "../board/proofs.js";
import { scoreSheet } from "../board/score-sheet.js";
import { settlementPanel } from "../board/settlement.js";
import { termsList } from "../board/terms.js";
import { atTable } from "../clubs/frame.js";
import { serverNow, withQuery } from "../core/api.js";
import { h, patch } from "../core/dom.js";
import { explain, notify, openDialog } from "../core/feedback.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";
import { fullAddress } from "../core/navigation.js";
import { reader } from "../core/session.js";
import { actions, button, field, hint, link, panel, select, sheet } from "../core/widgets.js";
import { calls } from "../desks/calls.js";
import { disputePanels } from "./cases.js";
import { totalsChart } from "./chart.js";
import { disputesOf } from "./disputes.js";
import { disputeButton, voidButton } from "./disputing.js";
import { caption, moveFacts } from "./move.js";
import { reelOf, sceneOf } from "./reel.js";
import { transport } from "./transport.js";
import { watch } from "./watch.js";

// Browsers limit how often the address may change, and a dragged slider would pass the limit.
const ADDRESS_DELAY_MS = 120;

// A longer delay overflows, and fires at once.
const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** @param {string} path */
async function copyLink(path) {
  const address = fullAddress(path);
  // Pages served without HTTPS have no clipboard, and a browser may refuse it.
  try {
    await navigator.clipboard.writeText(address);
    notify(t("link.copied"));
  } catch {
    const input = h("input", { readonly: true, value: address });
    openDialog(t("turn.copy"), () => field(t("turn.link"), input));
    input.select();
  }
}

/** @param {Visit} visit */
export async function replayPage({ params: [id, asked], query, signal }) {
  let present = await calls(reader()).view(id);
  const caller = await atTable(reader(), present);
  const toTable = link(t("table.go"), `/table/${id}`, "button");
  if (!present.deal) return sheet(t("replay"), h("p", {}, t("replay.none")), actions(toTable));
  const named = query.get("dispute");
  let [reel, disputes] = await Promise.all([reelOf(caller, present), disputesOf(caller, present, named)]);

  // A notice names only the dispute, which then gives the place.
  const start = query.has("deal")
    ? { deal: Number(query.get("deal")), turn: null }
    : disputes.find((dispute) => dispute.id === named);
  // A deal opens after its cut, where there are cards to see.
  const dealt = reel.frames.find(
    ({ view: { deal } }) => deal && deal.number === start?.deal && deal.phase !== "cut",
  );
  const first = start?.turn ?? dealt?.turn ?? reel.deals[(start?.deal ?? 1) - 1] ?? 0;
  let turn = Math.min(Number(asked || first), reel.frames.length - 1);
  let seat = /^[0-3]$/.test(query.get("seat") ?? "") ? Number(query.get("seat")) : null;
  let addressTimer = 0;
  const [board, facts, sums, below] = [h("div"), h("div"), h("div"), h("div", { class: "below" })];
  const cases = disputePanels(caller, named);
  const analysis = analysisPanels(caller, id, query, seek, signal);
  const carried = () => ({ seat, dispute: named, analysis: analysis.isOn() ? 1 : null });
  const controls = transport(
    () => reel,
    () => turn,
    seek,
    signal,
  );
  const dealChoice = select([], "", (first) => seek(Number(first)));
  const eyes = [["", t("eyes.all")], ...present.seats.map((_, n) => [String(n), seatName(present.seats, n)])];
  const eyesChoice = select(eyes, String(seat ?? ""), (chosen) => {
    seat = chosen ? Number(chosen) : null;
    seek(turn);
  });

  /** @param {number} next */
  function seek(next) {
    turn = next;
    const address = `#${withQuery(`/replay/${id}/${turn}`, carried())}`;
    const from = location.hash;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(
      () => location.hash === from && history.replaceState(null, "", address),
      ADDRESS_DELAY_MS,
    );
    draw().catch(complain);
  }

  /** @param {unknown} error */
  const complain = (error) => signal.aborted || notify(explain(error));
  let newest = present;

  /** @param {View} view */
  async function update(view) {
    newest = view;
    const fresh = await Promise.all([reelOf(caller, view), disputesOf(caller, view, named)]);
    if (newest !== view) return;
    [present, [reel, disputes]] = [view, fresh];
    await drawAll();
  }

  let windowTimer = 0;
  signal.addEventListener("abort", () => clearTimeout(windowTimer));

  function drawAll() {
    const deals = reel.deals.map((value, n) => h("option", { value }, `${n + 1}. ${term("deal", n + 1)}`));
    patch(dealChoice, deals);
    cases.show(present, disputes);
    // The offer to dispute is withdrawn when the window closes.
    const left = Date.parse(present.settlement?.contestable_until ?? "") - serverNow();
    clearTimeout(windowTimer);
    if (left >= 0 && !signal.aborted)
      windowTimer = setTimeout(() => drawAll().catch(complain), Math.min(left + 50, LONGEST_DELAY_MS));
    return draw();
  }

  async function draw() {
    const wanted = { turn, seat };
    controls.slider.max = String(reel.frames.length - 1);
    controls.slider.valueAsNumber = turn;
    analysis.show({ present, reel, turn, seat, disputes });
    const frame = await reel.frame(turn, seat);
    if (wanted.turn !== turn || wanted.seat !== seat) return;
    const number = frame.view.deal?.number ?? 1;
    const prompt = h("p", { role: "status" }, caption(frame, present));
    dealChoice.selectedIndex = number - 1;
    controls.slider.setAttribute("aria-valuetext", `${t("turn.n", { n: turn })}, ${term("deal", number)}`);
    patch(
      board,
      felt(sceneOf(frame, reel.frames[turn + 1], present), {
        bottom: frame.view.you ?? present.you ?? 0,
        prompt,
      }),
    );
    const here = `/replay/${id}/${turn}`;
    patch(
      facts,
      h("h2", {}, t("turn.of", { n: turn, last: reel.frames.length - 1 })),
      moveFacts(frame, reel.timeTaken(turn)),
      !reel.frames[turn].view.deal?.hands && hint(t("replay.hidden")),
      actions(
        button(t("turn.copy"), () => copyLink(withQuery(here, { ...carried(), dispute: null }))),
        disputeButton(caller, present, frame, disputes),
      ),
    );
    patch(sums, scoreSheet(caller, present, number, carried()));
    const record = panel(
      t("record"),
      termsList(present),
      actions(
        proofButtons(caller, id),
        link(t("nav.check"), "/check", "button"),
        present.status === "playing" && link(t("table.go"), `/table/${id}`, "button"),
        voidButton(caller, present),
      ),
    );
    patch(
      below,
      h("div", { class: "column" }, totalsChart(present, number), record),
      settlementPanel(present, caller?.club?.time_zone),
    );
  }

  await drawAll();
  watch(caller, present, (view) => update(view).catch(complain), signal);
  return h(
    "div",
    { class: "room replay" },
    h("h1", { class: "unseen" }, t("replay")),
    h("div", { class: "stage" }, h("div", {}, analysis.summary, board, controls.element, analysis.hand)),
    h(
      "div",
      { class: "column" },
      cases.first,
      analysis.clock,
      h(
        "section",
        { class: "paper turn" },
        h("div", { class: "inline" }, field(t("deal"), dealChoice), field(t("eyes"), eyesChoice)),
        facts,
      ),
      analysis.overview,
      sums,
      cases.others,
    ),
    below,
  );
}
