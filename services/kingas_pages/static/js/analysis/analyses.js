// The analyses of one partija's deals. They are dear, so a page asks for one at a time.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { explain } from "../core/feedback.js";
import { t } from "../core/language.js";
import { actions, button } from "../core/widgets.js";

/** @typedef {ReturnType<typeof analysesOf>} Analyses */

/** Links within one replay need not fetch them again. @type {{key: string, deals: Map<number, Api.AnalysedMove[]>}} */
let remembered = { key: "", deals: new Map() };

/** @param {Caller | null} caller @param {string} partija @param {number} deal @returns {Promise<{moves: Api.AnalysedMove[]}>} */
export const fetchAnalysis = (caller, partija, deal) => api(caller).getAnalysis(partija, deal);

/** @param {Caller | null} caller @param {string} partija @param {() => void} changed @param {AbortSignal} signal */
export function analysesOf(caller, partija, changed, signal) {
  const key = `${caller?.id} ${partija}`;
  if (remembered.key !== key) remembered = { key, deals: new Map() };
  const { deals } = remembered;
  /** @type {number[]} */
  let wanted = [];
  /** @type {number | undefined} */
  let working;
  let fault = "";

  async function work() {
    if (working || fault || signal.aborted) return;
    const deal = wanted.find((each) => !deals.has(each));
    if (!deal) return;
    working = deal;
    try {
      deals.set(deal, (await fetchAnalysis(caller, partija, deal)).moves);
    } catch (error) {
      fault = explain(error);
    }
    working = undefined;
    work();
    if (!signal.aborted) changed();
  }

  function retry() {
    fault = "";
    work();
    changed();
  }

  return {
    deals,
    /** These replace the deals wanted before, so that leafing through a replay queues nothing. @param {number[]} numbers */
    want(numbers) {
      wanted = numbers;
      work();
    },
    /** What is being waited for, or why nothing is. */
    progress() {
      if (fault)
        return [
          h("p", { class: "fault", role: "alert" }, fault),
          actions(button(t("analysis.retry"), retry)),
        ];
      return working
        ? h("p", { class: "hint", role: "status" }, t("analysis.working", { n: working }))
        : null;
    },
  };
}
