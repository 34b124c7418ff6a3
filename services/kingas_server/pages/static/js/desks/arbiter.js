// The arbiter's queue. Each dispute opens in the replay, at its turn, with the ruling form beside it.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { shortId } from "../core/format.js";
import { t } from "../core/language.js";
import { actions, link, paged, sheet, tabs } from "../core/widgets.js";
import { disputePath, disputeText } from "../replay/disputes.js";
import { ARBITERS, behindDoor } from "./door.js";

const STATUSES = ["open", "ruled"];

/** @param {Dispute[]} disputes */
function queue(disputes) {
  const items = disputes.map((dispute) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        link(t("partija.n", { id: shortId(dispute.partija) }), `/replay/${dispute.partija}`),
        disputeText(dispute, dispute.seats ?? []),
      ),
      actions(link(t("dispute.open"), disputePath(dispute), "button")),
    ),
  );
  return h("ul", { class: "listing" }, items);
}

/** @param {Visit} visit */
export function arbiterPage({ query }) {
  const { chosen, bar } = tabs("/arbiter", query, "status", STATUSES, "queue");
  return behindDoor(t("arbiter.desk"), ARBITERS, async (caller) =>
    sheet(
      t("arbiter.desk"),
      bar,
      await paged(api(caller), "/disputes", { status: chosen, limit: 50 }, queue, t("queue.empty")),
    ),
  );
}
