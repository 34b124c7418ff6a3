// On a player's page: their result as cards and play, and what they were dealt beside a fair shuffle.

import { api } from "../core/api.js";
import { h, patch, svg } from "../core/dom.js";
import { locale, signed } from "../core/format.js";
import { t, term } from "../core/language.js";
import { actions, button, hint } from "../core/widgets.js";
import { fetchAnalysis } from "./analyses.js";

/** @param {Api.DealtCount} dealt */
const standing = ({ count, low, high }) => (count < low ? "below" : count > high ? "above" : "within");

/** The band is the range, the stroke the mean, and the dot the player. @param {Api.DealtCount} dealt */
function scale({ count, mean, low, high }) {
  const [from, to] = [Math.min(low, count), Math.max(high, count)];
  const x = (/** @type {number} */ value) => `${8 + (84 * (value - from)) / (to - from)}%`;
  return svg(
    "svg",
    { class: "scale", "aria-hidden": "true" },
    svg("line", { class: "band", x1: x(low), x2: x(high), y1: 10, y2: 10 }),
    svg("line", { class: "level zero", x1: x(mean), x2: x(mean), y1: 1, y2: 19 }),
    svg("circle", { cx: x(count), cy: 10, r: 6 }),
  );
}

/** @param {Api.DealtCount[]} counts */
function dealtCards(counts) {
  const items = counts.map((dealt) =>
    h(
      "li",
      { class: standing(dealt) },
      h("p", { class: "mover" }, h("span", {}, term("holding", dealt.holding)), h("b", {}, dealt.count)),
      scale(dealt),
      hint(
        t("luck.fair", { mean: dealt.mean.toLocaleString(locale()), low: dealt.low, high: dealt.high }),
        " ",
        h("b", {}, term("luck", standing(dealt))),
      ),
    ),
  );
  const usual = counts.every((dealt) => standing(dealt) === "within");
  return [
    h("p", {}, t(usual ? "luck.usual" : "luck.unusual")),
    h("details", { open: !usual }, h("summary", {}, t("luck.counts")), h("ul", { class: "dealt" }, items)),
  ];
}

/** Rounded so that the parts still add up. @param {Api.Luck["split"]} split */
function cardsAndPlay({ result, play }) {
  const figures = { result, cards: result - Math.round(play), play: Math.round(play) };
  const tiles = Object.entries(figures).map(([what, figure]) =>
    h("div", {}, h("dt", {}, term("split", what)), h("dd", {}, signed(figure))),
  );
  return [h("dl", { class: "tiles split" }, tiles), hint(t("split.key"))];
}

/** @param {Caller | null} caller @param {string} player @param {string | null} club @param {AbortSignal} signal */
export async function luckSection(caller, player, club, signal) {
  const section = h("section", { class: "luck" });
  const progress = h("p", { class: "hint", role: "status" });

  /** @param {Api.Luck["unanalysed"][number]} next */
  async function analyse({ partija, deals }) {
    try {
      for (const deal of deals) {
        progress.textContent = t("analysis.working", { n: deal });
        await fetchAnalysis(caller, partija, deal);
        if (signal.aborted) return;
      }
      await draw();
    } finally {
      progress.textContent = "";
    }
  }

  const [split, dealt] = [h("div"), h("div")];
  async function draw() {
    const luck = await api(caller).getLuck(player, { club });
    const [next] = luck.unanalysed;
    section.hidden = !luck.partijas;
    patch(
      split,
      h("h2", {}, t("split")),
      hint(t("split.done", { n: luck.split.partijas, all: luck.partijas })),
      luck.split.partijas > 0 && cardsAndPlay(luck.split),
      next && actions(button(t("split.more"), () => analyse(next))),
    );
    patch(dealt, h("h2", {}, t("luck")), hint(t("luck.over", { n: luck.partijas })), dealtCards(luck.dealt));
  }

  section.append(split, progress, dealt);
  await draw();
  return section;
}
