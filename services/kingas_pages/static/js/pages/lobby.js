// The tables that the visitor may see.

import { api } from "../core/api.js";
import { t } from "../core/language.js";
import { reader } from "../core/session.js";
import { actions, link, paged, sheet, tabs } from "../core/widgets.js";
import { partijaList } from "./partijas.js";

/** @type {Api.PartijaStatus[]} */
const STATUSES = ["open", "playing", "finished"];

/** @param {Visit} visit */
export async function lobbyPage({ query }) {
  const { chosen, bar } = tabs("/lobby", query, "status", STATUSES, "lobby");
  return sheet(
    t("nav.lobby"),
    bar,
    await paged(
      (after) =>
        api(reader()).listPartijas({ status: chosen, without_invite: chosen === "open", limit: 20, after }),
      partijaList,
      t("lobby.empty"),
    ),
    actions(link(t("table.open"), "/new", "button primary")),
  );
}
