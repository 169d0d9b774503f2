/** The few texts that scripts word themselves, and how typed words are compared. */

import { byId } from "./dom.js";

/** @type {Record<string, string>} */
const texts = JSON.parse(byId("texts").textContent);

export const language = document.documentElement.lang;

/**
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export const say = (key, values = {}) =>
  texts[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat(language).format(names);

/** Without letter case or accents. @param {string} text */
export const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
