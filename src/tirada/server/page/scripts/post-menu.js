/** Editing, revealing and removing a post. The server decides; this only offers what is likely. */

import { press } from "./buttons.js";
import { all, byId, delegate, find } from "./dom.js";
import { showTrouble } from "./feedback.js";
import { reportTo, request } from "./http.js";
import { submit } from "./outbox.js";
import { address, setup } from "./setup.js";

const PROSE = ".speech, .action, .narration, .off_topic";

const menu = byId("post-menu");
const editor = find("#editor", HTMLDialogElement);
const text = find("textarea", HTMLTextAreaElement, editor);
const problem = find(".problem", HTMLElement, editor);
let chosen = "";

/** @param {HTMLElement} post */
export const idOf = (post) => post.id.slice("post-".length);

/** @param {HTMLElement} post */
function actionsOn(post) {
  const mine = post.dataset.author === setup.member;
  const allowed = {
    edit: mine && post.matches(PROSE),
    reveal:
      post.matches(".card:is(.secret, .whispered)") &&
      (setup.isGm || (mine && !post.matches(".blind"))),
    remove: setup.isGm && post.matches(`${PROSE}, .picture`),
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

delegate("click", "#post-menu button", HTMLElement, async (button) => {
  const { action } = button.dataset;
  menu.hidePopover();
  if (action !== "edit") return press(button, `/${action} #${chosen}`);
  const typed = await request(address(`/posts/${chosen}/text`)).catch(reportTo(showTrouble));
  if (typed === undefined) return;
  text.value = typed;
  problem.textContent = "";
  editor.showModal();
});

editor.addEventListener("reset", () => editor.close());

editor.addEventListener("submit", async (event) => {
  event.preventDefault();
  problem.textContent = await submit(`/edit #${chosen} ${text.value}`);
  if (!problem.textContent) editor.close();
});
