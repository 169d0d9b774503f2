/** Writing and sending. A refused message comes back to the composer, with the reason above it. */

import { send } from "./connection.js";
import { byId, delegate, find, parse } from "./dom.js";
import * as drafts from "./draft.js";
import { showTrouble } from "./feedback.js";
import { reportTo, request } from "./http.js";
import * as outbox from "./outbox.js";
import { PICTURES, upload } from "./pictures.js";
import { preview } from "./previews.js";
import { onRedrawn } from "./regions.js";
import { dismissReply } from "./replies.js";
import { goToEnd, hasTheEnd } from "./scrolling.js";
import { address, setup } from "./setup.js";
import { suggest } from "./suggestions.js";
import { listed, say } from "./texts.js";
import { show } from "./views.js";
import { commandNamed, lastCommand, onVocabulary } from "./vocabulary.js";

/** @typedef {import("./draft.js").Draft} Draft */

const TYPING_EVERY = 2_500;
const PREVIEW_PAUSE = 300;
const ROLLS = ["roll", "private", "blind", "odds"];

const { text } = drafts;
const composer = find("#composer", HTMLFormElement);
const extras = byId("extras");
const hasKeyboard = matchMedia("(pointer: fine)");
let toldTyping = 0;
let previewTimer = 0;
/** @type {string | null} */
let givenBack = null;

/** @param {Partial<Draft>} changes */
function change(changes) {
  drafts.fill(changes);
  save();
}

/** Only after a change made here: an idle tab would overwrite what another is writing. */
function save() {
  drafts.keepDraft(setup.scene, drafts.currentDraft());
  refresh();
}

function refresh() {
  const draft = drafts.currentDraft();
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight + 2}px`;
  byId("whispering").hidden = !draft.recipients.length;
  const names = listed(draft.recipients);
  find("#whispering span", HTMLElement).textContent = say("browser.whisper", { names });
  byId("attached").hidden = !draft.picture;
  if (draft.picture) find("#attached img", HTMLImageElement).src = `${PICTURES}/${draft.picture}`;
  byId("show-extras").classList.toggle("filled", drafts.hasExtras(draft));
  suggest();
  showChance(draft);
  clearTimeout(previewTimer);
  if (!byId("draft-preview").hidden) previewTimer = setTimeout(showPreview, PREVIEW_PAUSE);
}

/** @param {Draft} draft */
function showChance(draft) {
  const lines = drafts.messageOf({ ...draft, recipients: [], voice: "" }).split("\n");
  const roll = lines
    .map(lastCommand)
    .findLast((each) => each?.argument && ROLLS.includes(commandNamed(each.name)?.key ?? ""));
  const as = roll && /^\s*\/(?:as|como)\s[^:]*:/i.exec(roll.start)?.[0];
  const query = roll && { text: `${as ?? ""} /odds ${roll.argument}`, brief: true };
  preview(byId("chance"), query ? { ...query, character: draft.speaker || null } : null);
}

async function showPreview() {
  const body = new URLSearchParams({ text: text.value });
  const html = await request(address("/preview"), { method: "POST", body }).catch(
    reportTo(showTrouble),
  );
  if (body.get("text") === text.value) byId("draft-preview").replaceChildren(parse(html ?? ""));
}

/** @param {boolean} open */
function showExtras(open) {
  extras.hidden = !open;
  byId("show-extras").ariaExpanded = String(open);
}

/** Nobody is told of a whisper or a command that is being typed. */
function tellTyping() {
  const draft = drafts.currentDraft();
  const isOpenTalk = draft.text.trim() && !/^\s*\//m.test(draft.text) && !draft.recipients.length;
  if (!isOpenTalk || Date.now() - toldTyping < TYPING_EVERY) return;
  toldTyping = Date.now();
  send({ type: "type" });
}

/**
 * It comes back here, unless it was written for another scene that is hidden.
 * @param {{draft?: Draft, scene: string, secret?: boolean}} line
 * @param {string} reason
 */
function giveBack({ draft, scene, secret }, reason) {
  showTrouble(reason);
  if (!draft) return;
  if (secret && scene !== setup.scene) {
    drafts.keepDraft(scene, drafts.joined(draft, drafts.keptDraft(scene)));
    return showTrouble(say("browser.kept_there", { reason: reason.replace(/\.$/, "") }));
  }
  const current = drafts.currentDraft();
  const followsAnother = current.text === givenBack;
  change(followsAnother ? drafts.joined(current, draft) : drafts.joined(draft, current));
  givenBack = text.value || null;
}

composer.addEventListener("submit", async (event) => {
  event.preventDefault();
  const draft = drafts.currentDraft();
  const message = drafts.messageOf(draft);
  if (!message) return;
  const answer = outbox.submit(message, draft);
  change(drafts.BLANK);
  showExtras(false);
  showTrouble(null);
  dismissReply();
  if (hasTheEnd()) goToEnd();
  const refusal = await answer;
  if (refusal) {
    giveBack({ draft, scene: setup.scene }, refusal);
  } else if (!hasTheEnd() && byId("reply").hidden) {
    goToEnd();
  }
});

// Being told to wait is out of date once the wait is over.
let silenced = false;
onRedrawn((region) => {
  if (region.id !== "status") return;
  const wasSilenced = silenced;
  silenced = Boolean(region.querySelector(".silenced"));
  if (wasSilenced && !silenced) showTrouble(null);
});

// In a long post, and on a phone, Enter starts a new line.
text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.defaultPrevented || event.isComposing) return;
  const sendsAlone = hasKeyboard.matches && extras.hidden && !event.shiftKey;
  if (!(sendsAlone || event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  composer.requestSubmit();
});

drafts.onKeptElsewhere(setup.scene, (draft) => {
  drafts.fill(draft);
  refresh();
});

composer.addEventListener("input", save);
text.addEventListener("input", tellTyping);
onVocabulary(refresh);

// Keeps a phone's keyboard up.
delegate("mousedown", "#composer :is(.entry button, .voices)", HTMLElement, (_, event) => {
  event.preventDefault();
});

delegate("click", "#show-extras", HTMLElement, () => showExtras(Boolean(extras.hidden)));
delegate("click", "#whispering button", HTMLElement, () => change({ recipients: [] }));
delegate("click", "#attached button", HTMLElement, () => change({ picture: "", caption: "" }));

delegate("click", "#show-preview", HTMLElement, (button) => {
  const wanted = button.ariaPressed !== "true";
  button.ariaPressed = String(wanted);
  byId("draft-preview").hidden = !wanted;
  if (wanted) showPreview();
});

delegate("change", "#picture", HTMLInputElement, async (input) => {
  const picture = await upload(input);
  if (picture) change({ picture });
});

delegate("click", "[data-draft]", HTMLElement, (button) => {
  show("log");
  change({ text: [text.value, button.dataset.draft].filter(Boolean).join("\n") });
  text.focus();
});

export const hasDraft = () => Boolean(drafts.messageOf(drafts.currentDraft()));

/** The story has moved on, and what was being written goes with it. @param {string} scene */
export function carryDraftTo(scene) {
  // The kept one, which is blank if another tab has already carried it.
  const draft = drafts.keptDraft(setup.scene);
  if (draft) drafts.keepDraft(scene, drafts.joined(draft, drafts.keptDraft(scene)));
  change(drafts.BLANK);
}

export function start() {
  change(drafts.keptDraft(setup.scene) ?? {});
  showExtras(drafts.hasExtras(drafts.currentDraft()));
  outbox.start(giveBack);
  if (hasKeyboard.matches) text.focus();
}
