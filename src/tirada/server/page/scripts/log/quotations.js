/**
 * The line that a reply quotes. It is taken from the original as this reader gets it, and so
 * follows that post's edits and its removal.
 */

import { all, create, find, parse } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { on } from "../shell/connection.js";
import { inWords } from "../shell/feedback.js";
import { address } from "../shell/setup.js";

const LONGEST = 200;

/** Originals that are not in the log, by id. @type {Map<string, Element | null>} */
const fetched = new Map();

/**
 * A post of this scene. One that is not at hand is asked for, and the page filled in once it comes.
 * @param {string} id
 */
export function postAnywhere(id) {
  const post = document.getElementById(`post-${id}`) ?? fetched.get(id);
  if (!post && !fetched.has(id)) fetchOriginal(id);
  return post;
}

/** @type {(() => void)[]} */
const listeners = [() => fillQuotations(document)];

/** @param {() => void} listener */
export const onFetched = (listener) => listeners.push(listener);

/** @param {ParentNode} root every quotation in it is brought up to date */
export function fillQuotations(root) {
  for (const quotation of all("[data-quotes]", HTMLElement, root)) {
    const id = quotation.dataset.quotes;
    const original = id && postAnywhere(id);
    if (original) fill(quotation, original);
  }
}

/**
 * @param {HTMLElement} quotation
 * @param {Element} original
 */
function fill(quotation, original) {
  const speaker = original.querySelector(".speaker")?.textContent;
  const content = original.querySelector(".content figcaption") ?? find(".content", Element, original);
  const words = inWords(content).slice(0, LONGEST);
  const line = find("[data-kept]", HTMLElement, quotation);
  line.replaceChildren(...(speaker ? [create("b", speaker), " "] : []), words);
}

/** @param {string} id */
async function fetchOriginal(id) {
  fetched.set(id, null);
  const html = await request(address(`/posts/${encodeURIComponent(id)}`)).catch(
    reportTo(() => fetched.delete(id)), // it is asked for again on reconnecting
  );
  if (!html) return;
  // A change that came meanwhile is the newer of the two.
  if (!fetched.get(id)) fetched.set(id, find(".post", Element, parse(html)));
  for (const listener of listeners) listener();
}

/**
 * @param {string} id
 * @param {Element} post its new version
 */
export function noteChange(id, post) {
  if (fetched.has(id)) fetched.set(id, post);
}

/** The socket tells only of changes in its own scene. */
export const forgetOriginals = () => fetched.clear();

on("opened", () => fillQuotations(document));
