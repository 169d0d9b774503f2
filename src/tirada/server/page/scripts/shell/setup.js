/** Which table this page shows, and to whom. */

import { byId } from "../common/dom.js";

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
 */

/** @type {Setup} */
export const setup = JSON.parse(byId("setup").textContent);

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
