// A player's statistics and history; the visitor's own when the address names nobody.

import { recoveryOffer } from "../account/link-code.js";
import { luckSection } from "../analysis/luck.js";
import { clubName } from "../clubs/frame.js";
import { recordInClub } from "../clubs/standings.js";
import { api, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { ratingText, signed } from "../core/format.js";
import { t, term } from "../core/language.js";
import { accountName } from "../core/names.js";
import { player, reader } from "../core/session.js";
import { actions, link, paged, sheet } from "../core/widgets.js";
import { partijaList } from "./partijas.js";

/** @param {Visit} visit */
export async function playerPage({ params: [named], query, signal }) {
  const id = named ?? player()?.id;
  if (!id)
    return sheet(
      t("nav.history"),
      h("p", { class: "empty" }, t("history.empty")),
      actions(link(t("home.bots"), "/", "button primary")),
    );
  const own = id === player()?.id;
  const caller = own ? player() : reader();
  const club = query.get("club");
  const source = api(caller);
  const found = await source.getPlayer(id);
  const { name } = found;
  const inClub = club && caller ? await recordInClub(caller, club, id) : null;
  const none = { rating: 0, partijas: 0, wins: 0, result: 0 };
  const { rating, partijas, wins, result } = inClub
    ? (inClub.figures ?? none)
    : { ...found, ...found.statistics };
  const figures = {
    rating: ratingText(rating),
    partijas,
    wins,
    result: signed(result),
  };
  return sheet(
    accountName(id, { [id]: name }),
    inClub && h("p", {}, link(h("bdi", {}, clubName(inClub.club)), `/clubs/${club}/standings`)),
    h(
      "dl",
      { class: "tiles" },
      Object.entries(figures).map(([what, figure]) =>
        h("div", {}, h("dt", {}, term("stat", what)), h("dd", {}, figure)),
      ),
    ),
    own && actions(link(t("account.mine"), withQuery(`/account/${id}`, { club }), "button")),
    name !== null && recoveryOffer(id),
    await luckSection(caller, id, club, signal),
    h("h2", {}, t("nav.history")),
    inClub?.list ||
      (await paged(
        (after) => source.listPartijas({ player: id, club, limit: 20, after }),
        (partijas) => partijaList(partijas, undefined, inClub?.club.time_zone),
        t("history.empty"),
      )),
  );
}
