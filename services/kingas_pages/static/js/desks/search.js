// Finding a partija at a desk: by a player's name or id, by the start of its own id, or by a link to it.

import { withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, term } from "../core/language.js";
import { go } from "../core/navigation.js";
import { field, form, select } from "../core/widgets.js";
import { partijaLinks, partijaList } from "../pages/partijas.js";
import { calls } from "./calls.js";

const STATUSES = ["playing", "finished", "void", "open", "cancelled"];

/** The API's filter for what was typed. @param {string} text @returns {import("./calls.js").Filter} */
function filterFor(text) {
  if (/^u[0-9a-f]{20}$/.test(text)) return { player: text };
  // Fewer than eight letters without a digit are more likely a name, such as Ada.
  const typed = /^(?:partija )?([0-9a-f]{8,32}|(?=.*\d)[0-9a-f]{4,7})$/i.exec(text)?.[1];
  const id = /\b[0-9a-f]{32}\b/i.exec(text)?.[0] ?? typed;
  return id ? { id: id.toLowerCase() } : { name: text };
}

/** @param {Caller} caller @param {string} path of the page @param {URLSearchParams} query */
export async function partijaSearch(caller, path, query) {
  const [text, status] = [query.get("search")?.trim() ?? "", query.get("status") ?? ""];
  const input = h("input", { type: "search", value: text, maxlength: 200 });
  const statuses = [["", t("search.any")], ...STATUSES.map((each) => [each, term("status", each)])];
  const choice = select(statuses, status);
  const search = form([field(t("search.for"), input), field(t("search.status"), choice)], t("search"), () =>
    go(withQuery(path, { ...Object.fromEntries(query), search: input.value.trim(), status: choice.value })),
  );
  search.classList.add("inline", "filters");
  const filter = { ...filterFor(text), status, limit: 20 };
  const listed = (/** @type {Api.PartijaSummary[]} */ found) =>
    partijaList(found, partijaLinks, caller.club?.time_zone);
  return [search, await calls(caller).partijas(filter, listed, t("search.none"))];
}
