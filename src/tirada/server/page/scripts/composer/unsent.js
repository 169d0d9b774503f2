/**
 * Messages that came back while the composer held another. Each waits apart below the log, so
 * that none takes on the voice or the audience of the next.
 */

import { areAlike } from "../commands/draft.js";
import { PICTURES } from "../commands/pictures.js";
import { confirmed } from "../common/confirm.js";
import { byId, find } from "../common/dom.js";
import { keep, recall } from "../common/storage.js";
import { listed, say } from "../common/texts.js";
import { seat, setup } from "../shell/setup.js";

/** @typedef {import("../commands/draft.js").Draft} Draft */

/** @type {Record<"send" | "edit", (draft: Draft) => void>} */
let actions;

/** @param {string} scene */
const keyOf = (scene) => `${seat}unsent:${scene}`;

/**
 * @param {string} scene
 * @returns {Draft[]} oldest first
 */
export const unsentIn = (scene) => recall(keyOf(scene)) ?? [];

/**
 * @param {string} scene
 * @param {Draft[]} drafts
 */
export function keepUnsent(scene, drafts) {
  keep(keyOf(scene), drafts.length ? drafts : null);
  if (scene === setup.scene) draw();
}

/**
 * @param {string} scene
 * @param {Draft} draft
 */
export const setAside = (scene, draft) => keepUnsent(scene, [...unsentIn(scene), draft]);

/** @param {Draft} draft */
export function takeOut(draft) {
  const waiting = unsentIn(setup.scene);
  const place = waiting.findLastIndex((each) => areAlike(each, draft));
  if (place >= 0) keepUnsent(setup.scene, waiting.toSpliced(place, 1));
}

export function draw() {
  byId("unsent").replaceChildren(...unsentIn(setup.scene).map(rowFor));
}

/**
 * @param {Draft} draft
 * @param {number} place
 */
function rowFor(draft, place) {
  const model = find("#unsent-message", HTMLTemplateElement).content;
  const row = find("li", HTMLElement, document.importNode(model, true));
  const voice = document.querySelector(`.voices:not([hidden]) [value="${draft.voice}"] + span`);
  const names = listed(draft.recipients);
  const notes = [voice?.textContent, names && say("browser.whisper", { names })];
  find("small", HTMLElement, row).append(...notes.flatMap((note) => (note ? ` · ${note}` : [])));
  const parts = [draft.text, draft.picture && draft.caption, draft.rolls, draft.note];
  find("p", HTMLElement, row).textContent = parts.filter(Boolean).join("\n");
  const picture = find("img", HTMLImageElement, row);
  if (draft.picture) picture.src = `${PICTURES}/${draft.picture}`;
  else picture.remove();
  row.addEventListener("click", async ({ target, detail }) => {
    const button = target instanceof Element && target.closest("button");
    // A second click would land on the message that has moved up into its place.
    if (!button || detail > 1 || !(await confirmed(button)) || !row.isConnected) return;
    keepUnsent(setup.scene, unsentIn(setup.scene).toSpliced(place, 1));
    if (button.value === "send" || button.value === "edit") actions[button.value](draft);
  });
  return row;
}

/** @param {typeof actions} handlers */
export function start(handlers) {
  actions = handlers;
  window.addEventListener("storage", ({ key }) => key === keyOf(setup.scene) && draw());
}
