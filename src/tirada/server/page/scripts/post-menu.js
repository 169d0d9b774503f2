/** What can be done with a post. The server decides; this only offers what is likely. */

import { press } from "./buttons.js";
import { replyTo } from "./composer.js";
import { all, byId, delegate, find } from "./dom.js";
import { edit } from "./editor.js";
import { setup } from "./setup.js";

const PROSE = ".speech, .action, .narration, .off_topic";

const menu = byId("post-menu");
let chosen = "";

/** @param {HTMLElement} post */
export const idOf = (post) => post.id.slice("post-".length);

/** @param {HTMLElement} post */
function actionsOn(post) {
  const mine = post.dataset.author === setup.member;
  const allowed = {
    reply: post.matches(`${PROSE}, .picture, .card`),
    edit: mine && post.matches(`${PROSE}, .picture`),
    reveal:
      post.matches(".card:is(.secret, .whispered)") &&
      (setup.isGm || (mine && !post.matches(".blind"))),
    remove: (mine || setup.isGm) && post.matches(`${PROSE}, .picture`),
  };
  return setup.borrowed ? [] : Object.entries(allowed).flatMap(([name, may]) => (may ? name : []));
}

/** @param {HTMLElement} post */
export function addPostButton(post) {
  const button = post.querySelector(".actions");
  if (!actionsOn(post).length) button?.remove();
  else if (!button) post.append(find("#post-button", HTMLTemplateElement).content.cloneNode(true));
}

delegate("click", ".post > .actions", HTMLElement, (button) => {
  const post = button.parentElement ?? button;
  const actions = actionsOn(post);
  chosen = idOf(post);
  for (const item of all("button", HTMLElement, menu)) {
    item.hidden = !actions.includes(item.dataset.action ?? "");
  }
  menu.showPopover();
  const { bottom, right } = button.getBoundingClientRect();
  menu.style.top = `${Math.min(bottom, innerHeight - menu.offsetHeight)}px`;
  menu.style.right = `${innerWidth - right}px`;
  find("button:not([hidden])", HTMLElement, menu).focus();
});

delegate("click", "#post-menu button", HTMLElement, (button) => {
  const { action } = button.dataset;
  const post = byId(`post-${chosen}`);
  menu.hidePopover();
  if (action === "edit") edit(chosen, post.matches(".picture"));
  else if (action === "reply") replyTo(chosen, readersOf(post));
  else press(button, `/${action} #${chosen}`);
});

/** Null for a post that is open to the whole scene. @param {HTMLElement} post */
function readersOf({ dataset: { readers, author = "" } }) {
  return readers === undefined ? null : [author, ...readers.split(" ")];
}
