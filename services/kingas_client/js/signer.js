// A device's key: binding the token to it, and signing acts and requests as docs/formats.md has them.

import { Problem } from "./problem.js";

/**
 * @typedef {{privateKey: CryptoKey, key: string, id: string, aheadS: number}} Bound
 * @typedef {ReturnType<typeof signer>} Signer
 */

const PKCS8_HEAD = "302e020100300506032b657004220420";

/** Each key's tokens, since a page makes a client for every call. @type {WeakMap<object, Map<string, Promise<Bound | null>>>} */
const bindings = new WeakMap();

const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** @param {ArrayBuffer} bytes */
const toHex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string | Blob} [content] */
const sha256 = async (content = "") =>
  toHex(await crypto.subtle.digest("SHA-256", await new Blob([content]).arrayBuffer()));

/** @param {unknown} value */
const canonical = (value) =>
  JSON.stringify(value, (_, it) =>
    it && typeof it === "object" && !Array.isArray(it)
      ? Object.fromEntries(Object.entries(it).sort(([a], [b]) => (a < b ? -1 : 1)))
      : it,
  );

/** @param {Bound} bound @param {string} tag @param {object} members */
const sign = async ({ privateKey }, tag, members) =>
  toHex(await crypto.subtle.sign("Ed25519", privateKey, utf8(`${tag}\n${canonical(members)}`)));

/** @param {string} hex @returns {Promise<CryptoKeyPair>} */
async function pairFrom(hex) {
  const bytes = Uint8Array.from((PKCS8_HEAD + hex).match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  const privateKey = await crypto.subtle.importKey("pkcs8", bytes, "Ed25519", true, ["sign"]);
  const { kty, crv, x } = await crypto.subtle.exportKey("jwk", privateKey);
  return {
    privateKey,
    publicKey: await crypto.subtle.importKey("jwk", { kty, crv, x }, "Ed25519", true, []),
  };
}

/**
 * @param {import("./client.js").Options} options
 * @param {(key: string) => Promise<import("./client.js").BoundKey>} bindKey
 */
export function signer({ token, signingKey }, bindKey) {
  if (typeof signingKey === "string" && !/^[0-9a-f]{64}$/i.test(signingKey))
    throw new TypeError("A signing key is 64 hex digits");
  const fixed = typeof signingKey === "string" ? pairFrom(signingKey) : null;

  /** @param {CryptoKeyPair} pair @returns {Promise<Bound | null>} */
  async function bind({ privateKey, publicKey }) {
    try {
      const { id, key, now } = await bindKey(toHex(await crypto.subtle.exportKey("raw", publicKey)));
      return { privateKey, key, id, aheadS: now - Date.now() / 1000 };
    } catch (error) {
      // The token has another key. It can still read, and play without a stake.
      if (error instanceof Problem && error.status === 403) return null;
      throw error;
    }
  }

  /** Null without a key. `afresh` asks the server again, as after the device's clock was set. */
  async function bound(needed = true, afresh = false) {
    const pair = await (typeof signingKey === "function" ? signingKey(needed) : fixed);
    if (!pair || !token) return null;
    const tokens = bindings.get(pair) ?? new Map();
    if (afresh || !tokens.has(token)) {
      const binding = bind(pair);
      bindings.set(pair, tokens.set(token, binding));
      binding.catch(() => tokens.delete(token));
    }
    return /** @type {Promise<Bound | null>} */ (tokens.get(token));
  }

  /** @param {{id: string, hash: string}} seen @param {(self: string) => object} actOf */
  async function act({ id: stream, hash: seen }, actOf) {
    const device = await bound();
    if (!device) return undefined;
    const signature = await sign(device, "kingas-act/1", { stream, seen, act: actOf(device.id) });
    return { key: device.key, seen, signature };
  }

  return {
    bound,
    act,
    /** @param {Partial<import("./client.js").View>} view @param {import("./client.js").Move} move */
    move: async ({ id = "", hash = "", stake, to_move: seat, turn }, move) =>
      stake ? act({ id, hash }, () => ({ type: "move", seat, turn, move })) : undefined,
    /** The header for a request. @param {string} method @param {string} path @param {string | Blob} [body] */
    async proof(method, path, body) {
      const device = await bound(false);
      if (!device) return undefined;
      const at = Math.floor(Date.now() / 1000 + device.aheadS);
      const hashes = { token: await sha256(token), body: await sha256(body) };
      const members = { at, method, target: decodeURIComponent(`/v1${path}`), ...hashes };
      return { "Kingas-Proof": `${at}.${await sign(device, "kingas-request/1", members)}` };
    },
  };
}
