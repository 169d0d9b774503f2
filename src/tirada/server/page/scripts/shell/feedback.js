/** Short messages beside the composer, and those for a screen reader alone. */

import { all, byId, create, find } from "../common/dom.js";

/**
 * @typedef {object} Refused
 * @property {string} message
 * @property {[spelling: string, line: string][]} [suggestions] what may have been meant
 */

const TOAST_TIME = 5_000;
const MOST_ANNOUNCED = 20;

const trouble = byId("trouble");
const toast = find("#toast", HTMLAnchorElement);
let fading = 0;

/** @param {string | null} message null to clear it */
export function showTrouble(message) {
  trouble.hidden = !message;
  find("p", HTMLElement, trouble).textContent = message;
  withdrawSuggestions();
}

/**
 * @param {Refused} refused
 * @param {(line: string) => void} send what tapping one of its suggestions does
 */
export function showRefusal({ message, suggestions = [] }, send) {
  showTrouble(message);
  for (const [spelling, line] of suggestions) {
    const button = Object.assign(create("button", spelling), { type: "button" });
    // A second click may land on a suggestion that has taken the place of the first.
    button.addEventListener("click", ({ detail }) => detail < 2 && send(line));
    byId("readings").append(button);
  }
}

export const withdrawSuggestions = () => byId("readings").replaceChildren();

/** @param {string} message one that is no longer true. Any other stays. */
export function withdrawTrouble(message) {
  if (find("p", HTMLElement, trouble).textContent === message) showTrouble(null);
}

find("button", HTMLElement, trouble).addEventListener("click", () => showTrouble(null));

/**
 * @param {string} message
 * @param {string} [link] where tapping it goes. By default, to the log.
 */
export function showToast(message, link) {
  toast.textContent = message;
  toast.href = link ?? "#scroller";
  if (link) delete toast.dataset.show;
  else toast.dataset.show = "log";
  toast.hidden = false;
  clearTimeout(fading);
  fading = setTimeout(hideToast, TOAST_TIME);
}

export function hideToast() {
  toast.hidden = true;
}

/** @param {string} message */
export function announce(message) {
  const announcer = byId("announcer");
  announcer.append(create("p", message));
  if (announcer.children.length > MOST_ANNOUNCED) announcer.firstElementChild?.remove();
}

/** What an element says, without its drawings and controls. @param {Element} element */
export function inWords(element) {
  const copy = /** @type {Element} */ (element.cloneNode(true));
  const silent = "[aria-hidden], [data-added], time, button, form, .aside, .working, .reading";
  for (const each of all(silent, Element, copy)) each.remove();
  for (const picture of all("img", HTMLImageElement, copy)) picture.replaceWith(picture.alt);
  for (const each of all("p, th, td, header", Element, copy)) each.append(" ");
  return copy.textContent.replace(/\s+/g, " ").trim();
}
