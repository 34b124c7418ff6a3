// The fields for a login and a password, as password managers know them.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { field } from "../core/widgets.js";

/** @param {string | null} value */
export const loginField = (value = null) =>
  field(
    t("login"),
    h("input", {
      name: "login",
      value,
      required: true,
      maxlength: 100,
      autocomplete: "username",
      autocapitalize: "none",
      spellcheck: "false",
    }),
  );

/** @param {string} label @param {string} name @param {boolean} isNew */
export const passwordField = (label, name, isNew) =>
  field(
    label,
    h("input", {
      name,
      type: "password",
      required: true,
      minlength: isNew && 8,
      maxlength: 256,
      autocomplete: isNew ? "new-password" : "current-password",
    }),
  );
