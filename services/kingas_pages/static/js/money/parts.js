// Why one account owes another: the partijas, sheets and payments behind a transfer.

import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { hint, link } from "../core/widgets.js";
import { partijaTitle } from "../pages/partijas.js";
import { dateIn } from "./days.js";

/** @param {Api.DebtPart} part @param {Club | null} club */
function label({ kind, id }, club) {
  if (kind === "partija") return link(partijaTitle(id ?? ""), `/replay/${id}`);
  if (kind === "sheet") return link(t("part.sheet"), `/sheets/${id}`);
  if (kind === "carried_over") return link(t("part.carried_over"), `/clubs/${club?.id}/money/${id}`);
  return t(`part.${kind}`);
}

/** @param {Api.DebtPart[]} parts @param {string} currency @param {Club | null} club */
export function partList(parts, currency, club) {
  const items = parts.map((part) => {
    const when = part.at && h("small", {}, ` ${day(dateIn(Date.parse(part.at), club?.time_zone))}`);
    return h(
      "li",
      { class: "sum" },
      h("span", {}, label(part, club), when),
      h("b", {}, money(part.amount, currency)),
    );
  });
  return [h("ul", { class: "plain parts" }, items), hint(t("part.about"))];
}
