/** The parts of the page that the server keeps up to date. */

import { parse } from "../common/dom.js";
import { morphChildren } from "../common/morph.js";
import { on } from "./connection.js";

/** @type {((element: HTMLElement) => void)[]} */
const listeners = [];

/** @param {(element: HTMLElement) => void} listener told of each element that was redrawn */
export function onRedrawn(listener) {
  listeners.push(listener);
}

/**
 * @param {HTMLElement} element
 * @param {string} html
 */
export function redraw(element, html) {
  const hadFocus = element.contains(document.activeElement);
  morphChildren(element, parse(html));
  // The button that was pressed may be gone. The keyboard then carries on from near it.
  if (hadFocus && !element.contains(document.activeElement)) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
  for (const listener of listeners) listener(element);
}

on("update", ({ regions = {} }) => {
  for (const [name, html] of Object.entries(regions)) {
    const element = document.getElementById(name);
    if (element) redraw(element, html);
  }
});
