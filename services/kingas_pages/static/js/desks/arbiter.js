// The arbiter's queue, and a search of all partijas. A dispute opens in the replay, beside its ruling form.

import { stakeTerm } from "../board/terms.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { namesAt, seatTag } from "../core/names.js";
import { actions, hint, link, tabs } from "../core/widgets.js";
import { partijaTitle } from "../pages/partijas.js";
import { disputePath, disputeText } from "../replay/disputes.js";
import { calls } from "./calls.js";
import { ARBITERS, behindDoor, deskSheet } from "./door.js";
import { partijaSearch } from "./search.js";

const TABS = ["open", "ruled", "withdrawn", "partijas"];

/** @param {Dispute[]} disputes @param {Caller} caller */
function queue(disputes, caller) {
  const zone = caller.club?.time_zone;
  const names = namesAt(disputes.flatMap(({ seats }) => seats));
  const items = disputes.map((dispute) => {
    const { seats, stake } = dispute;
    const sitters = seats.map((_, seat) => h("li", {}, seatTag(seats, seat, names)));
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h(
          "p",
          {},
          link(
            h("b", {}, partijaTitle(dispute.partija)),
            `/${dispute.paper ? "sheets" : "replay"}/${dispute.partija}`,
          ),
        ),
        h("ul", { class: "sitters" }, sitters),
        h("ul", { class: "terms" }, stakeTerm(stake)),
        disputeText(dispute, seats, zone),
        dispute.status === "open" &&
          seats.some((seat) => seat?.player === caller.id) &&
          hint(t("club.own.dispute")),
      ),
      actions(link(t(dispute.paper ? "paper.open" : "dispute.open"), disputePath(dispute), "button")),
    );
  });
  return h("ul", { class: "listing" }, items);
}

/** @param {Visit} visit */
export function arbiterPage({ query }) {
  const club = query.get("club");
  const { chosen, bar } = tabs(withQuery("/arbiter", { club }), query, "show", TABS, "queue");
  const desk = async (/** @type {Caller} */ caller) => {
    const listed = (/** @type {Dispute[]} */ disputes) => queue(disputes, caller);
    return deskSheet(
      caller,
      "arbiter",
      t("arbiter.desk"),
      bar,
      chosen === "partijas"
        ? await partijaSearch(caller, "/arbiter", query)
        : await calls(caller).queue({ status: chosen, limit: 50 }, listed, t("queue.empty")),
    );
  };
  return behindDoor(t("arbiter.desk"), ARBITERS, desk, club);
}
