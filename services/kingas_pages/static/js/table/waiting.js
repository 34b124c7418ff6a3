// A table before play: its terms, its seats, and the link that brings the others.

import { askToSecure } from "../account/securing.js";
import { termsList } from "../board/terms.js";
import { api, Problem, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed } from "../core/feedback.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { seatTag } from "../core/names.js";
import { go, reload } from "../core/navigation.js";
import { actions, button, form, hint, shareField, sheet } from "../core/widgets.js";
import { asPlayer, nameField } from "../pages/sign-in.js";
import { closedTable } from "./invitation.js";
import { keptSeat, rematchWaiting } from "./rematch.js";
import { keptInvite, seatBot, sit } from "./seating.js";

/** @param {View} view @param {boolean} isHost */
function sitForm(view, isHost) {
  const isOpenToMembers = view.club && view.visibility === "public";
  if (view.stake && !isHost && !isOpenToMembers && !keptInvite(view.id)) return hint(t("sit.invite"));
  const warning = view.stake && t("sit.stake", { amount: money(view.stake.per_point, view.stake.currency) });
  return form([warning && h("p", { class: "warning" }, warning), nameField()], t("sit"), async (data) => {
    const me = await asPlayer(data);
    if (view.stake) await askToSecure(me);
    await sit(me, view).catch((error) => {
      // If the table has filled or closed meanwhile, the page that comes says so.
      if (!(error instanceof Problem && ["table_full", "not_open"].includes(error.code))) throw error;
    });
    reload();
  });
}

/** @param {Caller | null} caller @param {View} view @param {() => void} hangUp stops following the table */
export function waitingRoom(caller, view, hangUp) {
  const { id, you, seats, reserved } = view;
  if (view.status === "cancelled") return closedTable(id, view.status);
  const host = caller?.id === view.opened_by ? caller : null;
  const picksBots = host && !view.stake && !reserved;
  const places = seats.map((seat, place) =>
    h(
      "li",
      { class: seat ? "taken" : "free" },
      reserved && !seat ? keptSeat(reserved, place) : seatTag(seats, place),
      !seat && picksBots && button(t("seat.bot"), () => seatBot(host, id, place)),
      seat?.bot &&
        picksBots &&
        button("×", () => api(host).leaveSeat(id, place), {
          class: "unseat",
          "data-key": "unseat",
          title: t("seat.unbot"),
          "aria-label": t("seat.unbot"),
        }),
    ),
  );
  /** @param {() => Promise<unknown>} request */
  const leave = (request) => async () => {
    hangUp();
    await request().then(
      () => go("/"),
      (error) => {
        reload();
        throw error;
      },
    );
  };
  const cancel = async () => {
    const withGuests = seats.some((seat, place) => seat?.player && place !== you);
    if (!withGuests || (await confirmed(t("table.cancel"), t("table.cancel.warning"), t("table.cancel.yes"))))
      await leave(() => api(caller).cancelPartija(id))();
  };
  return sheet(
    t("table.waiting"),
    termsList(view),
    h("ol", { class: "places" }, places),
    rematchWaiting(caller, view) || (you === null ? sitForm(view, host !== null) : hint(t("table.starts"))),
    view.stake && hint(t("table.first.move")),
    (you !== null || host) && [
      !reserved && shareField(t("link.share"), withQuery(`/table/${id}`, { invite: keptInvite(id) })),
      actions(
        you !== null &&
          button(
            t("table.leave"),
            leave(() => api(caller).leaveSeat(id, you)),
          ),
        host && button(t("table.cancel"), cancel, { class: "danger" }),
      ),
    ],
  );
}
