// The two ways in which a file can fail. Each names its cause by a word that the page translates.

/** The file is not a record that this checker can read. */
export class Unreadable extends Error {
  /** @param {string} reason @param {string} what the offending text */
  constructor(reason, what = "") {
    super(`${reason} ${what}`);
    this.reason = reason;
    this.what = what.slice(0, 60);
  }
}

/** The record is readable, and wrong at an event. */
export class Unsound extends Error {
  /** @param {string} reason @param {number} seq */
  constructor(reason, seq) {
    super(`${reason} at event ${seq}`);
    this.reason = reason;
    this.seq = seq;
  }
}

/** @param {unknown} holds @param {string} reason @param {number} seq @returns {asserts holds} */
export function demand(holds, reason, seq) {
  if (!holds) throw new Unsound(reason, seq);
}
