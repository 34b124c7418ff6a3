// The visitor's own account: the ways into it, its devices, its name and its data.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, download, notify } from "../core/feedback.js";
import { t } from "../core/language.js";
import { go, reload } from "../core/navigation.js";
import { player, signIn, signingOut, signOut } from "../core/session.js";
import { actions, button, field, form, hint, link, sheet } from "../core/widgets.js";
import { signInPage } from "../pages/sign-in.js";
import { appList } from "./apps.js";
import { linkCodeButton } from "./link-code.js";
import { deviceList, passkeyList } from "./lists.js";
import { passkeySupport } from "./passkeys.js";
import { describeRecovery } from "./recoveries.js";
import { accountOf, hasWayBack, mayLeavePlayer, passkeyForm, passwordForm } from "./securing.js";

/** @param {string} title @param {Child[]} content */
const section = (title, ...content) => [h("h2", {}, title), content];

/** @param {Caller} me @param {string | null} value */
function nameForm(me, value) {
  const input = h("input", { name: "name", value, required: true, maxlength: 60, autocomplete: "nickname" });
  return form([field(t("name.yours"), input), hint(t("rename.note"))], t("rename"), async () => {
    const name = input.value.trim();
    await api(me).renamePlayer(me.id, { name });
    signIn({ ...me, name });
    notify(t("renamed"));
  });
}

/** @param {Caller} me */
function forget(me) {
  signOut(me);
  go("/");
}

/** @param {Caller} me */
function dataButtons(me) {
  const save = async () =>
    download(`kingas-${me.id}.json`, await (await api(me).raw.downloadData(me.id)).blob());
  const erase = async () => {
    if (!(await confirmed(t("erase"), t("erase.warning"), t("erase")))) return;
    await api(me).erasePlayer(me.id);
    forget(me);
  };
  return actions(button(t("data.download"), save), button(t("erase"), erase, { class: "danger" }));
}

/** @param {Caller} me @param {Api.Account} account @param {Api.Device[]} devices */
async function leave(me, account, devices) {
  const own = devices.find(({ current }) => current);
  // A guest's token stays good, since they may have a copy of it and nothing else.
  if (hasWayBack(account)) await signingOut(() => api(me).revokeDevice(me.id, String(own?.id)));
  else if (!(await mayLeavePlayer(t("sign.out"), { always: true }))) return;
  forget(me);
}

/** @param {Visit} visit */
export async function ownAccountPage(visit) {
  const me = player();
  if (!me) return signInPage(visit);
  const account = await accountOf(me);
  if (!account)
    return sheet(t("me"), h("p", {}, t("me.confined")), actions(button(t("sign.out"), () => forget(me))));
  const [devices, { usable, elsewhere }] = await Promise.all([api(me).allDevices(me.id), passkeySupport()]);
  // The frontend that made a player may do much, but ways in and allowances are for their own devices.
  const isOwnDevice = !devices.find(({ current }) => current)?.frontend;
  const recoveries = account.recoveries.map((recovery) =>
    h("p", { class: "warning" }, describeRecovery(recovery)),
  );
  const noPasskeys = elsewhere ? t("passkey.elsewhere", { address: elsewhere }) : t("passkey.unusable");
  return sheet(
    t("me"),
    !hasWayBack(account) && h("p", { class: "warning" }, t("me.guest")),
    actions(
      linkCodeButton(me, me.id, t("device.other")),
      button(t("sign.out"), () => leave(me, account, devices)),
      link(t("sign.other"), "/sign-in", "button"),
    ),
    isOwnDevice
      ? [
          section(t("password"), passwordForm(me, account, reload)),
          section(
            t("passkeys"),
            hint(t("passkeys.what")),
            passkeyList(me, account),
            usable ? passkeyForm(me, reload) : h("p", {}, noPasskeys),
          ),
        ]
      : hint(t("me.through")),
    section(t("devices"), deviceList(me, devices)),
    isOwnDevice && section(t("apps"), await appList(me, account)),
    recoveries.length > 0 && section(t("recoveries"), recoveries),
    section(t("me.name"), nameForm(me, account.name)),
    section(t("data"), dataButtons(me)),
  );
}
