/** Rewriting a post's text or a picture's caption. */

import { submit } from "../commands/outbox.js";
import { asked } from "../common/confirm.js";
import { find } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { say } from "../common/texts.js";
import { isOpen, on } from "../shell/connection.js";
import { showTrouble } from "../shell/feedback.js";
import { address, setup } from "../shell/setup.js";

const editor = find("#editor", HTMLDialogElement);
const text = find("textarea", HTMLTextAreaElement, editor);
const problem = find(".problem", HTMLElement, editor);
const progress = find("[role=status]", HTMLElement, editor);
/** @type {{id: string, scene: string, text: string} | null} */
let original = null;
/** @type {AbortController | null} */
let saving = null;

export const isEditing = () => original !== null;

const isRewritten = () => original !== null && text.value !== original.text;

/**
 * @param {string} id
 * @param {boolean} isCaption
 */
export async function edit(id, isCaption) {
  const { scene } = setup;
  const typed = await request(address(`/posts/${id}/text`)).catch(reportTo(showTrouble));
  if (typed === undefined) return;
  text.value = typed;
  original = { id, scene, text: text.value };
  text.required = !isCaption;
  text.rows = isCaption ? 3 : 8;
  editor.classList.toggle("of-caption", isCaption);
  problem.textContent = "";
  editor.showModal();
}

function showProgress() {
  text.readOnly = saving !== null;
  progress.textContent = saving && say(isOpen() ? "browser.saving" : "browser.saving_offline");
}

/** A change that is still waiting for the connection goes with it. */
function close() {
  original = null;
  saving?.abort();
  editor.close();
}

editor.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (saving || !original) return;
  saving = new AbortController();
  problem.textContent = "";
  showProgress();
  const { id, scene } = original;
  const refusal = await submit(`/edit #${id} ${text.value}`, { scene, signal: saving.signal });
  saving = null;
  showProgress();
  if (refusal) problem.textContent = refusal.message;
  else close();
});

editor.addEventListener("reset", close);

// Escape and a phone's back button cannot always be stopped, so the editor opens again.
editor.addEventListener("close", async () => {
  if (editor.open) return;
  if (!isRewritten()) return close();
  editor.showModal();
  if (await asked(say("browser.discard_edit"))) close();
});

window.addEventListener("beforeunload", (event) => {
  if (isRewritten() && !saving) event.preventDefault();
});

on("lost", showProgress);
on("opened", showProgress);
