// What a period's figures do not show: how it is settled, and the sheets that it leaves out.

import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { t } from "../core/language.js";
import { hint, link } from "../core/widgets.js";

/** @param {Api.SettlesWith} way */
export const wayOfSettling = (way) =>
  hint(h("b", {}, `${t(`club.settles.${way}`)}. `), t(`club.settles.note.${way}`));

/** @param {Api.LeftOut[]} sheets @param {string} warning */
export function leftOutList(sheets, warning) {
  const items = sheets.map(({ sheet, played_on }) =>
    h("li", {}, link(`${t("part.sheet")}, ${day(played_on)}`, `/sheets/${sheet}`)),
  );
  return (
    sheets.length > 0 && [h("p", { class: "warning" }, warning), h("ul", { class: "plain left-out" }, items)]
  );
}
