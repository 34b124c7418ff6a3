// What an owner decides for a club: its terms, how it settles, its seasons, its frontends' keys and its name.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, notify, openDialog } from "../core/feedback.js";
import { timeSpan } from "../core/format.js";
import { t, term } from "../core/language.js";
import { accountName } from "../core/names.js";
import { reload } from "../core/navigation.js";
import { button, choice, field, form, hint, select, tabs } from "../core/widgets.js";
import { dayFields, daysText } from "../desks/period.js";
import { optional, pointInput, readPoint, readTerms, termsFields } from "../table/terms-form.js";
import { clubPage, requireRole } from "./frame.js";
import { clubNameField, readClubName } from "./list.js";

const WAYS_TO_SETTLE = ["opponents", "members", "house"];
const WINDOWS_S = [1, 12, 24, 3 * 24, 7 * 24, 14 * 24, 30 * 24].map((hours) => 3600 * hours);

const nameInput = () => h("input", { name: "name", required: true, maxlength: 60, autocomplete: "off" });

/** @param {Club} club @param {Caller} caller */
function termsForm(club, caller) {
  const { currency, settings } = club;
  const { highest_stake, default_terms } = settings;
  const windows = [...new Set([...WINDOWS_S, default_terms.dispute_window_s])].sort((a, b) => a - b);
  const timeToDispute = select(
    windows.map((seconds) => [String(seconds), timeSpan(seconds)]),
    String(default_terms.dispute_window_s),
  );
  const fields = [
    termsFields(club),
    h("h2", {}, t("club.limits")),
    optional(
      "capped",
      highest_stake !== null,
      t("club.highest"),
      t("club.highest.note"),
      field(
        `${t("club.highest.point")}, ${currency}`,
        pointInput("highest_stake", highest_stake ?? 10, currency),
      ),
    ),
    field(t("club.window"), timeToDispute),
    choice(
      t("club.signatures"),
      { type: "checkbox", name: "requires_signatures", checked: Boolean(settings.requires_signatures) },
      t("club.signatures.note"),
    ),
    h("h2", {}, t("club.settles")),
    hint(t("club.settles.change")),
    WAYS_TO_SETTLE.map((value) =>
      choice(
        term("club.settles", value),
        { type: "radio", name: "settles_with", value, checked: value === settings.settles_with },
        term("club.settles.note", value),
      ),
    ),
  ];
  return form(fields, t("club.settings.save"), async (data) => {
    const highest_stake = data.has("capped") ? readPoint(data.get("highest_stake"), currency) : null;
    const { stake, ...terms } = readTerms(data, highest_stake);
    const dispute_window_s = Number(timeToDispute.value);
    await api(caller).changeClubSettings(club.id, {
      default_terms: { ...terms, per_point: stake?.per_point ?? null, dispute_window_s },
      highest_stake,
      requires_signatures: data.has("requires_signatures"),
      settles_with: /** @type {Api.SettlesWith} */ (data.get("settles_with")),
    });
    notify(t("club.saved"));
  });
}

/**
 * Things with a name, each of which can be taken away.
 * @param {{name: string, note?: string, takeAway: () => Promise<unknown>}[]} things
 * @param {string} label @param {string} warning
 */
function removable(things, label, warning) {
  const items = things.map(({ name, note, takeAway }) => {
    const remove = async () => {
      if (!(await confirmed(name, warning, label))) return;
      await takeAway();
      reload();
    };
    return h(
      "li",
      {},
      h("div", {}, h("b", {}, h("bdi", {}, name)), note && hint(note)),
      button(label, remove, { class: "danger", "aria-label": `${label}: ${name}` }),
    );
  });
  return items.length > 0 && h("ul", { class: "listing rows-of-two" }, items);
}

/** @param {Club} club @param {Caller} caller */
function seasons(club, caller) {
  const named = club.seasons.map((season) => ({
    name: season.name ?? "",
    note: daysText(season),
    takeAway: () => api(caller).removeSeason(club.id, season.id),
  }));
  const days = dayFields({ since: null, before: null }, true);
  const fields = [field(t("season.name"), nameInput()), h("div", { class: "inline" }, days.fields)];
  return [
    removable(named, t("season.remove"), t("season.remove.warning")),
    form(fields, t("season.add"), async (data) => {
      await api(caller).nameSeason(club.id, { name: String(data.get("name")).trim(), ...days.read() });
      reload();
    }),
  ];
}

/** @param {Club} club @param {Caller} caller */
async function keys(club, caller) {
  const found = await api(caller).allClubKeys(club.id);
  const named = found.map(({ id, name, made_by, made_by_name = null }) => ({
    name,
    note: made_by
      ? t("club.key.maker", { name: accountName(made_by, { [made_by]: made_by_name }) })
      : undefined,
    takeAway: () => api(caller).revokeClubKey(club.id, id),
  }));
  const make = async (/** @type {FormData} */ data) => {
    const { token } = await api(caller).createClubKey(club.id, { name: String(data.get("name")).trim() });
    const shown = h("input", { readonly: true, value: token });
    const dialog = openDialog(t("club.key"), () => [
      h("p", {}, t("club.key.once")),
      field(t("club.key"), shown),
    ]);
    dialog.addEventListener("close", reload);
    shown.select();
  };
  return [
    hint(t("club.keys.note")),
    removable(named, t("club.key.revoke"), t("club.key.warning")),
    form(field(t("club.key.name"), nameInput()), t("club.key.make"), make),
  ];
}

/** @param {Club} club @param {Caller} caller */
function naming(club, caller) {
  const fields = [clubNameField(club.name), hint(`${club.time_zone} · ${club.currency}. ${t("club.fixed")}`)];
  return form(fields, t("club.rename"), async (data) => {
    await api(caller).renameClub(club.id, { name: readClubName(data) });
    reload();
  });
}

/** @type {Record<string, (club: Club, caller: Caller) => Child | Promise<Child>>} */
const PARTS = {
  terms: (club, caller) => [hint(t("club.terms.note")), termsForm(club, caller)],
  seasons,
  keys,
  name: naming,
};

export const settingsPage = clubPage("settings", async (club, caller, { query }) => {
  requireRole(club, "owner");
  const { chosen, bar } = tabs(`/clubs/${club.id}/settings`, query, "show", Object.keys(PARTS), "club.part");
  return [bar, await PARTS[chosen](club, caller)];
});
