// Moving through a replay: buttons, a slider and the keyboard.

import { h, svg } from "../core/dom.js";
import { t, term } from "../core/language.js";

/** @type {Record<string, string>} */
const ICONS = {
  turn: "M8 5l9 7-9 7z",
  trick: "M3 5l9 7-9 7zM12 5l9 7-9 7z",
  deal: "M5 5l10 7-10 7zM16 5h3v14h-3z",
};

/** @type {Record<string, [string, number]>} */
const KEYS = {
  ArrowLeft: ["turn", -1],
  ArrowRight: ["turn", 1],
  PageUp: ["deal", -1],
  PageDown: ["deal", 1],
};

/** @param {() => import("./reel.js").Reel} reel @param {() => number} now @param {(turn: number) => void} seek @param {AbortSignal} signal */
export function transport(reel, now, seek, signal) {
  /** @param {string} unit @param {number} direction */
  function jump(unit, direction) {
    const { frames, deals, tricks } = reel();
    /** @type {Record<string, number[]>} */
    const stops = { turn: frames.map(({ turn }) => turn), trick: tricks, deal: deals };
    const ahead = stops[unit].filter((turn) => (turn - now()) * direction > 0);
    seek(direction > 0 ? (ahead[0] ?? frames.length - 1) : (ahead.at(-1) ?? 0));
  }

  /** @param {string} unit @param {number} direction */
  function jumper(unit, direction) {
    const label = term(direction > 0 ? "next" : "previous", unit);
    const shape = svg("path", { d: ICONS[unit], transform: direction < 0 && "rotate(180 12 12)" });
    const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, shape);
    return h(
      "button",
      { type: "button", "aria-label": label, title: label, onclick: () => jump(unit, direction) },
      icon,
    );
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const typing = event.target instanceof Element && event.target.closest("dialog, form, select");
    if (typing || event.altKey || event.ctrlKey || event.metaKey || !(event.key in KEYS)) return;
    event.preventDefault();
    const [unit, direction] = KEYS[event.key];
    jump(event.shiftKey && unit === "turn" ? "trick" : unit, direction);
  }

  addEventListener("keydown", onKey, { signal });
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": t("turn"),
    oninput: () => seek(slider.valueAsNumber),
  });
  const back = ["deal", "trick", "turn"].map((unit) => jumper(unit, -1));
  const forth = ["turn", "trick", "deal"].map((unit) => jumper(unit, 1));
  return { element: h("div", { class: "transport", title: t("replay.keys") }, back, slider, forth), slider };
}
