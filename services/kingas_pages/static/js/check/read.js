// From a file's bytes to a record, however an editor may have saved it.

import { isObject } from "./bytes.js";
import { Unreadable } from "./faults.js";
import { isEnvelope, isKnownType } from "./shapes.js";

export const MOST_BYTES = 32 * 2 ** 20;
const MOST_DEPTH = 32;
const TOKENS = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]/g;

/** @typedef {{events: Api.Envelope[], receipt: Api.Receipt, names: Record<string, unknown>, others: string[]}} RecordFile */

/** JSON begins with an ASCII character, so a zero byte tells UTF-16 even without a mark. @param {Uint8Array} bytes */
function decoded(bytes) {
  const [first, second] = bytes;
  let encoding = "utf-8";
  if (first === 0xfe || first === 0) encoding = "utf-16be";
  else if (first === 0xff || second === 0) encoding = "utf-16le";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Unreadable("encoding");
  }
}

/** Refuses what JSON.parse would quietly round or drop. @param {string} text known to be JSON */
function refuseAmbiguity(text) {
  /** @type {Set<string>[]} */
  const open = [];
  for (const [token, quoted, colon] of text.matchAll(TOKENS)) {
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MOST_DEPTH) throw new Unreadable("not_record");
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (!quoted) {
      if (!/^-?\d+$/.test(token) || !Number.isSafeInteger(Number(token)))
        throw new Unreadable("number", token);
    } else {
      const string = JSON.parse(quoted);
      if (/\p{Surrogate}/u.test(string)) throw new Unreadable("encoding");
      const names = open.at(-1);
      if (colon && names?.has(string)) throw new Unreadable("twice", string);
      if (colon) names?.add(string);
    }
  }
}

/** @param {Uint8Array} bytes @returns {unknown} */
function readJson(bytes) {
  if (bytes.length > MOST_BYTES) throw new Unreadable("large");
  const text = decoded(bytes);
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Unreadable("not_json");
  }
  refuseAmbiguity(text);
  return value;
}

/** @param {unknown} value */
const shown = (value) => (typeof value === "string" ? value : String(JSON.stringify(value)));

/** @param {Uint8Array} bytes @returns {RecordFile} */
export function readRecord(bytes) {
  const file = readJson(bytes);
  if (!isObject(file) || !("format" in file)) throw new Unreadable("not_record");
  if (file.format !== "kingas-record/1") throw new Unreadable("unknown", shown(file.format));
  const { format, events, receipt, names, ...others } = file;
  if (!Array.isArray(events) || !events.length || !events.every(isEnvelope) || !isObject(receipt)) {
    throw new Unreadable("not_record");
  }
  for (const { type, data } of events) {
    if (!isKnownType(type)) throw new Unreadable("unknown", shown(type));
    if (type === "partija_opened" && isObject(data) && data.ruleset !== "kingas/1") {
      throw new Unreadable("unknown", shown(data.ruleset));
    }
  }
  return /** @type {RecordFile} */ (
    /** @type {unknown} */ ({
      events,
      receipt,
      names: isObject(names) ? names : {},
      others: Object.keys(others),
    })
  );
}
