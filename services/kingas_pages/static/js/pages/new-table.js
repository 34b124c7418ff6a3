// Opening a table, by itself or in a club: house rules, stake and clock.

import { askToSecure } from "../account/securing.js";
import { clubPage } from "../clubs/frame.js";
import { t } from "../core/language.js";
import { money } from "../core/money.js";
import { go } from "../core/navigation.js";
import { form, hint, sheet } from "../core/widgets.js";
import { openTable } from "../table/seating.js";
import { readTerms, termsFields } from "../table/terms-form.js";
import { asPlayer, nameField } from "./sign-in.js";

/** @param {Club} [club] */
function openingForm(club) {
  const highest = club?.settings.highest_stake;
  const limit = highest && hint(t("club.highest.is", { amount: money(highest, club.currency) }));
  return form([nameField(), limit, termsFields(club)], t("table.open"), async (data) => {
    const terms = readTerms(data, highest);
    const me = await asPlayer(data);
    if (terms.stake) await askToSecure(me);
    go(`/table/${await openTable(me, { ...terms, club: club?.id })}`);
  });
}

export const newTablePage = () => sheet(t("nav.new"), openingForm());

export const newClubTablePage = clubPage("tables", openingForm);
