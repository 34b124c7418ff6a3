// One look at one book: its head continues the last, and the player's entries are in it and make their balance.

import { hashOf } from "../check/bytes.js";
import { continues, includes, openHead } from "../check/tree.js";
import { Problem, pause } from "../core/api.js";

/**
 * @typedef {import("../check/tree.js").Head} Head
 * @typedef {"signature" | "key" | "shorter" | "rewritten" | "entries" | "balance" | "gone"} Fault
 * @typedef {{note: string, key: string}} Signed
 * @typedef {{found: Fault, earlier: Signed, later: Signed, proof?: string[], compared?: Signed}} Trouble
 *
 * @typedef {object} Seen what a device keeps of a book
 * @property {Head} [head]
 * @property {number} proved how many of the player's entries have been shown to be in it
 * @property {string} [digest] of their hashes
 * @property {Trouble} [trouble] it stays until the player puts it aside
 */

// A new device of an old member has many entries to prove, and leaves room for the page's own requests.
const AT_A_TIME = 20;
const BETWEEN_MS = 1000;

/** @param {Signed} head */
const signed = ({ note, key }) => ({ note, key });

/** @param {Api.LedgerEntry} entry */
async function isWhole({ number, at, kind, partija, source, currency, postings, prev, hash }) {
  return hash === (await hashOf([prev, { number, at, kind, partija, source, currency, postings }]));
}

/** The balances were read after the head, and the entries after them. @param {string} player @param {Head} head @param {Api.AccountBalance[]} balances @param {Api.LedgerEntry[]} entries */
function addUp(player, head, balances, entries) {
  const left = new Map(balances.map(({ currency, amount }) => [currency, amount]));
  for (const { number, currency, postings } of entries) {
    const last = balances.find((balance) => balance.currency === currency)?.entry ?? 0;
    for (const { account, amount } of number <= Math.max(head.size, last) ? postings : [])
      if (account === player) left.set(currency, (left.get(currency) ?? 0) - amount);
  }
  return [...left.values()].every((amount) => amount === 0);
}

/**
 * Throws if the server cannot be asked.
 * @param {Api.Client} source @param {string} player @param {string | null} club
 * @param {{trusted: string[], listed: string[]}} keys @param {Seen} seen @param {(seen: Seen) => void} keep
 */
export async function lookAt(source, player, club, keys, seen, keep) {
  const origin = club ? `kingas/ledger/${club}` : "kingas/ledger";
  const known = [...keys.trusted, ...keys.listed];
  const fetchNote = async (/** @type {number | null} */ size) =>
    (await source.raw.getTreeHead({ club, size })).text();
  /** @param {Fault} found @param {Signed} later @param {Partial<Trouble>} [more] */
  const report = (found, later, more) =>
    keep({ ...seen, trouble: { found, earlier: signed(seen.head ?? later), later: signed(later), ...more } });

  const note = await fetchNote(null).catch((error) => {
    if (error instanceof Problem && error.status === 404) return null;
    throw error;
  });
  // Whoever has entries in a book may always see it. Anybody else may just have left the club.
  if (note === null) return seen.head && seen.proved ? report("gone", seen.head) : undefined;
  const head = await openHead(note, origin, known);
  if (!head) return report("signature", { note, key: keys.listed.at(-1) ?? "" });

  const earlier = seen.head ?? head;
  if (earlier.size > head.size) return report("shorter", head);
  const hasGrown = earlier.size > 0 && earlier.size < head.size;
  const proof = hasGrown
    ? (await source.getConsistencyProof({ club, from: earlier.size, size: head.size })).hashes
    : [];
  if (!(await continues(earlier, head, proof))) {
    // Anybody could make up a proof that fails, but only the server can sign two heads of one size.
    const compared = await openHead(await fetchNote(earlier.size).catch(() => ""), origin, known);
    return report("rewritten", head, { proof, ...(compared && { compared: signed(compared) }) });
  }
  if (!keys.trusted.includes(head.key)) return report("key", head, { proof });

  const balances = await source.allBalances({ club, player });
  const entries = balances.length || seen.proved ? await source.allLedgerEntries({ club, player }) : [];
  const own = entries.filter(({ number }) => number <= head.size);
  const digestOf = (/** @type {number} */ count) => hashOf(own.slice(0, count).map(({ hash }) => hash));
  const areWhole = (await Promise.all(entries.map(isWhole))).every(Boolean);
  const areInOrder = entries.every(({ number }, at) => number > (entries[at - 1]?.number ?? 0));
  if (!areWhole || !areInOrder || (seen.proved && seen.digest !== (await digestOf(seen.proved))))
    return report("entries", head, { proof });
  if (!addUp(player, head, balances, entries)) return report("balance", head, { proof });

  for (let proved = seen.proved; ; await pause(BETWEEN_MS)) {
    for (const { number, hash } of own.slice(proved, proved + AT_A_TIME)) {
      const { hashes } = await source.getInclusionProof({ club, number, size: head.size });
      if (!(await includes(head, number, hash, hashes))) return report("entries", head, { proof });
      proved++;
    }
    keep({ head, proved, digest: await digestOf(proved) });
    if (proved === own.length) return;
  }
}
