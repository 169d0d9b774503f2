/** Live answers to queries that are still being typed, asked for one at a time. */

import { parse } from "../common/dom.js";
import { morphChildren } from "../common/morph.js";
import { isOpen, on, send } from "../shell/connection.js";

/** @typedef {{text: string, brief: boolean, character?: string | null}} Query */

const PAUSE = 200;

/** By the element that shows the answer. @type {Map<HTMLElement, Query>} */
const wanted = new Map();
/** What each element is showing the answer to. @type {Map<HTMLElement, Query>} */
const shown = new Map();
/** @type {{id: string, target: HTMLElement | null} | null} */
let asked = null;
let count = 0;
let timer = 0;

/**
 * @param {HTMLElement} target
 * @param {Query | null} query null to show nothing
 */
export function preview(target, query) {
  if (asked?.target === target) asked.target = null;
  target.ariaBusy = query && "true";
  if (query) {
    wanted.set(target, query);
    shown.set(target, query);
  } else {
    wanted.delete(target);
    shown.delete(target);
    target.replaceChildren();
  }
  clearTimeout(timer);
  timer = setTimeout(askNext, PAUSE);
}

function askNext() {
  const [next] = wanted;
  if (asked || !next || !isOpen()) return;
  const [target, query] = next;
  asked = { id: String(++count), target };
  send({ type: "preview", id: asked.id, ...query, text: query.text.toWellFormed() });
}

on("previewed", ({ id, html }) => {
  if (id !== asked?.id) return;
  if (asked.target) {
    morphChildren(asked.target, parse(html));
    asked.target.ariaBusy = null;
    wanted.delete(asked.target);
  }
  asked = null;
  askNext();
});

// Odds depend on rules, wounds and points, and whatever changes those leaves a post somewhere.
on("update", () => {
  for (const [target, query] of shown) {
    if (!target.isConnected) shown.delete(target);
    else if (target.parentElement?.checkVisibility()) wanted.set(target, query);
    if (asked?.target === target) asked.target = null;
  }
  clearTimeout(timer);
  timer = setTimeout(askNext, PAUSE);
});

on("opened", () => {
  asked = null;
  askNext();
});
