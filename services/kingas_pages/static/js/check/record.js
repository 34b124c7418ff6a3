// Checks a record's chain, receipt, shuffle and signatures. The moves and scores need the rules: `kingas verify`.

import { checkChain } from "./chain.js";
import { Unsound } from "./faults.js";
import { checkReceipts } from "./receipt.js";
import { checkShuffle } from "./shuffle.js";
import { checkSignatures } from "./signatures.js";

/**
 * @typedef {object} Verdict
 * @property {string[]} passed
 * @property {string[]} skipped what this browser's WebCrypto cannot do
 * @property {{check: string, reason: string, seq: number, deal: number | null, turn: number | null} | null} failure
 * @property {number} deals how many deals' cards were open to check
 * @property {import("./signatures.js").Counts[]} signatures by seat
 */

/** The deal, and the latest turn, as of an event. @param {Api.Envelope[]} events @param {number} seq */
function whereIs(events, seq) {
  const sofar = events.slice(0, seq);
  // A dispute may come long after the deal that it is about.
  const dispute = /^(dispute|remark)_/.test(sofar.at(-1)?.type ?? "") ? sofar.at(-1) : undefined;
  const deal = (dispute ?? sofar.findLast(({ type }) => type === "deal_started"))?.data?.deal;
  const turn = (dispute ?? sofar.findLast(({ data }) => data?.by))?.data?.turn;
  return { seq, deal: Number.isInteger(deal) ? deal : null, turn: Number.isInteger(turn) ? turn : null };
}

/** @param {import("./read.js").RecordFile} record @param {Api.Receipt[]} earlier receipts saved before */
export async function checkRecord({ events, receipt }, earlier = []) {
  /** @type {Verdict} */
  const verdict = { passed: [], skipped: [], failure: null, deals: 0, signatures: [] };
  const checks = {
    chain: () => checkChain(events),
    receipt: () => checkReceipts(events, receipt, earlier),
    shuffle: async () => {
      verdict.deals = await checkShuffle(events);
    },
    // Without a stake there should be none, and so nothing to report.
    ...((events[0].data?.stake || events.some(({ data }) => data?.signed)) && {
      signatures: async () => {
        verdict.signatures = await checkSignatures(events);
      },
    }),
  };
  for (const [check, run] of Object.entries(checks)) {
    try {
      await run();
      verdict.passed.push(check);
    } catch (error) {
      if (error instanceof Unsound) {
        return { ...verdict, failure: { check, reason: error.reason, ...whereIs(events, error.seq) } };
      }
      if (!(error instanceof Error && error.name === "NotSupportedError")) throw error;
      verdict.skipped.push(check);
    }
  }
  return verdict;
}
