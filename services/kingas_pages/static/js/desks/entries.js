// Ledger entries, and the files that they export to.

import { signedMoney } from "../board/settlement.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { day, moment, shortId } from "../core/format.js";
import { language, t, term } from "../core/language.js";
import { accountTag, namesIn } from "../core/names.js";
import { button, hint, link } from "../core/widgets.js";
import { disputePath, place } from "../replay/disputes.js";
import { calls } from "./calls.js";

/** @typedef {import("./period.js").Period} Period */

/** @param {Api.LedgerEntry} entry @param {Period} period */
function title({ number, kind, partija, revision, shuffle }, period) {
  const words = [`${number}. ${term("kind", kind)}`, partija && t("partija.n", { id: shortId(partija) })];
  if (kind === "settlement" && revision && revision > 1) words.push(t("entry.revision", { n: revision }));
  const text = words.filter(Boolean).join(" · ");
  return partija
    ? link(text, shuffle ? withQuery(`/settlement/${partija}`, period) : `/sheets/${partija}`)
    : h("b", {}, text);
}

/** @param {Api.LedgerEntry} entry */
function ruled({ partija, ruling, shuffle }) {
  if (!partija || !ruling) return null;
  const { dispute, deal, outcome, reason } = ruling;
  const cards = link(
    shuffle ? place(deal, null) : t("paper.open"),
    disputePath({ id: dispute, partija, deal, turn: null, paper: !shuffle }),
  );
  return [h("p", {}, h("b", {}, term("ruled", outcome)), " ", cards), reason && h("blockquote", {}, reason)];
}

/** @param {Api.LedgerEntry[]} entries @param {Period} period @param {string} [own] the account whose postings stand out */
export function entryList(entries, period, own) {
  const names = namesIn(entries);
  const items = entries.map((entry) => {
    const { at, postings, currency, reference, reverses, shuffle, paid_on } = entry;
    const notes = [
      moment(at, period.time_zone),
      paid_on && t("entry.paid.on", { day: day(paid_on) }),
      reverses && t("entry.reverses", { n: reverses }),
      entry.partija && !shuffle && t("paper"),
      shuffle === "arranged" && t("terms.arranged"),
    ];
    const amount = (/** @type {{amount: number}} */ posting) => signedMoney(posting.amount, currency);
    const others = postings
      .filter(({ account }) => account !== own)
      .map((posting) => h("li", {}, accountTag(posting.account, names), amount(posting)));
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("p", {}, title(entry, period)),
        hint(notes.filter(Boolean).join(" · "), reference && [" · ", h("bdi", {}, reference)]),
        !entry.partija && hint(t("entry.payment"), " ", h("code", {}, entry.source.stream)),
        ruled(entry),
        h("ul", { class: "sitters" }, others),
      ),
      h("b", { class: "amount" }, postings.filter(({ account }) => account === own).map(amount)),
    );
  });
  return h("ul", { class: "listing entries" }, items);
}

/** @param {Caller} caller @param {() => import("./calls.js").Filter} filter which is read at each press */
export function exportButtons(caller, filter) {
  /** @param {import("./calls.js").Filter} more */
  const saving = (more) => () => {
    const asked = filter();
    return calls(caller).saveEntries({
      ...asked,
      ...more,
      totals: asked.since || asked.before ? "true" : null,
    });
  };
  return [
    button(t("export.csv"), saving({ format: "csv", locale: language() })),
    button(t("export.hledger"), saving({ format: "hledger" })),
  ];
}
