// The named methods. Each takes its path's values, then its body if it has one, and then the options.

import { withQuery } from "./http.js";
import { ROUTES } from "./routes.js";

/** @typedef {import("./client.js").Client} Client */

/** @param {import("./client.js").Paths} calls @returns {import("./client.js").Methods & Pick<Client, "raw">} */
export function methods(calls) {
  /** @type {Record<string, unknown>[]} */
  const [named, raw] = [{}, {}];
  for (const [name, route] of Object.entries(ROUTES)) {
    const [verb, template, hasBody] = route.split(" ");
    const read = (/** @type {any[]} */ values) => {
      const bare = template.replace(/{(\w+)}/g, (_, part) => segment(values.shift(), `${name}'s ${part}`));
      const body = hasBody ? (values.shift() ?? {}) : undefined;
      const { idempotencyKey, ...query } = values.shift() ?? {};
      return { bare, query, path: withQuery(bare, query), body, idempotencyKey };
    };
    const call = async (/** @type {unknown[]} */ ...values) => {
      const { bare, query, path, body, idempotencyKey } = read(values);
      if (verb === "ALL") return calls.all(bare, query);
      if (verb === "POST") return calls.post(path, body, idempotencyKey);
      if (verb === "PUT") return calls.put(path, body);
      return verb === "GET" ? calls.get(path) : calls.remove(path);
    };
    if (verb !== "RAW") named[name] = call;
    if (verb === "GET" || verb === "RAW")
      raw[name] = async (/** @type {unknown[]} */ ...values) => calls.send(read(values).path);
  }
  return /** @type {ReturnType<typeof methods>} */ ({ ...named, raw: /** @type {unknown} */ (raw) });
}

/** An empty value or a dot would turn the address into another route's. @param {unknown} value @param {string} what */
function segment(value, what) {
  const text = String(value ?? "");
  if (/^\.{0,2}$/.test(text)) throw new TypeError(`${what} is missing`);
  return encodeURIComponent(text);
}
