// The bank account of a player, or of a club.

import { api, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify } from "../core/feedback.js";
import { t } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { actions, button, field, form } from "../core/widgets.js";
import { grouped } from "./transfers.js";

/** @param {Caller} caller @param {string} owner the path of the player or the club */
export async function bankAccountForm(caller, owner) {
  const [source, path] = [api(caller), `${owner}/bank-account`];
  /** @type {BankAccount} */
  const account = await source.get(path);
  const iban = h("input", {
    value: grouped(account.iban ?? ""),
    maxlength: 60,
    required: true,
    spellcheck: "false",
  });
  const name = h("input", { value: account.name, maxlength: 60, required: true });
  async function save() {
    await source.put(path, { iban: iban.value, name: name.value.trim() }).catch((error) => {
      throw error instanceof Problem && error.message.includes("`iban`")
        ? new Error(t("bank.bad.iban"))
        : error;
    });
    notify(t("bank.saved"));
    reload();
  }
  return [
    form([field("IBAN", iban), field(t("bank.holder"), name)], t("bank.save"), save),
    actions(
      account.iban && button(t("bank.remove"), () => source.remove(path).then(reload), { class: "danger" }),
    ),
  ];
}
