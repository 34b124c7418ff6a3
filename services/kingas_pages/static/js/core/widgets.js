// The few parts that most pages are made of.

import { byId, fill, h } from "./dom.js";
import { attempt, explain, notify } from "./feedback.js";
import { t, term } from "./language.js";
import { fullAddress } from "./navigation.js";

/** @typedef {import("./dom.js").Attributes} Attributes */

/** @param {string} title @param {Child[]} content */
export const sheet = (title, ...content) =>
  h("article", { class: "paper sheet" }, h("h1", {}, title), content);

/** @param {string} title @param {Child[]} content */
export const panel = (title, ...content) => h("section", { class: "paper" }, h("h2", {}, title), content);

/** @param {Child[]} content */
export const hint = (...content) => h("p", { class: "hint" }, content);

/** @param {Child[]} content */
export const actions = (...content) => h("div", { class: "actions" }, content);

/** @param {Child} label @param {string} path @param {string} [look] */
export const link = (label, path, look) => h("a", { href: `#${path}`, class: look }, label);

/** @param {Child} label @param {() => unknown} work @param {Attributes} attributes */
export const button = (label, work, attributes = {}) =>
  h("button", { type: "button", onclick: attempt(work), ...attributes }, label);

/** @param {Child} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** The address of a page, to be copied and sent on. @param {string} label @param {string} path */
export function shareField(label, path) {
  const address = fullAddress(path);
  const selectAll = () => /** @type {HTMLInputElement} */ (byId("invitation")).select();
  const copy = async () => {
    selectAll();
    // Pages served without HTTPS have no clipboard; the link is left selected there.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(address);
    notify(t("link.copied"));
  };
  const input = h("input", { id: "invitation", readonly: true, value: address, onclick: selectAll });
  return h("div", { class: "inline" }, field(label, input), button(t("link.copy"), copy));
}

/** @param {string} label @param {Attributes} attributes @param {string} [note] */
export function choice(label, attributes, note) {
  const text = h("span", {}, label, note && h("small", {}, note));
  return h("label", { class: "choice" }, h("input", { type: "checkbox", ...attributes }), text);
}

/** @param {string[][]} options value, then label @param {string} chosen @param {(value: string) => unknown} [changed] */
export function select(options, chosen, changed) {
  const control = h(
    "select",
    { onchange: (event) => changed?.(/** @type {HTMLSelectElement} */ (event.target).value) },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
  return control;
}

/**
 * A form that keeps what was typed when it fails, and says why beside its button until something is changed.
 * @param {Child} fields @param {string} label @param {(data: FormData) => unknown} submit
 */
export function form(fields, label, submit) {
  const fault = h("p", { class: "fault", role: "alert" });
  const run = attempt(async () => {
    fault.textContent = "";
    try {
      await submit(new FormData(element));
    } catch (error) {
      fill(fault, explain(error, element));
    }
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    run();
  };
  // With POST, not even a broken script could put a key into the address.
  const element = h(
    "form",
    { method: "post", onsubmit, oninput: () => fill(fault) },
    fields,
    fault,
    h("button", { class: "primary" }, label),
  );
  return element;
}

/**
 * Tabs that choose the value of one parameter in the page's address. The first is the default.
 * @template {string} T
 * @param {string} path @param {URLSearchParams} query @param {string} parameter
 * @param {T[]} values @param {string} group of the words for them
 */
export function tabs(path, query, parameter, values, group) {
  const chosen = values.find((value) => value === query.get(parameter)) ?? values[0];
  const links = values.map((value) =>
    h(
      "a",
      {
        href: `#${path}${path.includes("?") ? "&" : "?"}${parameter}=${value}`,
        "aria-current": value === chosen && "page",
      },
      term(group, value),
    ),
  );
  return { chosen, bar: h("nav", { class: "tabs", "aria-label": t("show") }, links) };
}

/** A table whose first column names the row. @param {Child[]} headings @param {Child[][]} rows */
export function grid(headings, rows, look = "") {
  const head = headings.map((heading) => (heading ? h("th", { scope: "col" }, heading) : h("td")));
  const body = rows.map(([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("table", { class: look }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
}

/**
 * A list from the API, a page at a time.
 * @template T
 * @param {(after: string | null) => Promise<{items: T[], next: string | null}>} fetchPage
 * @param {(items: T[]) => Child} draw all the items so far @param {string} empty
 */
export async function paged(fetchPage, draw, empty) {
  const holder = h("div");
  /** @type {T[]} */
  const items = [];
  /** @param {string | null} after */
  async function load(after) {
    const { items: more, next } = await fetchPage(after);
    items.push(...more);
    const further = next !== null && actions(button(t("more"), () => load(next)));
    holder.replaceChildren(
      h("div", {}, items.length ? draw(items) : h("p", { class: "empty" }, empty), further),
    );
  }
  await load(null);
  return holder;
}
