// The visitor's clubs, and founding a new one.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { ownZone, ZONES } from "../core/format.js";
import { t, term } from "../core/language.js";
import { decimals } from "../core/money.js";
import { go } from "../core/navigation.js";
import { reader } from "../core/session.js";
import { field, form, hint, link, paged, select, sheet } from "../core/widgets.js";
import { asPlayer, nameField } from "../pages/sign-in.js";
import { clubName } from "./frame.js";

/** @param {string | null} [value] */
export const clubNameField = (value) =>
  field(
    t("club.name"),
    h("input", { name: "club", required: true, maxlength: 60, autocomplete: "off", value }),
  );

/** The API calls it `name`, as it does the visitor's own, so a blank one is caught here. @param {FormData} data */
export function readClubName(data) {
  const name = String(data.get("club")).trim();
  if (name) return name;
  throw new Error(t("wrong.field", { field: t("club.name"), why: t("wrong.empty") }));
}

/** @param {Club[]} clubs @param {(club: Club) => Child} [offer] what can be done in each */
export function clubList(clubs, offer) {
  const items = clubs.map((club) => {
    const roles = club.roles.includes("owner") ? ["owner"] : club.roles;
    const facts = [t("club.size", { n: club.members }), ...roles.map((role) => term("club.role", role))];
    if (club.status === "left") facts.push(t("club.former"));
    const name = link(h("b", {}, h("bdi", {}, clubName(club))), `/clubs/${club.id}`);
    return h("li", {}, h("div", {}, h("p", {}, name), hint(facts.join(" · "))), offer?.(club));
  });
  return h("ul", { class: "listing" }, items);
}

function foundingForm() {
  const options = (/** @type {string[]} */ names) => names.map((name) => [name, name]);
  const zone = select(options(ZONES), ownZone());
  const currency = select(options([...decimals.keys()]), "EUR");
  const fields = [
    nameField(),
    clubNameField(),
    h("div", { class: "inline" }, field(t("period.zone"), zone), field(t("currency"), currency)),
    hint(t("club.fixed")),
  ];
  return form(fields, t("club.found"), async (data) => {
    const body = { name: readClubName(data), time_zone: zone.value, currency: currency.value };
    const club = await api(await asPlayer(data)).createClub(body);
    go(`/clubs/${club.id}/members`);
  });
}

export async function clubsPage() {
  const caller = reader();
  return sheet(
    t("nav.clubs"),
    h("p", {}, t("clubs.lead")),
    caller &&
      (await paged(
        (after) => api(caller).listClubs({ limit: 100, former: true, after }),
        clubList,
        t("clubs.none"),
      )),
    h("h2", {}, t("club.new")),
    foundingForm(),
  );
}
