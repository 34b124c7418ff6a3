// What the score pad needs of a club, kept for an evening where there is no signal.

import { loadClub } from "../clubs/frame.js";
import { api } from "../core/api.js";
import { remembered } from "../core/remembered.js";
import { player } from "../core/session.js";

const RENEW_AFTER_MS = 3_600_000;
const MOST_CLUBS = 10;
// The front page or a club's page may show a new club or a new member, which the pad must then have too.
const SHOWS_CLUBS = /^(#\/?)?$|^#\/clubs\//;

/** @param {Caller} me */
export const ownClubs = (me) => remembered(me, "clubs", () => api(me).allClubs({ former: true }));

/** @param {Caller} caller @param {string} id */
export const padSetting = (caller, id) =>
  remembered(caller, `pad.${id}`, async () => {
    const [club, members, possible] = await Promise.all([
      loadClub(caller, id),
      api(caller).allMembers(id),
      api(caller).getPossibleScores(id),
    ]);
    const active = members.filter(({ status }) => status === "active");
    return { club, possible, names: Object.fromEntries(active.map(({ player, name }) => [player, name])) };
  });

let renewed = { player: "", at: 0, clubs: "" };

/** Fetched ahead, so that the pad also opens for somebody who has never opened it. */
export async function keepPads() {
  const me = player();
  if (!me || !navigator.onLine || !navigator.serviceWorker?.controller) return;
  const isDue = renewed.player !== me.id || Date.now() - renewed.at > RENEW_AFTER_MS;
  if (!isDue && !SHOWS_CLUBS.test(location.hash)) return;
  const active = (await ownClubs(me)).filter(({ status }) => status === "active").slice(0, MOST_CLUBS);
  const clubs = JSON.stringify(active);
  if (!isDue && clubs === renewed.clubs) return;
  for (const club of active) await padSetting(me, club.id);
  renewed = { player: me.id, at: Date.now(), clubs };
}
