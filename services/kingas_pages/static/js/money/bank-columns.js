// How to read a bank file. For a layout that the server does not know, the treasurer points at the columns.

import { fill, h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { kept } from "../core/storage.js";
import { field, hint, select } from "../core/widgets.js";

const COLUMNS = ["date", "amount", "direction", "debit", "credit", "currency", "name", "iban", "text"];
const ENCODINGS = ["windows-1257", "windows-1252", "windows-1251", "windows-1250"];
const MOST_REMEMBERED = 20;
const SAMPLES = 4;

/** The parameters of a preview. @typedef {Record<string, string>} Reading */

/** Any file of one layout has the same header, or else the same shape. @param {string[][]} rows */
function layoutOf(rows) {
  const filled = (/** @type {string[]} */ row) => row.filter(Boolean).length;
  const most = Math.max(0, ...rows.map(filled));
  const table = rows.filter((row) => 2 * filled(row) > most);
  const header = table.findIndex((row) => !row.some((cell) => /\d\d/.test(cell)));
  const shape = table[0]?.map((cell) => (/^[-+\d][\d\s.,/:-]*$/.test(cell) ? "0" : "a"));
  return { name: JSON.stringify(table[header] ?? shape ?? []), table: table.slice(Math.max(header, 0)) };
}

/** @param {() => void} changed */
export function readingSettings(changed) {
  const element = h("details", { class: "bank-settings" });
  /** @type {Reading} */
  let reading = {};
  let layout = "";
  /** @returns {[string, Reading][]} */
  const remembered = () => kept.get("bank-layouts") ?? [];

  /** @param {string} name @param {string[][]} options */
  const setting = (name, options) =>
    select([["", t("bank.automatic")], ...options], reading[name] ?? "", (value) => {
      reading[name] = value;
      changed();
    });

  /** @param {string[][]} table */
  function pointers(table) {
    const width = Math.max(0, ...table.map((row) => row.length));
    const meanings = [["", "—"], ...COLUMNS.map((it) => [`${it}_column`, term("bank.column", it)])];
    const items = Array.from({ length: width }, (_, index) => {
      const place = `#${index + 1}`;
      const cells = table.slice(0, SAMPLES).flatMap((row) => row[index] || []);
      const control = select(
        meanings,
        Object.keys(reading).find((it) => reading[it] === place) ?? "",
        (name) => {
          for (const other of Object.keys(reading)) if (reading[other] === place) delete reading[other];
          if (name) reading[name] = place;
          for (const other of element.querySelectorAll("li select"))
            if (other instanceof HTMLSelectElement && other !== control && other.value === name)
              other.value = "";
          changed();
        },
      );
      const label = cells.map((cell, row) => h(row ? "small" : "b", {}, h("bdi", {}, cell), " "));
      return cells.length > 0 && h("li", {}, field(label, control));
    });
    return width > 0 && [hint(t("bank.point")), h("ul", { class: "columns" }, items)];
  }

  return {
    element,
    reading: () => reading,
    /** Begin with a new file, as the last one of its layout was read. @param {string[][]} rows */
    begin(rows) {
      const { name, table } = layoutOf(rows);
      layout = name;
      reading = Object.fromEntries(remembered())[layout] ?? {};
      const orders = ["dmy", "mdy", "ymd"].map((it) => [it, term("bank.order", it)]);
      const marks = [
        [",", "1 234,56"],
        [".", "1,234.56"],
      ];
      fill(
        element,
        h("summary", {}, t("bank.settings")),
        pointers(table),
        field(t("bank.order"), setting("date_order", orders)),
        field(t("bank.mark"), setting("decimal_mark", marks)),
        field(
          t("bank.encoding"),
          setting(
            "encoding",
            ENCODINGS.map((it) => [it, it]),
          ),
        ),
      );
    },
    /** Call it once the file has been read so. */
    remember() {
      const others = remembered().filter(([name]) => name !== layout);
      const own = Object.values(reading).some(Boolean) ? [[layout, reading]] : [];
      kept.set("bank-layouts", [...own, ...others].slice(0, MOST_REMEMBERED));
    },
  };
}
