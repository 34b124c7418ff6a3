// The first check: every event is whole, and follows the one before.

import { hashOf, isHex, isObject } from "./bytes.js";
import { demand } from "./faults.js";
import { fitsItsType } from "./shapes.js";

/** @param {unknown} time */
function isTime(time) {
  if (typeof time !== "string" || !/^\d{4}-/.test(time) || Number.isNaN(Date.parse(time))) return false;
  return new Date(time).toISOString() === time;
}

/** @param {Api.Envelope[]} events */
export async function checkChain(events) {
  let before = { hash: "0".repeat(64), at: "" };
  for (const [place, event] of events.entries()) {
    const seq = place + 1;
    const { hash, secret, ...envelope } = event;
    demand(
      event.seq === seq && event.stream === events[0].stream && event.prev === before.hash,
      "order",
      seq,
    );
    demand(hash === (await hashOf(envelope)), "hash", seq);
    demand(isTime(event.at) && event.at >= before.at, "time", seq);
    demand(fitsItsType(event), "shape", seq);
    if (secret !== undefined && secret !== null) {
      demand(
        isObject(secret) && isHex(secret.salt, 32) && event.sealed === (await hashOf(secret)),
        "seal",
        seq,
      );
    }
    before = event;
  }
}
