// The admin's page: what is wrong with the server, and what to do about it.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { actions, hint, link, sheet } from "../core/widgets.js";
import { behindDoor } from "./door.js";

/** @param {Api.Finding} finding */
function item({ code, about }) {
  const problem = h("p", { class: "warning" }, t(`doctor.${code}`, { about }));
  return h("li", {}, h("div", {}, problem, h("p", {}, term("doctor.advice", code))));
}

/** @param {Caller} caller */
async function desk(caller) {
  const { findings, backed_up_at, drilled_at } = await api(caller).diagnose();
  return sheet(
    t("doctor"),
    findings.length
      ? h("ul", { class: "listing findings" }, findings.map(item))
      : h("p", { class: "empty" }, t("doctor.well")),
    backed_up_at && hint(t("doctor.backed.up", { time: moment(backed_up_at) })),
    drilled_at && hint(t("doctor.drilled", { time: moment(drilled_at) })),
    actions(
      link(t("auditor.desk"), "/auditor", "button"),
      link(t("nav.arbiter"), "/arbiter", "button"),
      link(t("money.server"), "/money", "button"),
    ),
  );
}

export const adminPage = () => behindDoor(t("doctor"), ["admin"], desk);
