/** What can be done with a post. The server decides; this only offers what is likely. */

import { press } from "../commands/buttons.js";
import { all, byId, delegate, find } from "../common/dom.js";
import { setup } from "../shell/setup.js";
import { clip } from "./clipping.js";
import { edit } from "./editor.js";

const PROSE = ".speech, .action, .narration, .off_topic";

const menu = byId("post-menu");
let chosen = "";
/** @type {(id: string, readers: string[] | null) => void} */
let replyTo;

/** @param {typeof replyTo} listener */
export function onReply(listener) {
  replyTo = listener;
}

/** @param {HTMLElement} post */
export const idOf = (post) => post.id.slice("post-".length);

/** @param {HTMLElement} post */
function actionsOn(post) {
  const mine = post.dataset.author === setup.member;
  const canBeKept = !post.matches(setup.isGm ? ".removed, .heading" : ".heading, .notice");
  const allowed = {
    reply: post.matches(`${PROSE}, .picture, .card`),
    edit: mine && post.matches(`${PROSE}, .picture`),
    pin: canBeKept,
    clip: canBeKept,
    reveal:
      post.matches(".card:is(.secret, .whispered):has(.throw)") &&
      (setup.isGm || (mine && !post.matches(".blind"))),
    undo: setup.isGm && post.matches(":is(.card, .notice):not(.struck)"),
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
  else if (action === "clip") clip(chosen);
  else if (action === "reply") replyTo(chosen, readersOf(post));
  else press(button, `/${action} #${chosen}`);
});

/** Null for a post that is open to the whole scene. @param {HTMLElement} post */
function readersOf({ dataset: { readers, author = "" } }) {
  return readers === undefined ? null : [author, ...readers.split(" ")];
}
