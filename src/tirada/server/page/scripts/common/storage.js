/** What outlives a reload. Where the browser refuses to keep it, it lasts as long as the page. */

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/**
 * @param {string} key
 * @param {unknown} value null to forget it
 */
export function keep(key, value) {
  unsaved.delete(key);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    if (value !== null) unsaved.set(key, value);
  }
}

/**
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} prefix */
export function recallAll(prefix) {
  const keys = new Set([...unsaved.keys(), ...savedKeys()]);
  return [...keys]
    .filter((key) => key.startsWith(prefix))
    .map(recall)
    .filter(Boolean);
}

/** @param {string} key */
export const isUnsaved = (key) => unsaved.has(key);

export function forgetAll() {
  for (const key of savedKeys()) keep(key, null);
}

function savedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
