/**
 * A roll inside a post shows the result of its card, which stays folded until it is tapped. So it
 * follows whatever happens to that card: a Drama die, a reroll, an undo.
 */

import { all, delegate, find } from "../common/dom.js";
import { goWithinScene } from "../shell/scene-navigation.js";
import { onFetched, postAnywhere } from "./quotations.js";

/** @type {Set<string>} */
const opened = new Set();

export function fillInlineRolls() {
  for (const card of all("[data-inline]", HTMLElement)) delete card.dataset.inline;
  for (const roll of all("#log .content .inline-roll", HTMLElement)) {
    const id = roll.dataset.roll ?? "";
    const card = postAnywhere(id);
    if (!(card instanceof HTMLElement)) continue;
    const parts = all(".verdict > :is(.total, .outcome)", Element, find(".throw", Element, card));
    const result = find("[data-kept]", HTMLElement, roll);
    result.textContent = parts.map((each) => each.textContent).join(" · ");
    result.className = card.matches(".struck") ? "undone" : find(".throw", Element, card).classList[1];
    roll.ariaExpanded = String(opened.has(id));
    card.dataset.inline = opened.has(id) ? "open" : "folded";
  }
}

onFetched(fillInlineRolls);

delegate("click", "#log .inline-roll", HTMLElement, ({ dataset: { roll: id = "" } }, event) => {
  event.preventDefault();
  if (!opened.delete(id)) opened.add(id);
  fillInlineRolls();
  const card = document.getElementById(`post-${id}`);
  if (!card) goWithinScene({ post: id });
  else if (opened.has(id)) card.scrollIntoView({ block: "nearest" });
});
