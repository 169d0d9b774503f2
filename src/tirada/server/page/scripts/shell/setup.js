/** Which table and scene this page shows, and to whom. */

/**
 * @typedef {object} Setup
 * @property {string} table
 * @property {string} scene
 * @property {string} member whose view this is
 * @property {string} visitor who was logged in when it was drawn
 * @property {boolean} isGm
 * @property {boolean} borrowed a GM is seeing the table as that member
 * @property {string} cursor
 * @property {string} sought the post to open at, if any
 * @property {string[]} earlierScenes the ended ones whose drafts belong here, the nearest first
 * @property {number} longestMessage
 * @property {string | null} pushKey
 * @property {string} shell pages that have the same differ only in their scene
 */

/**
 * @param {Document} page
 * @returns {Setup | null} null if it is not a table's
 */
export const setupIn = (page) => JSON.parse(page.getElementById("setup")?.textContent ?? "null");

/** It changes in place with the scene. */
export const setup = /** @type {Setup} */ (setupIn(document));

/** The start of the keys under which this seat's drafts and lines are kept. */
export const seat = `${setup.table}:${setup.member}:${setup.borrowed ? "borrowed:" : ""}`;

/**
 * An address below the table's, in this scene and view.
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export function address(path, query = {}) {
  const parameters = new URLSearchParams({ scene: setup.scene, ...query });
  if (setup.borrowed) parameters.set("as", setup.member);
  return `/t/${setup.table}${path}?${parameters}`;
}
