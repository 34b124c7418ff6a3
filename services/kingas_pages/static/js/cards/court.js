// The king, queen and jack. Each is half a figure, drawn about x = 0 down to the sash at y = 140.

import { svg } from "../core/dom.js";
import { pip } from "./suits.js";

const LINE = "#2a2233";
const GOLD = "#e9b53f";
const SKIN = "#f9dfc2";
const WHITE = "#fffdf6";
const RED = "#c4202b";
const BLUE = "#27508f";
const GREEN = "#23714f";

/** @typedef {{robe: string, trim: string, hair: string}} Colours */

/** @type {Record<string, Colours>} */
const COLOURS = {
  H: { robe: RED, trim: BLUE, hair: "#d99a36" },
  D: { robe: "#d4582a", trim: GREEN, hair: "#9a4f22" },
  S: { robe: BLUE, trim: RED, hair: "#55505e" },
  C: { robe: GREEN, trim: RED, hair: "#7a5230" },
};

/** @param {string} d @param {string} fill */
const shape = (d, fill = "none") => svg("path", { d, fill });
/** @param {number} cx @param {number} cy @param {number} r @param {string} fill */
const dot = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });
/** The parts, and their mirror image. @param {SVGElement[]} parts */
const both = (...parts) => [
  parts,
  svg(
    "g",
    { transform: "scale(-1 1)" },
    parts.map((part) => part.cloneNode(true)),
  ),
];

function face() {
  return [
    shape("M-7 86v16l7 6 7-6V86z", SKIN),
    shape("M-15 58v16C-15 86-7 93 0 93s15-7 15-19V58z", SKIN),
    svg("g", { stroke: "none", opacity: 0.45 }, both(dot(9.5, 79, 3.4, "#ee8f86"))),
    both(
      shape("M3.5 66.5q4-3 8.5 0"),
      shape("M4 71q3.5-3 7.5 0-3.5 2.4-7.5 0z", WHITE),
      dot(7.2, 70.7, 1, LINE),
    ),
    shape("M0 71l-2.5 8.5q2.5 1.5 4.5 0"),
    svg("path", { d: "M-4 85q2-2.2 4-1 2-1.2 4 1-4 4-8 0z", fill: RED, stroke: "none" }),
  ];
}

/** @param {Colours} colours */
function robe({ robe, trim }) {
  return [
    shape("M-53 140c0-22 6-32 22-37l22-6h18l22 6c16 5 22 15 22 37z", robe),
    both(shape("M36 105c-4 10-5 22-4 35h8c-1-12 0-22 4-30z", GOLD), shape("M47 122l2 3-2 3-2-3z", WHITE)),
    shape("M-15 102h30l-3 38h-24z", trim),
  ];
}

/** @param {Colours} colours */
function king(colours) {
  return [
    shape("M41 106V44l4-11 4 11v62zM45 42v62", "#dfe5ec"),
    robe(colours),
    both(
      shape("M8 97l22 4c-1 14-5 28-8 39H11c3-14 2-28-3-43z", WHITE),
      shape("M21 107l1.5 4h-3zM19 118l1.5 4h-3zM17 128l1.5 4h-3z", LINE),
      shape("M13 56h7c3 10 2 18 5 25 3 8-3 14-12 11z", colours.hair),
    ),
    face(),
    shape("M-15 76c-3 16 5 30 15 37 10-7 18-21 15-37-2 9-8 13-15 13s-13-4-15-13z", colours.hair),
    shape("M0 94v13M-6 93q0 6 2 10M6 93q0 6-2 10"),
    both(shape("M0 80.5c5-1 7 4 13 2-2 5-10 5-13 1z", colours.hair)),
    shape("M-17 52c-2-22 36-22 34 0z", colours.robe),
    shape("M-19 56l-5-22 13 12L0 30l11 16 13-12-5 22z", GOLD),
    shape("M-19.5 54h39v7h-39z", GOLD),
    both(dot(24, 33, 2.6, WHITE), dot(11, 57.5, 1.8, colours.trim)),
    dot(0, 29.5, 2.8, WHITE),
    shape("M0 44l3 4.5-3 4.5-3-4.5z", colours.robe),
    dot(0, 123, 5.5, GOLD),
    shape("M35 103h20v5H35z", GOLD),
    shape("M40 109h9c4 3 4 10 0 13h-9c-3-3-3-10 0-13zM43 113.5h8M43 117.5h8", SKIN),
  ];
}

