// Who is in a club. An owner invites, adds guests and gives roles here, and a member leaves.

import { linkCodeButton } from "../account/link-code.js";
import { accountOf } from "../account/securing.js";
import { api, Problem, withQuery } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirmed, notify, openDialog } from "../core/feedback.js";
import { locale } from "../core/format.js";
import { t, term } from "../core/language.js";
import { accountName, accountTag } from "../core/names.js";
import { go, reload } from "../core/navigation.js";
import { actions, button, choice, field, form, hint, link, shareField } from "../core/widgets.js";
import { clubPage, holds } from "./frame.js";

/** @type {Api.ClubRole[]} */
const ROLES = ["owner", "treasurer", "arbiter", "auditor"];

/** @param {unknown} error */
const isAboutMoney = (error) =>
  error instanceof Problem && ["balance_outstanding", "money_contestable"].includes(error.code);

/** @param {Club} club @param {Caller} caller @param {Api.ClubMember} member @param {string} name */
function manage(club, caller, { player, roles, status, guest }, name) {
  const source = api(caller);
  const suspended = status === "suspended";
  const boxes = ROLES.map((role) =>
    choice(
      term("club.role", role),
      { name: "roles", value: role, checked: roles.includes(role) },
      term("club.may", role),
    ),
  );
  const saveRoles = async (/** @type {FormData} */ data) => {
    const chosen = ROLES.filter((role) => data.getAll("roles").includes(role));
    const resigns = player === caller.id && !chosen.includes("owner");
    if (resigns && !(await confirmed(name, t("member.resign.warning"), t("member.resign")))) return;
    await source.changeRoles(club.id, player, { roles: chosen });
    reload();
  };
  const toggleSuspension = async () => {
    await (suspended ? source.liftSuspension : source.suspendMember)(club.id, player);
    reload();
  };
  const remove = async () => {
    if (!(await confirmed(name, t("member.remove.warning"), t("member.remove")))) return;
    await source.removeMember(club.id, player).catch(async (error) => {
      if (!isAboutMoney(error)) throw error;
      if (await confirmed(name, t("member.remove.money"), t("member.remove.anyway")))
        await source.removeMember(club.id, player, { force: true });
    });
    reload();
  };
  openDialog(name, () => [
    guest
      ? [h("p", {}, t("guest.claim")), actions(linkCodeButton(caller, player, t("guest.code")))]
      : form(boxes, t("member.roles.save"), saveRoles),
    player !== caller.id && [
      hint(t("member.suspend.note")),
      actions(
        button(t(suspended ? "member.restore" : "member.suspend"), toggleSuspension),
        button(t("member.remove"), remove, { class: "danger" }),
      ),
    ],
  ]);
}

/** @param {Club} club @param {Caller} caller @param {Api.ClubMember[]} members @param {Names} names */
function memberList(club, caller, members, names) {
  const items = members.map((member) => {
    const { player, roles, status, guest, suspended } = member;
    const name = accountName(player, names);
    const marks = [
      ...(status === "left" ? [] : roles).map((role) => term("club.role", role)),
      guest && t("guest"),
      suspended && t("member.suspended"),
    ].filter(Boolean);
    const tag = accountTag(player, names);
    const account = withQuery(`/account/${player}`, { club: club.id });
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("p", {}, holds(club, "auditor", "treasurer") ? link(tag, account) : tag),
        marks.length > 0 &&
          h(
            "ul",
            { class: "terms" },
            marks.map((mark) => h("li", {}, mark)),
          ),
      ),
      holds(club, "owner") &&
        (status === "left"
          ? suspended &&
            button(t("member.restore"), () => api(caller).liftSuspension(club.id, player).then(reload))
          : button(t("member.manage"), () => manage(club, caller, member, name), {
              "aria-label": `${t("member.manage")}: ${name}`,
            })),
    );
  });
  return h("ul", { class: "listing rows-of-two" }, items);
}

/** @param {Club} club @param {Caller} caller */
function inviting(club, caller) {
  const path = `/clubs/${club.id}`;
  const replace = async () => {
    if (!(await confirmed(t("club.invite.replace"), t("club.invite.warning"), t("club.invite.replace.yes"))))
      return;
    await api(caller).replaceInvite(club.id);
    reload();
  };
  return [
    h("h2", {}, t("club.invite")),
    club.invite && shareField(t("club.invite.link"), withQuery(path, { invite: club.invite })),
    actions(button(t("club.invite.replace"), replace)),
  ];
}

/** @param {Club} club @param {Caller} caller */
function guestForm(club, caller) {
  const name = field(
    t("guest.name"),
    h("input", { name: "name", required: true, maxlength: 60, autocomplete: "off" }),
  );
  const add = async (/** @type {FormData} */ data) => {
    await api(caller).addMember(club.id, { name: String(data.get("name")).trim() });
    notify(t("guest.added"));
    reload();
  };
  return [h("h2", {}, t("guest.new")), hint(t("guest.note")), form(name, t("guest.add"), add)];
}

/** @param {Club} club @param {Caller} caller */
async function leave(club, caller) {
  if (!(await confirmed(t("club.leave"), t("club.leave.warning"), t("club.leave.yes")))) return;
  try {
    await api(caller).removeMember(club.id, caller.id);
    go("/clubs");
  } catch (error) {
    if (!isAboutMoney(error)) throw error;
    const account = withQuery(`/account/${caller.id}`, { club: club.id });
    openDialog(t("club.leave"), () => [
      h("p", {}, t("club.leave.money")),
      link(t("club.tab.account"), account),
    ]);
  }
}

/** An owner who is lost with their browser may take the club with them. @param {Caller} caller */
async function unsecuredWarning(caller) {
  const account = await accountOf(caller);
  return (
    account &&
    !account.secured &&
    h("p", { class: "warning" }, t("club.unsecured"), " ", link(t("secure"), "/me"))
  );
}

export const membersPage = clubPage("members", async (club, caller) => {
  const members = await api(caller).allMembers(club.id);
  members.sort((a, b) => (a.name ?? "").localeCompare(b.name ?? "", locale()));
  const names = Object.fromEntries(members.map(({ player, name }) => [player, name]));
  const [present, former] = [false, true].map((left) =>
    members.filter(({ status }) => (status === "left") === left),
  );
  return [
    holds(club, "owner") && club.status && (await unsecuredWarning(caller)),
    holds(club, "owner") && inviting(club, caller),
    h("h2", {}, t("club.size", { n: club.members })),
    memberList(club, caller, present, names),
    holds(club, "owner") && guestForm(club, caller),
    former.length > 0 && [h("h2", {}, t("members.former")), memberList(club, caller, former, names)],
    club.status && actions(button(t("club.leave"), () => leave(club, caller), { class: "danger" })),
  ];
});
