// Canonical JSON, hex and SHA-256. Everything in check/ follows docs/formats.md, and shares no code
// with the server, so that each is a check on the other.

/** RFC 8785, for values whose numbers are all integers. @param {unknown} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.keys(value).sort();
  return `{${members.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`).join(",")}}`;
}

/** @param {unknown} value @returns {value is Record<string, unknown>} */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {unknown} value @param {number} digits @returns {value is string} */
export const isHex = (value, digits) =>
  typeof value === "string" && value.length === digits && /^[0-9a-f]+$/.test(value);

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {string} hex */
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** @param {Uint8Array} bytes */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {BufferSource} bytes */
export const sha256 = async (bytes) => toHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));

/** @param {unknown} value */
export const hashOf = (value) => sha256(utf8(canonical(value)));
