// A client of a Kingas server, for browsers and Node. types.d.ts describes it. This folder imports nothing outside itself.

import { http } from "./http.js";
import { live } from "./live.js";

export { randomToken, withQuery } from "./http.js";
export { Problem } from "./problem.js";

/** @type {typeof import("./types.js").createClient} */
export function createClient(options) {
  const calls = http(options);
  return { ...calls, live: () => live(options, calls.send) };
}
