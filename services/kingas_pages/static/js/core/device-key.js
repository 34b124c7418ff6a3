// This browser's key for a player. No script can read its private half: IndexedDB keeps it as it is.

/** @type {Map<string, CryptoKeyPair>} */
const known = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} player @param {boolean} make @returns {Promise<CryptoKeyPair | undefined>} */
async function stored(player, make) {
  const opening = indexedDB.open("kingas-keys");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  const database = await outcome(opening);
  const keys = () => database.transaction("keys", "readwrite").objectStore("keys");
  try {
    if (make && !(await outcome(keys().count(player)))) {
      const pair = await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
      // If another tab was quicker, its key stands.
      await outcome(keys().add(pair, player)).catch(() => {});
    }
    return await outcome(keys().get(player));
  } finally {
    database.close();
  }
}

/**
 * Only a key that has been read back is used. A browser that cannot make or keep one goes without, and plays unsigned.
 * @param {string} player @param {boolean} make
 */
export async function deviceKey(player, make) {
  const pair = known.get(player) ?? (await stored(player, make).catch(() => undefined));
  if (pair && !known.has(player)) known.set(player, pair);
  return known.get(player) ?? null;
}
