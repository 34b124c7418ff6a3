// Opening a table and sitting down at one.

import { api, randomToken } from "../core/api.js";
import { kept } from "../core/storage.js";

/** The browser keeps an invite, so that its holder can come back without the link. @param {string} id */
export const keptInvite = (id) => /** @type {string | null} */ (kept.get(`invite.${id}`));

/** @param {string} id @param {string | null} invite */
export const keepInvite = (id, invite) => kept.set(`invite.${id}`, invite);

/** Our own entropy goes into the shuffle. @param {Caller} caller @param {View} shown @param {number} [seat] */
export function sit(caller, shown, seat) {
  return api(caller).takeSeat(shown.id, {
    shown,
    seat,
    invite: keptInvite(shown.id) ?? undefined,
    entropy: randomToken(),
  });
}

/** @param {Caller} caller @param {string} id @param {number} seat */
export const seatBot = (caller, id, seat) => api(caller).seatBot(id, { seat });

/** Opens a table with the opener in the first seat, and gives its id. @param {Caller} caller @param {object} terms */
export async function openTable(caller, terms) {
  const table = await api(caller).openPartija(terms);
  keepInvite(table.id, table.invite);
  await sit(caller, table, 0).catch(async (error) => {
    // A table whose opener was refused a seat would stay listed, with nobody at it.
    if (!error.passing) await api(caller).cancelPartija(table.id);
    throw error;
  });
  return table.id;
}
