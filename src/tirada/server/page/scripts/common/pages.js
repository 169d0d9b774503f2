/** The notebook from anywhere: a link's preview, and completing a page's name. */

import { create, delegate, find, parse } from "./dom.js";
import { reportTo, request } from "./http.js";

const PAUSE = 150;

let asked = 0;

/** @param {string} link to the page */
export async function previewPage(link) {
  const dialog = find("#page-preview", HTMLDialogElement);
  const content = find(":scope > div", HTMLElement, dialog);
  const address = new URL(link, location.href);
  address.pathname += "/preview";
  const html = await request(address.href).catch(
    reportTo((message) => content.replaceChildren(create("p", message))),
  );
  if (html) content.replaceChildren(parse(html));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

delegate("click", "a.page-link", HTMLAnchorElement, (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  previewPage(link.href);
});

/**
 * What follows the last `@` of a line, if it could be the start of a name.
 * @param {string} line up to the caret
 * @returns {string | undefined}
 */
export const nameBegunIn = (line) => /(?<![\p{L}\d@])@((?:[^\s@][^@\n]{0,59})?)$/u.exec(line)?.[1];

/**
 * @param {string} table
 * @param {string} typed
 * @returns {Promise<string[] | null>} null if more has been typed since
 */
export async function pageNames(table, typed) {
  const turn = ++asked;
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  if (turn !== asked) return null;
  const address = `/api/v1/tables/${table}/page-names?${new URLSearchParams({ typed })}`;
  const answer = await request(address).catch(reportTo(() => {})); // the writing goes on without
  return turn === asked ? JSON.parse(answer ?? "[]") : null;
}

/**
 * @param {string[]} names
 * @param {(name: string) => void} choose
 */
export const nameButtons = (names, choose) =>
  names.map((name) =>
    Object.assign(create("button", name), { type: "button", onclick: () => choose(name) }),
  );
