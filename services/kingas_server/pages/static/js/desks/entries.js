// Ledger entries, and the files that they export to.

import { save } from "../board/proofs.js";
import { signedMoney } from "../board/settlement.js";
import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { moment, shortId } from "../core/format.js";
import { language, t, term } from "../core/language.js";
import { accountTag, namesIn } from "../core/names.js";
import { button, link } from "../core/widgets.js";

/** @param {Entry} entry */
function title({ number, kind, partija, revision }) {
  const words = [`${number}. ${term("kind", kind)}`, partija && t("partija.n", { id: shortId(partija) })];
  if (kind === "settlement" && revision && revision > 1) words.push(t("entry.revision", { n: revision }));
  const text = words.filter(Boolean).join(" · ");
  return partija ? link(text, `/settlement/${partija}`) : h("b", {}, text);
}

/** @param {Entry[]} entries @param {string} [own] the account whose postings stand out */
export function entryList(entries, own) {
  const names = namesIn(entries);
  const items = entries.map((entry) => {
    const { at, postings, currency, reference, reverses, shuffle } = entry;
    const notes = [
      moment(at),
      reverses && t("entry.reverses", { n: reverses }),
      shuffle === "arranged" && t("terms.arranged"),
    ];
    const amount = (/** @type {{amount: number}} */ posting) => signedMoney(posting.amount, currency);
    const others = postings.filter(({ account }) => account !== own);
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("p", {}, title(entry)),
        h(
          "p",
          { class: "hint" },
          notes.filter(Boolean).join(" · "),
          reference && [" · ", h("bdi", {}, reference)],
        ),
        h(
          "ul",
          { class: "sitters" },
          others.map((posting) => h("li", {}, accountTag(posting.account, names), amount(posting))),
        ),
      ),
      h("b", { class: "amount" }, postings.filter(({ account }) => account === own).map(amount)),
    );
  });
  return h("ul", { class: "listing entries" }, items);
}

/** @param {Caller | null} caller @param {Record<string, string | null>} filter */
export function exportButtons(caller, filter) {
  /** @param {string} format @param {string} ending */
  const exporter = (format, ending) => () =>
    save(
      caller,
      withQuery("/ledger/entries", { ...filter, format, locale: format === "csv" ? language() : null }),
      `kingas-ledger.${ending}`,
    );
  return [
    button(t("export.csv"), exporter("csv", "csv")),
    button(t("export.hledger"), exporter("hledger", "journal")),
  ];
}
