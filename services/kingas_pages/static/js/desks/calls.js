// Every call that the desks make to the API. For a caller within a club, the lists are that club's.

import { save } from "../board/proofs.js";
import { api, withQuery } from "../core/api.js";
import { paged } from "../core/widgets.js";

/** @typedef {Record<string, string | number | null>} Filter */
/** @typedef {{outcome: string, reason: string, scores?: number[]}} NewRuling */

/** @param {Caller | null} caller */
export function calls(caller) {
  const source = api(caller);
  const club = caller?.club?.id ?? null;
  /** A list that is drawn a page at a time. @param {string} path */
  const listOf =
    (path) =>
    /** @template T @param {Filter} filter @param {(items: T[]) => Child} draw @param {string} empty */
    (filter, draw, empty) =>
      paged(source, path, { ...filter, club }, draw, empty);
  /** @param {string} id */
  const dispute = (id) => `/disputes/${encodeURIComponent(id)}`;
  return {
    partijas: listOf("/partijas"),
    queue: listOf("/disputes"),
    balances: listOf("/ledger/balances"),
    transfers: listOf("/ledger/transfers"),
    entries: listOf("/ledger/entries"),
    /** @param {Filter} filter @returns {Promise<Balance[]>} */
    allBalances: (filter) => source.all("/ledger/balances", { ...filter, club }),
    /** @param {Filter} filter */
    saveEntries: (filter) => save(caller, withQuery("/ledger/entries", { ...filter, club })),
    saveCheckpoint: () => save(caller, withQuery("/ledger/checkpoint", { club }), "kingas-checkpoint.json"),
    /** @param {string} id @returns {Promise<View>} */
    view: (id) => source.get(`/${id.startsWith("sh") ? "sheets" : "partijas"}/${id}`),
    /** @param {string} id @returns {Promise<import("./audit.js").Audit>} */
    audit: (id) => source.get(`/partijas/${id}/audit`),
    /** @param {string} partija @returns {Promise<Dispute[]>} */
    disputes: (partija) => source.all("/disputes", { partija }),
    /** @param {string} id @returns {Promise<Dispute>} */
    dispute: (id) => source.get(dispute(id)),
    /** @param {string} partija @param {{deal: number, turn: number | null, reason: string}} body @returns {Promise<Dispute>} */
    openDispute: (partija, body) => source.post(`/partijas/${partija}/disputes`, body),
    /** @param {string} id */
    withdrawDispute: (id) => source.remove(dispute(id)),
    /** @param {string} id @param {string} text @returns {Promise<Dispute>} */
    addRemark: (id, text) => source.post(`${dispute(id)}/remarks`, { text }),
    /** @param {string} id @param {number} number */
    withdrawRemark: (id, number) => source.remove(`${dispute(id)}/remarks/${number}`),
    /** @param {string} id @param {NewRuling} ruling @returns {Promise<Ruled>} */
    preview: (id, ruling) => source.post(`${dispute(id)}/ruling?preview=true`, ruling),
    /** @param {string} id @param {NewRuling} ruling @returns {Promise<Ruled>} */
    rule: (id, ruling) => source.post(`${dispute(id)}/ruling`, ruling),
  };
}
