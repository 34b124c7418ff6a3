// The names in a record, which no signature covers. They are held against this server's, where it has them.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { accountName, seatTag } from "../core/names.js";
import { reader } from "../core/session.js";
import { checkLine } from "../desks/audit.js";

/** Who sat where at the end, and with what entropy. @param {import("../check/read.js").RecordFile} record */
export function sitters({ events, names }) {
  /** @type {((Api.SeatView & {entropy: unknown}) | null)[]} */
  const seats = [null, null, null, null];
  for (const { type, data } of events) {
    if (!["seat_taken", "seat_left"].includes(type) || ![0, 1, 2, 3].includes(data.seat)) continue;
    const player = typeof data.player === "string" ? data.player : null;
    const name = player && typeof names[player] === "string" ? names[player] : null;
    seats[data.seat] =
      type === "seat_taken" ? { player, name, bot: !player, reserve_ms: null, entropy: data.entropy } : null;
  }
  return seats;
}

/** @param {Api.SeatView | null} seat @returns {Promise<string | null>} null if the server does not say */
async function nameHere(seat) {
  if (!seat?.player || !/^\w+$/.test(seat.player)) return null;
  const found = await api(reader())
    .getPlayer(seat.player)
    .catch(() => null);
  return found?.name ?? null;
}

/** @param {Seats} seats @param {boolean} ours whether this server signed the record */
export async function checkNames(seats, ours) {
  const here = await Promise.all(seats.map((seat) => (ours ? nameHere(seat) : null)));
  const differs = seats.map((seat, n) => Boolean(here[n] && seat?.name && here[n] !== seat.name));
  const agree = here.some(Boolean) && seats.every((seat, n) => !seat?.name || here[n] === seat.name);
  const ok = differs.includes(true) ? false : agree || null;
  const lines = seats.map(
    (seat, n) =>
      seat?.player &&
      h(
        "span",
        { class: "sitter" },
        seatTag(seats, n),
        " ",
        h("code", {}, h("bdi", {}, seat.player)),
        differs[n] && ` ${t("names.here", { name: accountName(seat.player, { [seat.player]: here[n] }) })}`,
      ),
  );
  const finding = t(ok ? "names.agree" : ok === false ? "names.differ" : "names.unknown");
  return { ok, line: checkLine(ok, t("names"), [t("names.unsigned"), " ", finding, lines]) };
}
