// A table before play: its terms, its seats, and the link that brings the others.

import { termsList } from "../board/terms.js";
import { api, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify } from "../core/feedback.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { seatTag } from "../core/names.js";
import { fullAddress, go, reload } from "../core/navigation.js";
import { actions, button, field, form, hint, link, sheet } from "../core/widgets.js";
import { asPlayer, nameField } from "../pages/sign-in.js";
import { keptInvite, seatBot, sit } from "./seating.js";

/** @param {string} id */
function invitation(id) {
  const address = fullAddress(withQuery(`/table/${id}`, { invite: keptInvite(id) }));
  const selectAll = () => /** @type {HTMLInputElement} */ (document.getElementById("invitation")).select();
  const copy = async () => {
    selectAll();
    // Pages served without HTTPS have no clipboard; the link is left selected there.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(address);
    notify(t("link.copied"));
  };
  const input = h("input", { id: "invitation", readonly: true, value: address, onclick: selectAll });
  return h("div", { class: "inline" }, field(t("link.share"), input), button(t("link.copy"), copy));
}

/** @param {View} view @param {boolean} isHost */
function sitForm(view, isHost) {
  if (view.stake && !isHost && !keptInvite(view.id)) return hint(t("sit.invite"));
  const warning = view.stake && t("sit.stake", { amount: money(view.stake.per_point, view.stake.currency) });
  return form([warning && h("p", { class: "warning" }, warning), nameField()], t("sit"), async (data) => {
    await sit(await asPlayer(data), view.id);
    reload();
  });
}

/** @param {Caller | null} caller @param {View} view @param {() => void} hangUp stops following the table */
export function waitingRoom(caller, view, hangUp) {
  const { id, you, seats } = view;
  if (view.status === "cancelled") {
    return sheet(
      t("table"),
      h("p", {}, t("table.cancelled")),
      actions(link(t("nav.new"), "/new", "button primary")),
    );
  }
  const host = caller?.id === view.opened_by ? caller : null;
  const places = seats.map((seat, place) =>
    h(
      "li",
      { class: seat ? "taken" : "free" },
      seatTag(seats, place),
      !seat && host && !view.stake && button(t("seat.bot"), () => seatBot(host, id, place)),
    ),
  );
  /** @param {string} path */
  const leave = (path) => async () => {
    hangUp();
    await api(caller)
      .remove(path)
      .then(
        () => go("/"),
        (error) => {
          reload();
          throw error;
        },
      );
  };
  return sheet(
    t("table.waiting"),
    termsList(view),
    h("ol", { class: "places" }, places),
    you === null ? sitForm(view, host !== null) : hint(t("table.starts")),
    (you !== null || host) && [
      (keptInvite(id) !== null || (view.visibility === "public" && !view.stake)) && invitation(id),
      actions(
        you !== null && button(t("table.leave"), leave(`/partijas/${id}/seats/${you}`)),
        host && button(t("table.cancel"), leave(`/partijas/${id}`), { class: "danger" }),
      ),
    ],
  );
}
