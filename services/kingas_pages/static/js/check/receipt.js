// The second check: a key has vouched for this very history.

import { canonical, fromHex, isHex, utf8 } from "./bytes.js";
import { demand } from "./faults.js";

/** @param {Api.Receipt} receipt */
export const wellSigned = ({ stream, seq, hash, at, key, signature }) =>
  isSignature(key, signature, `kingas-receipt/1\n${canonical({ stream, seq, hash, at, key })}`);

/** @param {string} key @param {string} signature @param {string} text */
export async function isSignature(key, signature, text) {
  if (!isHex(key, 64) || !isHex(signature, 128)) return false;
  try {
    const publicKey = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify("Ed25519", publicKey, fromHex(signature), utf8(text));
  } catch (error) {
    // Anything else, such as a browser without Ed25519, says nothing about the record.
    if (error instanceof Error && error.name === "DataError") return false;
    throw error;
  }
}

/** @param {Api.Receipt} receipt @param {Api.Envelope | undefined} event */
const names = (receipt, event) =>
  receipt.stream === event?.stream && receipt.seq === event?.seq && receipt.hash === event?.hash;

/** @param {Api.Envelope[]} events @param {Api.Receipt} receipt @param {Api.Receipt[]} earlier */
export async function checkReceipts(events, receipt, earlier) {
  demand(names(receipt, events.at(-1)), "not_last", events.length);
  demand(await wellSigned(receipt), "signature", events.length);
  for (const saved of earlier) {
    demand((await wellSigned(saved)) && names(saved, events[saved.seq - 1]), "rewritten", saved.seq);
  }
}
