// Disputing the turn on show, and the disputes that a partija has had.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify, openDialog } from "../core/feedback.js";
import { moment, signed } from "../core/format.js";
import { t, term } from "../core/language.js";
import { go } from "../core/navigation.js";
import { button, field, form, hint, link } from "../core/widgets.js";

export const ARBITERS = ["arbiter", "admin"];

/** @param {Dispute} dispute */
export function disputePath({ id, partija, deal, turn }) {
  return `/replay/${partija}${turn === null ? `?deal=${deal}&` : `/${turn}?`}dispute=${encodeURIComponent(id)}`;
}

/** @param {number} deal @param {number | null} turn */
const place = (deal, turn) =>
  `${deal}. ${term("deal", deal)}${turn === null ? "" : `, ${t("turn.n", { n: turn })}`}`;

/** @param {Dispute} dispute @param {string | null} [opener] */
export function disputeText(dispute, opener) {
  const { deal, turn, reason, ruling } = dispute;
  return [
    h("p", {}, link(place(deal, turn), disputePath(dispute)), opener && [" · ", h("bdi", {}, opener)]),
    hint(moment(dispute.opened_at)),
    reason ? h("blockquote", {}, reason) : hint(t("dispute.unseen")),
    h(
      "p",
      {},
      h("b", {}, ruling ? term("ruled", ruling.outcome) : t("dispute.waits")),
      " ",
      ruling?.scores?.map(signed).join(", "),
    ),
    ruling?.reason && h("blockquote", {}, ruling.reason),
  ];
}

/** @param {Caller | null} caller @param {View} present @param {Frame} frame */
export function disputeButton(caller, present, { turn, move, view: { deal } }) {
  if (!caller || !deal || present.status === "void") return null;
  const seatMay = present.you !== null && deal.number <= present.scores.length;
  if (!move || !(seatMay || ARBITERS.includes(caller.role))) return null;
  const submit = async (/** @type {FormData} */ data) => {
    /** @type {Dispute} */
    const dispute = await api(caller).post(`/partijas/${present.id}/disputes`, {
      deal: deal.number,
      turn,
      reason: data.get("reason"),
    });
    notify(t("dispute.sent"));
    go(disputePath(dispute));
  };
  const ask = () => [
    hint(place(deal.number, turn)),
    form(
      field(t("dispute.reason"), h("textarea", { name: "reason", required: true, maxlength: 2000, rows: 4 })),
      t("dispute.send"),
      submit,
    ),
  ];
  return button(t("dispute.this"), () => openDialog(t("dispute.this"), ask));
}

/**
 * The list may trail the log, so the dispute that the address names is also fetched by itself.
 * @param {Caller | null} caller @param {View} view @param {string | null} named @returns {Promise<Dispute[]>}
 */
export async function disputesOf(caller, view, named) {
  if (!caller || !view.disputes || (caller.role === "player" && view.you === null)) return [];
  /** @type {[Dispute[], Dispute | "" | null]} */
  const [listed, one] = await Promise.all([
    api(caller).all("/disputes", { partija: view.id }),
    named && api(caller).get(`/disputes/${encodeURIComponent(named)}`),
  ]);
  return one && one.partija === view.id ? [one, ...listed.filter(({ id }) => id !== one.id)] : listed;
}
