// The bank account of a player, or of a club.

import { freshly } from "../account/fresh.js";
import { api, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { notify } from "../core/feedback.js";
import { t } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { actions, button, field, form } from "../core/widgets.js";
import { grouped } from "./transfers.js";

/** @param {Caller} caller @param {Club} [club] whose account it is, if not the caller's own */
export async function bankAccountForm(caller, club) {
  const [source, owner] = [api(caller), (club ?? caller).id];
  const account = await (club ? source.getClubBankAccount(owner) : source.getBankAccount(owner));
  /** @param {Api.NewBankAccount} body */
  const set = (body) =>
    club
      ? source.setClubBankAccount(owner, body)
      : freshly(caller, (me) => api(me).setBankAccount(owner, body));
  const remove = () =>
    club ? source.removeClubBankAccount(owner) : freshly(caller, (me) => api(me).removeBankAccount(owner));
  const iban = h("input", {
    value: grouped(account.iban ?? ""),
    maxlength: 60,
    required: true,
    spellcheck: "false",
  });
  const name = h("input", { value: account.name, maxlength: 60, required: true });
  async function save() {
    await set({ iban: iban.value, name: name.value.trim() }).catch((error) => {
      throw error instanceof Problem && error.message.includes("`iban`")
        ? new Error(t("bank.bad.iban"))
        : error;
    });
    notify(t("bank.saved"));
    reload();
  }
  return [
    form([field("IBAN", iban), field(t("bank.holder"), name)], t("bank.save"), save),
    actions(account.iban && button(t("bank.remove"), () => remove().then(reload), { class: "danger" })),
  ];
}
