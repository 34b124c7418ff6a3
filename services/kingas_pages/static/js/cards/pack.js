// Draws the pack once into a hidden sprite, which every card on the page refers to.

import { svg } from "../core/dom.js";
import { court } from "./court.js";
import { ink, pip, RANKS, SUITS } from "./suits.js";

/** The heights of the pips in the side columns, and in the middle one. @type {Record<string, number[][]>} */
const PIPS = {
  7: [[58, 140, 222], [99]],
  8: [
    [58, 140, 222],
    [99, 181],
  ],
  9: [[54, 111, 169, 226], [140]],
  T: [
    [54, 111, 169, 226],
    [82, 198],
  ],
};

/** @param {string} rank */
export const rankSign = (rank) => (rank === "T" ? "10" : rank);

const blank = () =>
  svg("rect", {
    x: 1,
    y: 1,
    width: 198,
    height: 278,
    rx: 14,
    fill: "#fffdf8",
    stroke: "#a9a291",
    "stroke-width": 2,
  });

/** @param {string} rank @param {string} suit @param {number} x @param {number} size */
function index(rank, suit, x, size) {
  const narrowed = "TKQA".includes(rank) && { textLength: size * 0.82, lengthAdjust: "spacingAndGlyphs" };
  const place = { x, y: size * 0.78 + 12, "font-size": size, "text-anchor": "middle" };
  return [
    svg("text", { ...place, ...narrowed, fill: ink(suit), class: "index" }, rankSign(rank)),
    pip(suit, x, size * 1.36 + 12, size * 0.68),
  ];
}

/** @param {string} rank @param {string} suit */
function middle(rank, suit) {
  if (rank === "A") {
    const ring = { cx: 100, cy: 140, fill: "none", stroke: "#d6ab48", "stroke-linecap": "round" };
    return [
      svg("circle", { ...ring, r: 55, "stroke-width": 1.5 }),
      svg("circle", { ...ring, r: 61, "stroke-width": 4, pathLength: 36, "stroke-dasharray": "0 1" }),
      pip(suit, 100, suit === "H" ? 143 : 138, 76),
    ];
  }
  if (!(rank in PIPS)) return court(rank, suit);
  const [sides, centre] = PIPS[rank];
  const column = (/** @type {number} */ x, /** @type {number[]} */ heights) =>
    heights.map((y) => pip(suit, x, y, 39, y > 140));
  return [column(67, sides), column(100, centre), column(133, sides)];
}

/** @param {string} rank @param {string} suit */
function fullFace(rank, suit) {
  const corner = () => index(rank, suit, 24, 42);
  return [blank(), middle(rank, suit), corner(), svg("g", { transform: "rotate(180 100 140)" }, corner())];
}

/** For cards a finger wide, where pips and figures would blur. @param {string} rank @param {string} suit */
const smallFace = (rank, suit) => [blank(), index(rank, suit, 47, 86), pip(suit, 134, 208, 96)];

/** The eight-pointed star of Lithuanian weaving, on a lattice. */
function back() {
  const star = "M0-20 20-40v20h20L20 0l20 20H20v20L0 20l-20 20V20h-20l20-20-20-20h20v-20z";
  const lattice = [];
  for (let y = 32; y <= 248; y += 18) {
    for (let x = (y - 32) % 36 ? 46 : 28; x <= 172; x += 36)
      lattice.push(`M${x} ${y - 12}l11 12-11 12-11-12z`);
  }
  return [
    blank(),
    svg("rect", { x: 11, y: 11, width: 178, height: 258, rx: 7, fill: "#8f1d28" }),
    svg("path", { d: lattice.join(""), fill: "#b8444a" }),
    svg("path", { d: "M100 58l78 82-78 82-78-82z", fill: "#761520", stroke: "#f0d9a4", "stroke-width": 3 }),
    svg("path", { d: star, transform: "translate(100 140) scale(1.05)", fill: "#f0d9a4" }),
    svg("path", { d: "M100 129l11 11-11 11-11-11z", fill: "#761520" }),
  ];
}

export function packSprite() {
  const symbol = (/** @type {string} */ id, /** @type {Child} */ parts) =>
    svg("symbol", { id, viewBox: "0 0 200 280" }, parts);
  const faces = SUITS.flatMap((suit) =>
    RANKS.map((rank) => [
      symbol(`card-${rank}${suit}`, fullFace(rank, suit)),
      symbol(`small-${rank}${suit}`, smallFace(rank, suit)),
    ]),
  );
  return svg("svg", { class: "unseen", "aria-hidden": "true" }, faces, symbol("card-back", back()));
}