/** @param {Colours} colours */
function queen(colours) {
  return [
    both(shape("M0 46c16 0 23 10 23 24 0 12 8 20 7 36H0z", colours.hair), shape("M19 70c0 12 6 18 6 30")),
    robe(colours),
    shape("M-21 100l14-3H7l14 3c-2 14-11 20-21 20s-19-6-21-20z", WHITE),
    shape("M-15 99l8-2H7l8 2c-2 10-8 15-15 15s-13-5-15-15z", SKIN),
    face(),
    both(
      shape("M0 56c3 6 9 7 14 10l2 10c4-10 2-20-2-24H0z", colours.hair),
      dot(15.5, 82, 1.9, GOLD),
      dot(8, 101, 1.9, GOLD),
      dot(4.5, 104.5, 1.9, GOLD),
    ),
    dot(0, 107, 2.7, GOLD),
    shape("M-17 56l-4-15q7 6 11-4 6 6 10-5 4 11 10 5 4 10 11 4l-4 15q-17-6-34 0z", GOLD),
    both(dot(21, 40, 2, WHITE), dot(10, 36, 2, WHITE), dot(9, 48.5, 1.5, colours.trim)),
    dot(0, 31, 2.3, WHITE),
    dot(0, 46, 2.7, colours.robe),
    svg("path", { d: "M-7 122l14 6-14 6M7 122l-14 6 14 6", fill: "none", stroke: GOLD }),
    shape("M42 114V78"),
    shape("M42 100c-7-2-9-8-8-13 6 2 8 7 8 13zM42 96c7-2 10-8 9-13-6 2-9 7-9 13z", GREEN),
    shape("M42 80c-9 0-10-10-10-19l6 6 4-10 4 10 6-6c0 9-1 19-10 19z", RED),
    shape("M38 110h8c4 3 4 9 0 12h-8c-3-3-3-9 0-12zM41 114h7M41 118h7", SKIN),
  ];
}

/** @param {Colours} colours */
function jack(colours) {
  return [
    robe(colours),
    both(shape("M12 56h8c2 8 1 15 3 21 2 7-4 11-11 8z", colours.hair)),
    face(),
    both(shape("M0 106l7-11 14 5-7 13z", WHITE)),
    [114, 122, 130].map((y) => dot(0, y, 2.2, GOLD)),
    shape("M4 46C4 32 18 25 35 27c-4 3-3 5-8 7 1 4-5 6-8 6-1 5-8 6-15 6zM7 44q8-11 21-15", WHITE),
    shape("M-18 57c-12-6-6-17 10-18 16-2 33 5 26 18z", colours.trim),
    shape("M-19 54q19-5 38 0v7q-19-5-38 0z", GOLD),
    dot(8, 50, 3, colours.robe),
    shape("M43 56h4v84h-4z", "#a8703a"),
    shape("M45 31l5 15-5 12-5-12zM43 62l-11-4c-4 6-4 14 0 20l11-6zM47 63l7 4-7 4z", "#dfe5ec"),
    shape("M41 109h8c4 3 4 10 0 13h-8c-3-3-3-10 0-13zM44 113.5h7M44 117.5h7", SKIN),
  ];
}

/** @type {Record<string, (colours: Colours) => Child>} */
const FIGURES = { K: king, Q: queen, J: jack };

/** A woven sash hides the seam between the halves. @param {Colours} colours */
function sash({ robe, trim }) {
  const places = [-48, -36, -24, -12, 0, 12, 24, 36, 48];
  const diamonds = places.map((x, n) => shape(`M${x} 135.5l5 4.5-5 4.5-5-4.5z`, n % 2 ? trim : robe));
  return [shape("M-56 133.5H56v13H-56z", WHITE), svg("g", { stroke: "none" }, diamonds)];
}

/** The framed picture, for a card of 200 by 280. @param {string} rank @param {string} suit */
export function court(rank, suit) {
  const colours = COLOURS[suit];
  const half = (/** @type {number} */ angle) =>
    svg("g", { transform: `rotate(${angle} 0 140)` }, FIGURES[rank](colours), pip(suit, -40, 43, 25));
  return svg(
    "g",
    { transform: "translate(100 0)", stroke: LINE, "stroke-width": 1.1, "stroke-linejoin": "round" },
    svg("rect", { x: -56, y: 22, width: 112, height: 236, rx: 4, fill: "#fbf1d5" }),
    half(0),
    half(180),
    sash(colours),
  );
}
