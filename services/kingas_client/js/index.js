// A client of a Kingas server, for browsers and Node. client.d.ts describes it. This folder imports nothing outside itself.

import { http } from "./http.js";
import { live } from "./live.js";
import { methods } from "./methods.js";

export { randomToken, withQuery } from "./http.js";
export { Problem } from "./problem.js";

/** @type {typeof import("./client.js").createClient} */
export function createClient(options) {
  const calls = http(options);
  return { ...calls, ...methods(calls), live: () => live(options, calls.send) };
}
