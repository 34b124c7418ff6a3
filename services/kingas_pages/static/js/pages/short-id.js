// The pages show the first eight digits of a partija's id, so an address with only those opens too.
// So does one with a sheet's id, which the books give wherever they would give a partija's.

import { api, Problem } from "../core/api.js";
import { reader } from "../core/session.js";
import { sheet } from "../core/widgets.js";
import { partijaList, partijaTitle } from "./partijas.js";

/** @param {(visit: Visit) => Promise<Child>} page whose first parameter is a partija's id */
export const byShortId = (page) => async (/** @type {Visit} */ visit) => {
  const [id, ...rest] = visit.params;
  if (!/^[0-9a-f]{4,31}$/.test(id)) return page(visit).catch((error) => asSheet(visit, error));
  const { items } = await api(reader()).listPartijas({ id, club: visit.query.get("club") });
  if (!items.length) throw new Problem(404, "not_found", id);
  if (items.length > 1) return sheet(partijaTitle(id), partijaList(items));
  if (!visit.signal.aborted) history.replaceState(null, "", location.hash.replace(id, items[0].id));
  return page({ ...visit, params: [items[0].id, ...rest] });
};

/** @param {Visit} visit @param {unknown} error of the partija's page */
async function asSheet(visit, error) {
  if (!(error instanceof Problem && error.status === 404)) throw error;
  return (await import("../paper/page.js")).sheetPage(visit);
}
