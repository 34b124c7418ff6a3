// A client of a Kingas server, for browsers and Node. client.d.ts describes it. This folder imports nothing outside itself.

import { acts } from "./acts.js";
import { http } from "./http.js";
import { live } from "./live.js";
import { methods } from "./methods.js";
import { signer } from "./signer.js";

export { randomToken, withQuery } from "./http.js";
export { Problem } from "./problem.js";

/** @type {typeof import("./client.js").createClient} */
export function createClient(options) {
  const device = signer(options, (key) => plain.bindKey({ key }));
  const calls = http(options, device);
  /** @type {ReturnType<typeof methods>} */
  const plain = methods(calls);
  return {
    ...calls,
    ...plain,
    ...acts(plain, device, Boolean(options.signingKey)),
    bindDevice: async () => (await device.bound())?.key ?? null,
    live: () => live(options, calls.send, device),
  };
}
