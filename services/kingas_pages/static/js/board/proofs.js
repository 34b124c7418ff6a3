// The files that prove a partija: its record, and the last receipt that this browser was given.

import { api } from "../core/api.js";
import { download } from "../core/feedback.js";
import { shortId } from "../core/format.js";
import { t } from "../core/language.js";
import { kept } from "../core/storage.js";
import { button } from "../core/widgets.js";

/** @param {string} id @returns {Api.Receipt | null} */
export const keptReceipt = (id) => kept.get(`receipt.${id}`);

/** @param {Caller | null} caller @param {string} id */
export async function keepReceipt(caller, id) {
  const receipt = await api(caller).getReceipt(id);
  // A receipt that is no further on adds nothing, and could replace the evidence of a rewrite.
  if (receipt.seq > (keptReceipt(id)?.seq ?? 0)) kept.set(`receipt.${id}`, receipt);
}

/**
 * Saves the server's very bytes, by default under the name that it gives them.
 * @param {Promise<Response>} asked @param {string} [name]
 */
export async function save(asked, name) {
  const response = await asked;
  const given = /filename="([^"]+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
  download(name ?? given ?? "kingas", await response.blob());
}

/** @param {Caller | null} caller @param {string} id */
export function proofButtons(caller, id) {
  const stem = `kingas-${shortId(id)}`;
  return [
    button(t("record.download"), () => save(api(caller).raw.getRecord(id), `${stem}.json`)),
    keptReceipt(id) &&
      button(t("receipt.download"), () =>
        download(`${stem}-receipt.json`, JSON.stringify(keptReceipt(id), null, 2)),
      ),
  ];
}
