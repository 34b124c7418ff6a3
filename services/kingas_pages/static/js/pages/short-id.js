// The pages show the first eight digits of a partija's id, so an address with only those opens too.

import { api, Problem } from "../core/api.js";
import { reader } from "../core/session.js";
import { sheet } from "../core/widgets.js";
import { partijaList, partijaTitle } from "./partijas.js";

/** @param {(visit: Visit) => Promise<Child>} page whose first parameter is a partija's id */
export const byShortId = (page) => async (/** @type {Visit} */ visit) => {
  const [id, ...rest] = visit.params;
  if (!/^[0-9a-f]{4,31}$/.test(id)) return page(visit);
  const { items } = await api(reader()).listPartijas({ id, club: visit.query.get("club") });
  if (!items.length) throw new Problem(404, "not_found", id);
  if (items.length > 1) return sheet(partijaTitle(id), partijaList(items));
  if (!visit.signal.aborted) history.replaceState(null, "", location.hash.replace(id, items[0].id));
  return page({ ...visit, params: [items[0].id, ...rest] });
};
