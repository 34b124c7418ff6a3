// What the players say in a dispute, and the buttons to say more or to take something back.

import { h } from "../core/dom.js";
import { confirmed, notify, openDialog } from "../core/feedback.js";
import { moment } from "../core/format.js";
import { t } from "../core/language.js";
import { accountName, seatTag } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { actions, button, field, form, hint } from "../core/widgets.js";
import { calls } from "../desks/calls.js";

/** @param {string} title @param {string} warning @param {() => Promise<unknown>} withdraw */
const withdrawButton = (title, warning, withdraw) =>
  button(title, async () => {
    if (!(await confirmed(title, warning, t("withdraw.yes")))) return;
    await withdraw();
    notify(t("withdraw.done"));
    reload();
  });

/** @param {Caller} caller @param {Dispute} dispute */
function remarkButton(caller, dispute) {
  const title = t(dispute.opened_by === caller.id ? "remark.add" : "remark.answer");
  const ask = (/** @type {() => void} */ close) => [
    hint(t("remark.readers")),
    form(
      field(t("remark.text"), h("textarea", { name: "text", required: true, maxlength: 2000, rows: 4 })),
      t("dispute.send"),
      async (data) => {
        await calls(caller).addRemark(dispute.id, String(data.get("text")));
        close();
        notify(t("remark.sent"));
        reload();
      },
    ),
  ];
  return button(title, () => openDialog(title, ask));
}

/** The club's arbiters who came after the partija. A seat can accept one. @param {Dispute} dispute @param {Caller | null | undefined} actor @param {number} own the actor's seat, or -1 */
function lateArbiters({ id, arbiters, seats, paper, status }, actor, own) {
  const names = Object.fromEntries(arbiters.map(({ player, name }) => [player, name]));
  const players = seats.filter((seat) => seat?.player).length;
  const late = arbiters.filter(({ may_rule }) => !may_rule);
  const isStuck = status === "open" && Boolean(paper || actor?.club) && late.length === arbiters.length;
  const offers = late.map(({ player, accepted_by }) => {
    const name = accountName(player, names);
    const accept = async () => {
      if (!actor || !(await confirmed(name, t("arbiter.accept.warning"), t("arbiter.accept")))) return;
      await calls(actor).acceptArbiter(id, { arbiter: player });
      reload();
    };
    return [
      hint(t("arbiter.late", { name, n: accepted_by.length, all: players })),
      own >= 0 &&
        !accepted_by.includes(own) &&
        actions(button(t("arbiter.accept"), accept, { "aria-label": `${t("arbiter.accept")}: ${name}` })),
    ];
  });
  return [isStuck && hint(t(paper ? "arbiter.none.paper" : "arbiter.none")), offers];
}

/** Without a `caller` there are no buttons. @param {Dispute} dispute @param {Seats} seats @param {string} [zone] @param {Caller | null} [caller] */
export function hearing(dispute, seats, zone, caller) {
  const actor = dispute.status === "open" ? caller : null;
  const own = seats.findIndex((seat) => seat?.player && seat.player === actor?.id);
  const remarks = dispute.remarks.map(({ number, seat, text, added_at, withdrawn_at }) =>
    h(
      "li",
      { class: withdrawn_at && "replaced" },
      hint(seatTag(seats, seat), " · ", moment(added_at, zone)),
      withdrawn_at && h("p", { class: "flag" }, t("remark.withdrawn")),
      text ? h("blockquote", {}, text) : !withdrawn_at && hint(t("remark.unseen")),
      actor &&
        seat === own &&
        !withdrawn_at &&
        withdrawButton(t("remark.withdraw"), t("remark.withdraw.warning"), () =>
          calls(actor).withdrawRemark(dispute.id, number),
        ),
    ),
  );
  const offers = actor && [
    own >= 0 && remarkButton(actor, dispute),
    dispute.opened_by === actor.id &&
      withdrawButton(t("dispute.withdraw"), t("dispute.withdraw.warning"), () =>
        calls(actor).withdrawDispute(dispute.id),
      ),
  ];
  return [
    remarks.length > 0 && h("ol", { class: "remarks" }, remarks),
    offers?.some(Boolean) && actions(offers),
    lateArbiters(dispute, actor, own),
  ];
}
