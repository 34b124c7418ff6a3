// The four suit signs, drawn so that they look the same on every device.

import { svg } from "../core/dom.js";

/** Left to right in a hand: the colours alternate. */
export const SUITS = ["S", "H", "C", "D"];
/** Left to right in a row. */
export const RANKS = [..."789TJQKA"];

/** Each fits a square of 100 around the origin. @type {Record<string, string>} */
const OUTLINES = {
  S: "M0-50C10-32 44-12 44 12c0 14-10 21-20 21-9 0-16-4-20-11 1 12 5 21 13 27h-34c8-6 12-15 13-27-4 7-11 11-20 11-10 0-20-7-20-21 0-24 34-44 44-62z",
  H: "M0 48C-8 32-46 8-46-20c0-17 11-26 23-26 11 0 20 7 23 19 3-12 12-19 23-19 12 0 23 9 23 26C46 8 8 32 0 48z",
  D: "M0-51Q17-23 40 0 17 23 0 51-17 23-40 0-17-23 0-51z",
  C: "M-4 18A22 22 0 1 1-13-9 22 22 0 1 1 13-9 22 22 0 1 1 4 18c1 15 5 25 13 31h-34c8-6 12-16 13-31z",
};

/** @param {string} suit */
export const isRed = (suit) => suit === "H" || suit === "D";

/** @param {string} suit */
export const ink = (suit) => (isRed(suit) ? "#c4202b" : "#1b1d24");

/** @param {string} suit @param {number} x @param {number} y @param {number} size @param {boolean} upsideDown */
export function pip(suit, x, y, size, upsideDown = false, fill = ink(suit)) {
  const transform = `translate(${x} ${y}) scale(${((upsideDown ? -1 : 1) * size) / 100})`;
  return svg("path", { d: OUTLINES[suit], transform, fill, stroke: "none" });
}

/** A sign to stand beside the suit's name. @param {string} suit */
export function suitSign(suit) {
  return svg(
    "svg",
    { class: "sign", viewBox: "-54 -54 108 108", "aria-hidden": "true" },
    pip(suit, 0, 0, 100),
  );
}
