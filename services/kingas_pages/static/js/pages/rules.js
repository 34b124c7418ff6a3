// The rules, to be read. Only the server applies them.

import { cardFace } from "../cards/card.js";
import { h } from "../core/dom.js";
import { inLanguage, t } from "../core/language.js";
import { grid, sheet } from "../core/widgets.js";
import { RULES } from "../words/rules.js";

/** @param {import("../words/rules.js").Section} section */
function drawn({ title, cards, paragraphs, table }) {
  const rows = table?.map((row) => inLanguage(row).split("|"));
  const pictures = cards?.split(" ").map((card) => cardFace(card));
  return [
    h("h2", {}, inLanguage(title)),
    pictures && h("div", { class: "example" }, pictures),
    paragraphs.map((paragraph) => h("p", {}, inLanguage(paragraph))),
    rows && grid(rows[0], rows.slice(1), "prose"),
  ];
}

export const rulesPage = () => sheet(t("nav.rules"), RULES.map(drawn));
