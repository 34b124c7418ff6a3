// A book's signed heads, its RFC 9162 proofs, and the keys that vouch for one another.

import { fromHex, isHex, sha256, toHex, utf8 } from "./bytes.js";
import { isSignature } from "./receipt.js";

/** @typedef {{note: string, key: string, size: number, root: string}} Head */

const NOTE = /^((\S+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n)\n— \2 ([A-Za-z0-9+/]{91}=)\n/;

/** @param {string} text */
const base64ToHex = (text) => toHex(Uint8Array.from(atob(text), (char) => char.charCodeAt(0)));

/** @param {string} left @param {string} right */
const node = (left, right) => sha256(fromHex(`01${left}${right}`));

/** Null unless one of the keys has signed it. @param {string} note @param {string} origin @param {string[]} keys @returns {Promise<Head | null>} */
export async function openHead(note, origin, keys) {
  const [, text, named, size, root, signed] = NOTE.exec(note) ?? [];
  for (const key of named === origin ? keys : []) {
    const id = await sha256(fromHex(`${toHex(utf8(`${origin}\n\x01`))}${key}`));
    const signature = base64ToHex(signed);
    if (signature.slice(0, 8) === id.slice(0, 8) && (await isSignature(key, signature.slice(8), text)))
      return { note, key, size: Number(size), root: base64ToHex(root) };
  }
  return null;
}

/** The trusted keys, with all that they have vouched for in turn. @param {string[]} trusted @param {Api.SigningKey[]} listed */
export async function withVouched(trusted, listed) {
  const keys = new Set(trusted);
  for (const old of keys) {
    for (const { key, vouchers = [] } of listed) {
      const voucher = vouchers.find(({ by }) => by === old);
      if (voucher && (await isSignature(old, voucher.signature, `kingas-key/1\n${key}\n`))) keys.add(key);
    }
  }
  return [...keys];
}

/** From the root down to a leaf: each span that holds it, and whether that is a right child. @param {number} leaf @param {number} size */
function descent(leaf, size) {
  const steps = [];
  for (let [start, end] = [0, size]; end - start > 1; ) {
    let half = 1;
    while (2 * half < end - start) half *= 2;
    const isRight = leaf >= start + half;
    [start, end] = isRight ? [start + half, end] : [start, start + half];
    steps.push({ start, end, isRight });
  }
  return steps;
}

/** @param {string[]} proof @param {number} length */
const isProof = (proof, length) => proof.length === length && proof.every((hash) => isHex(hash, 64));

/** @param {Head} head @param {number} number @param {string} hash the entry's @param {string[]} proof */
export async function includes({ size, root }, number, hash, proof) {
  const steps = descent(number - 1, size).reverse();
  if (number > size || !isProof(proof, steps.length)) return false;
  let found = await sha256(fromHex(`00${hash}`));
  for (const [at, { isRight }] of steps.entries())
    found = await (isRight ? node(proof[at], found) : node(found, proof[at]));
  return found === root;
}

/** @param {Head} earlier @param {Head} later @param {string[]} proof */
export async function continues(earlier, later, proof) {
  if (earlier.size >= later.size) return earlier.size === later.size && earlier.root === later.root;
  if (earlier.size === 0) return true;
  const all = descent(earlier.size - 1, later.size);
  const steps = all.slice(0, all.findIndex(({ end }) => end === earlier.size) + 1).reverse();
  // An earlier tree that is one whole subtree is left out of the proof.
  const hashes = steps[0].start === 0 ? [earlier.root, ...proof] : proof;
  if (!isProof(hashes, steps.length + 1)) return false;
  let [old, found] = [hashes[0], hashes[0]];
  for (const [at, { isRight }] of steps.entries()) {
    const sibling = hashes[at + 1];
    if (isRight) old = await node(sibling, old);
    found = await (isRight ? node(sibling, found) : node(found, sibling));
  }
  return old === earlier.root && found === later.root;
}
