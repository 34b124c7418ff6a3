// Every call that the desks make to the API. For a caller within a club, the lists are that club's.

import { save } from "../board/proofs.js";
import { api } from "../core/api.js";
import { paged } from "../core/widgets.js";

/** @typedef {Record<string, string | number | null>} Filter */

/** @param {Caller | null} caller */
export function calls(caller) {
  const source = api(caller);
  const club = caller?.club?.id ?? null;
  /**
   * A list that is drawn a page at a time.
   * @template T @param {(query: object) => Promise<{items: T[], next: string | null}>} list
   */
  const listOf =
    (list) =>
    /** @param {Filter} filter @param {(items: T[]) => Child} draw @param {string} empty */
    (filter, draw, empty) =>
      paged((after) => list({ ...filter, club, after }), draw, empty);
  return {
    partijas: listOf(source.listPartijas),
    queue: listOf(source.listDisputes),
    balances: listOf(source.listBalances),
    totals: listOf(source.listPeriodTotals),
    entries: listOf(source.listLedgerEntries),
    /** @param {Filter} filter */
    allTotals: (filter) => source.allPeriodTotals({ ...filter, club }),
    /** @param {Filter} filter */
    saveEntries: (filter) => save(source.raw.listLedgerEntries({ ...filter, club })),
    saveCheckpoint: () => save(source.raw.getCheckpoint({ club }), "kingas-checkpoint.json"),
    view: source.getView,
    sheet: source.getSheet,
    audit: source.auditOnePartija,
    /** @param {string} partija */
    disputes: (partija) => source.allDisputes({ partija }),
    dispute: source.getDispute,
    openDispute: source.openDispute,
    withdrawDispute: source.withdrawDispute,
    /** @param {string} id @param {string} text */
    addRemark: (id, text) => source.addRemark(id, { text }),
    acceptArbiter: source.acceptArbiter,
    withdrawRemark: source.withdrawRemark,
    /** @param {string} id @param {Api.NewRuling} ruling */
    preview: (id, ruling) => source.ruleOnDispute(id, ruling, { preview: true }),
    rule: source.ruleOnDispute,
  };
}
