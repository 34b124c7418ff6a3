// What the browser remembers. Storage may be switched off or full; then it lasts for this page only.

/** @param {() => Storage} area */
function store(area) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();
  return {
    /** @template T @param {string} key @returns {T | null} */
    get(key) {
      if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key));
      try {
        return JSON.parse(area().getItem(`kingas.${key}`) ?? "null");
      } catch {
        return null;
      }
    },
    /** The keys that begin so. @param {string} prefix */
    keys(prefix) {
      const keys = new Set(unsaved.keys());
      try {
        for (const key of Object.keys(area())) keys.add(key.replace("kingas.", ""));
      } catch {}
      return [...keys].filter((key) => key.startsWith(prefix));
    },
    /** @param {string} key @param {unknown} value */
    set(key, value) {
      try {
        if (value === null) area().removeItem(`kingas.${key}`);
        else area().setItem(`kingas.${key}`, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const kept = store(() => localStorage);
export const keptInTab = store(() => sessionStorage);
