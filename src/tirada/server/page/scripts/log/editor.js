/** Rewriting a post's text or a picture's caption. */

import { submit } from "../commands/outbox.js";
import { asked } from "../common/confirm.js";
import { find } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { keep, recall } from "../common/storage.js";
import { say } from "../common/texts.js";
import { isOpen, on } from "../shell/connection.js";
import { showTrouble } from "../shell/feedback.js";
import { address, seat, setup } from "../shell/setup.js";

/** @typedef {{id: string, scene: string, text: string, isCaption: boolean}} Original */

const KEY = `${seat}rewrite`;

const editor = find("#editor", HTMLDialogElement);
const text = find("textarea", HTMLTextAreaElement, editor);
const problem = find(".problem", HTMLElement, editor);
const progress = find("[role=status]", HTMLElement, editor);
/** @type {Original | null} */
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
  text.value = typed; // which also evens out its line ends
  open({ id, scene, text: text.value, isCaption });
}

/** An iPhone leaves a page without asking, so a rewrite is kept until it is saved or dropped. */
export function resumeEditing() {
  const kept = recall(KEY);
  if (kept?.original.scene !== setup.scene) return;
  text.value = kept.text;
  open(kept.original);
}

const keepRewrite = () => keep(KEY, isRewritten() ? { original, text: text.value } : null);

text.addEventListener("input", keepRewrite);

/** @param {Original} post */
function open(post) {
  const { isCaption } = (original = post);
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
  keep(KEY, null);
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
  keep(KEY, null); // the outbox keeps it now
  const refusal = await submit(`/edit #${id} ${text.value}`, { scene, signal: saving.signal });
  saving = null;
  showProgress();
  if (!refusal) return close();
  problem.textContent = refusal.message;
  keepRewrite();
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
