/** Changes to sheets are logged for the GM. A run of them takes one row until it is tapped. */

import { create, delegate } from "../common/dom.js";
import { say } from "../common/texts.js";

/** @type {WeakSet<Element>} */
const opened = new WeakSet();
/** By the button that stands for it. @type {WeakMap<Element, HTMLElement[]>} */
const runs = new WeakMap();

/** @param {HTMLElement[]} posts */
export function foldBookkeeping(posts) {
  /** @type {HTMLElement[]} */
  let run = [];
  for (const post of posts.filter((each) => each.matches(".bookkeeping"))) {
    run.push(post);
    if (post.nextElementSibling?.matches(".bookkeeping:not([data-day])")) continue;
    fold(run);
    run = [];
  }
}

/** The first post keeps its place, and holds the button. @param {HTMLElement[]} run */
function fold(run) {
  const [first, ...rest] = run;
  const closed = !run.some((post) => opened.has(post));
  for (const post of run) post.toggleAttribute("data-tucked", closed);
  for (const post of closed ? rest : run) post.querySelector(".tucked")?.remove();
  if (!closed) return;
  const button = first.querySelector(".tucked") ?? first.appendChild(newButton());
  const only = first.querySelector(".content")?.textContent ?? "";
  button.textContent = rest.length ? say("browser.sheet_changes", { count: run.length }) : only;
  runs.set(button, run);
}

function newButton() {
  const button = Object.assign(create("button"), { className: "tucked quiet" });
  button.ariaExpanded = "false";
  button.dataset.added = "";
  return button;
}

delegate("click", ".tucked", HTMLElement, (button) => {
  const run = runs.get(button) ?? [];
  opened.add(run[0]);
  fold(run);
  run[0].tabIndex = -1;
  run[0].focus({ preventScroll: true });
});
