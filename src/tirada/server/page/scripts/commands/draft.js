/** What is in the composer, how it is kept, and the message that it makes. */

import { all, byId, find } from "../common/dom.js";
import { keep, recall } from "../common/storage.js";
import { seat, setup } from "../shell/setup.js";

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {string} voice the command that goes before plain text
 * @property {string} speaker a character, or empty for whoever the table picks
 * @property {string[]} recipients
 * @property {string} rolls
 * @property {string} note
 * @property {string} picture
 * @property {string} caption
 * @property {string} [replyTo] the post that it answers
 */

export const text = find("#text", HTMLTextAreaElement);
const rolls = find("#rolls", HTMLTextAreaElement);
const note = find("#note", HTMLInputElement);
const caption = find("#caption", HTMLInputElement);
const voices = all("[name=voice]", HTMLInputElement);
const recipients = () => all("#recipients input", HTMLInputElement);
const speaker = () => all("#speaker", HTMLSelectElement).at(0);
let picture = "";
let replyTo = "";
/**
 * Not read from the boxes: if a recipient left, the whisper would go to everyone.
 * @type {string[]}
 */
let whisperTo = [];

const voice = voices.find((each) => each.defaultChecked)?.value ?? "";

/** What sending leaves in the composer. Who speaks and to whom stay as they are. */
export const BLANK = {
  text: "",
  voice,
  rolls: "",
  note: "",
  picture: "",
  caption: "",
  replyTo: "",
};

byId("recipients").addEventListener("input", () => {
  whisperTo = recipients()
    .filter((box) => box.checked)
    .map((box) => box.value);
});

/** @returns {Draft} */
export function currentDraft() {
  return {
    text: text.value,
    voice: voices.find((each) => each.checked)?.value ?? "",
    speaker: speaker()?.value ?? "",
    recipients: whisperTo,
    rolls: rolls.value,
    note: note.value,
    picture,
    caption: caption.value,
    replyTo,
  };
}

/** @param {Partial<Draft>} changes */
export function fill(changes) {
  const draft = { ...currentDraft(), ...changes };
  text.value = draft.text;
  rolls.value = draft.rolls;
  note.value = draft.note;
  caption.value = draft.caption;
  picture = draft.picture;
  replyTo = draft.replyTo ?? "";
  whisperTo = draft.recipients;
  const chosen = voices[0].closest("[hidden]") ? voice : draft.voice;
  for (const each of voices) each.checked = each.value === chosen;
  for (const box of recipients()) box.checked = draft.recipients.includes(box.value);
  for (const option of speaker()?.options ?? []) option.selected = option.value === draft.speaker;
}

/** @param {Draft} draft */
export const hasExtras = (draft) => Boolean(draft.rolls || draft.note);

/**
 * Empty when there is nothing to send.
 * @param {Draft} draft
 */
export function messageOf(draft) {
  const body = draft.text.trim();
  const isCommand = /^(\/(?!\/)|[-–—]{2}[-–— ]*(\(|$))/.test(body.split("\n")[0]);
  const parts = [
    body && (isCommand ? body : draft.voice + body),
    draft.picture && `/picture img:${draft.picture} ${draft.caption}`,
    ...draft.rolls.split("\n").map((roll) => roll.trim().replace(/^(?=[^/])/, "/roll ")),
    draft.note.trim() && `/ooc ${draft.note}`,
  ];
  const message = parts.filter(Boolean).join("\n");
  if (!message) return "";
  const names = draft.recipients.map((name) => `@"${name}"`).join(", ");
  const starts = [draft.replyTo && `/reply #${draft.replyTo} `, names && `/whisper ${names}: `];
  return starts.filter(Boolean).join("") + message;
}

/**
 * Whether they say the same, as the same character and to the same readers.
 * @param {Draft} one
 * @param {Draft} other
 */
export const areAlike = (one, other) =>
  one.speaker === other.speaker && messageOf(one) === messageOf(other);

/** @param {string} scene */
const keyOf = (scene) => `${seat}draft:${scene}`;

/**
 * @param {string} scene
 * @param {Draft | null} draft
 */
export const keepDraft = (scene, draft) => keep(keyOf(scene), draft);

/**
 * @param {string} scene
 * @returns {Draft | null}
 */
export const keptDraft = (scene) => recall(keyOf(scene));

/** @param {(draft: Draft) => void} listener told when another tab changes this scene's draft */
export function onKeptElsewhere(listener) {
  window.addEventListener("storage", ({ key }) => {
    const draft = key === keyOf(setup.scene) && keptDraft(setup.scene);
    if (draft) listener(draft);
  });
}
