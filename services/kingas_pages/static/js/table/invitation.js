// The link that brings the others to a table, and what its holder sees without a seat.

import { api, Problem, pause } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { actions, link, sheet } from "../core/widgets.js";

const POLL_MS = 2000;

/**
 * Null for whoever is neither the host, nor seated, nor invited.
 * @param {Caller | null} caller @param {string} id @param {string | null} invite
 * @returns {Promise<{invite: string, status: string} | null>}
 */
export async function findInvitation(caller, id, invite) {
  try {
    return await api(caller).getInvitation(id, { invite });
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return null;
    throw error;
  }
}

/** A table that an invitation came too late for. @param {string} id @param {string} status */
export function closedTable(id, status) {
  const cancelled = status === "cancelled";
  const news = cancelled ? "table.cancelled" : status === "playing" ? "table.begun" : "table.over";
  return sheet(
    t("table"),
    h("p", {}, t(news), !cancelled && ` ${t("table.yours")}`),
    actions(
      link(t("nav.new"), "/new", "button primary"),
      !cancelled && link(t("sign.in"), `/sign-in?back=${encodeURIComponent(`/table/${id}`)}`, "button"),
    ),
  );
}

/**
 * An invite opens no stream, so its holder asks again and again. Ends when the table is no longer theirs to wait at.
 * @param {() => Promise<View>} read @param {(view: View) => void} show @param {AbortSignal} signal
 */
export async function watchSeats(read, show, signal) {
  for (await pause(POLL_MS); !signal.aborted; await pause(POLL_MS)) {
    if (document.hidden) continue;
    try {
      const view = await read();
      if (view.you !== null || view.status !== "open") return;
      show(view);
    } catch (error) {
      if (!(error instanceof Problem && error.passing)) return;
    }
  }
}
