/** Writing and sending. A refused message comes back to the composer, with the reason above it. */

import * as drafts from "../commands/draft.js";
import * as outbox from "../commands/outbox.js";
import { PICTURES } from "../commands/pictures.js";
import { preview } from "../commands/previews.js";
import { all, byId, delegate, find, parse, isComposing } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { listed, say } from "../common/texts.js";
import { dismissReply } from "../log/answers.js";
import { onReply } from "../log/post-menu.js";
import { fillQuotations } from "../log/quotations.js";
import { goToEnd, hasTheEnd } from "../log/scrolling.js";
import { send } from "../shell/connection.js";
import { showRefusal, showTrouble, withdrawSuggestions } from "../shell/feedback.js";
import { onRedrawn } from "../shell/regions.js";
import { address, setup } from "../shell/setup.js";
import { show } from "../shell/views.js";
import { isUploading, onAttaching, takeUpload } from "./attachment.js";
import { suggest } from "./autocomplete.js";
import { drawRecent } from "./shortcuts.js";
import * as sharing from "./shared-drafts.js";
import * as unsent from "./unsent.js";
import { commandNamed, lastCommand, onVocabulary } from "./vocabulary.js";

/** @typedef {import("../commands/draft.js").Draft} Draft */

const TYPING_EVERY = 2_500;
const PREVIEW_PAUSE = 300;
const ROLLS = ["roll", "private", "blind", "odds"];

const { text } = drafts;
const composer = find("#composer", HTMLFormElement);
const extras = byId("extras");
const hasKeyboard = matchMedia("(pointer: fine)");
let toldTyping = 0;
let previewTimer = 0;
/** The one in the composer that the last refusal was about. @type {Draft | null} */
let refusedDraft = null;

/** @param {Partial<Draft>} changes */
function change(changes) {
  drafts.fill(changes);
  save();
}

/** Only after a change made here: an idle tab would overwrite what another is writing. */
function save() {
  drafts.keepDraft(setup.scene, drafts.currentDraft());
  sharing.noteChange();
  refresh();
}

function refresh() {
  const draft = drafts.currentDraft();
  if (refusedDraft && !drafts.areAlike(refusedDraft, draft)) {
    // They would send the words and the audience that it had before.
    withdrawSuggestions();
    refusedDraft = null;
  }
  fitText();
  byId("whispering").hidden = !draft.recipients.length;
  const names = listed(draft.recipients);
  find("#whispering span", HTMLElement).textContent = say("browser.whisper", { names });
  showPicture(draft);
  showQuotation(draft);
  byId("show-extras").classList.toggle("filled", drafts.hasExtras(draft));
  suggest();
  showChance(draft);
  clearTimeout(previewTimer);
  if (!byId("draft-preview").hidden) previewTimer = setTimeout(showPreview, PREVIEW_PAUSE);
}

function fitText() {
  // The row keeps its height meanwhile, or the log would grow for an instant and lose its end.
  const row = find(".entry", HTMLElement, composer);
  row.style.minHeight = `${row.offsetHeight}px`;
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight + 2}px`;
  row.style.minHeight = "";
}

/** @param {Draft} draft */
function showPicture({ picture }) {
  byId("attached").hidden = !picture && !isUploading();
  find("#attached progress", HTMLElement).hidden = !isUploading();
  const image = find("#attached img", HTMLImageElement);
  image.hidden = !picture;
  if (picture) image.src = `${PICTURES}/${picture}`;
}

/** @param {Draft} draft */
function showQuotation({ replyTo = "" }) {
  const quotation = find("#replying .quotation", HTMLElement);
  byId("replying").hidden = !replyTo;
  if (quotation.dataset.quotes === replyTo) return;
  quotation.dataset.quotes = replyTo;
  find("[data-kept]", Element, quotation).replaceChildren();
  fillQuotations(composer);
}

/** @param {Draft} draft */
function showChance(draft) {
  const lines = drafts.messageOf({ ...draft, recipients: [], voice: "", replyTo: "" }).split("\n");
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

/** Whether there is a message in the composer, or the start of one. */
const isInUse = () => isUploading() || Boolean(drafts.messageOf(drafts.currentDraft()));

/** @param {Draft} draft it takes the place of whatever was there, audience and all */
function load(draft) {
  change({ ...drafts.BLANK, ...draft });
  if (drafts.hasExtras(draft)) showExtras(true);
}

/**
 * It comes back here, unless it was written for another scene that is hidden.
 * @param {{draft?: Draft, scene: string, secret?: boolean}} line
 * @param {import("../shell/feedback.js").Refused} refused
 */
function giveBack({ draft, scene, secret }, refused) {
  const reason = refused.message;
  showTrouble(reason);
  if (!draft) return;
  if (scene === setup.scene) {
    receive(draft);
    refusedDraft = drafts.areAlike(draft, drafts.currentDraft()) ? draft : null;
    return showRefusal(refused, (line) => sendInstead(draft, line));
  }
  if (!secret) return receive({ ...draft, replyTo: "" });
  unsent.setAside(scene, draft);
  showTrouble(say("browser.kept_there", { reason: reason.replace(/\.$/, "") }));
}

/** @param {Draft} draft */
function receive(draft) {
  if (!isInUse()) load(draft);
  else if (drafts.messageOf(draft)) unsent.setAside(setup.scene, draft);
}

/**
 * @param {Draft} draft one that was refused. It comes back if this line is too.
 * @param {string} line
 */
function sendInstead(draft, line) {
  if (drafts.areAlike(draft, drafts.currentDraft())) clear();
  else unsent.takeOut(draft);
  post(draft, { line });
}

function clear() {
  change(drafts.BLANK);
  showExtras(false);
}

/**
 * @param {Draft} draft
 * @param {{line?: string, upload?: Promise<string>}} [options]
 */
async function post(draft, { line = drafts.messageOf(draft), upload } = {}) {
  showTrouble(null);
  dismissReply();
  const { scene } = setup;
  const answer = outbox.submit(line, { draft, upload });
  if (hasTheEnd()) goToEnd();
  if (!(await answer) && scene === setup.scene && !hasTheEnd() && byId("reply").hidden) goToEnd();
}

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!isInUse()) return;
  const draft = drafts.currentDraft();
  const upload = takeUpload();
  clear();
  post(draft, { upload });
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
  if (event.key !== "Enter" || event.defaultPrevented || isComposing(event)) return;
  const sendsAlone = hasKeyboard.matches && extras.hidden && !event.shiftKey;
  if (!(sendsAlone || event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  composer.requestSubmit();
});

drafts.onKeptElsewhere((draft) => {
  if (!drafts.messageOf(draft)) takeUpload(); // its message has been sent from there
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

delegate("click", "#prepare", HTMLElement, (button) => {
  const draft = drafts.currentDraft();
  clear();
  post(draft, { line: `/prepare ${drafts.messageOf(draft)}` });
  if (!drafts.messageOf(draft) && !("fight" in button.dataset)) text.focus();
});

delegate("click", "#show-extras", HTMLElement, () => showExtras(Boolean(extras.hidden)));
delegate("click", "#whispering button", HTMLElement, () => change({ recipients: [] }));
delegate("click", "#replying button", HTMLElement, () => change({ replyTo: "" }));

delegate("click", "#attached button", HTMLElement, () => {
  takeUpload();
  change({ picture: "", caption: "" });
});

delegate("click", "#show-preview", HTMLElement, (button) => {
  const wanted = button.ariaPressed !== "true";
  button.ariaPressed = String(wanted);
  byId("draft-preview").hidden = !wanted;
  if (wanted) showPreview();
});

onAttaching((scene, picture) => {
  if (scene === setup.scene) return change({ picture });
  const kept = drafts.keptDraft(scene);
  if (kept) drafts.keepDraft(scene, { ...kept, picture });
  markScenesWithDrafts();
});

onReply(replyTo);

delegate("click", "[data-draft]", HTMLElement, (button) => {
  show("log");
  change({ text: [text.value, button.dataset.draft].filter(Boolean).join("\n") });
  text.focus();
});

export const hasDraft = () => isInUse() || unsent.unsentIn(setup.scene).length > 0;

/**
 * The answer to a secret post starts as a whisper to those who read it.
 * @param {string} id
 * @param {string[] | null} readers the members who know of it besides the GMs, or null for all
 */
function replyTo(id, readers) {
  const boxes = all("#recipients input", HTMLInputElement);
  const others = boxes.filter((box) => readers?.includes(box.dataset.id ?? ""));
  const chosen = others.length ? others : boxes.filter((box) => "gm" in box.dataset);
  const hasOwnAudience = isInUse() && drafts.currentDraft().recipients.length > 0;
  if (readers && !hasOwnAudience) drafts.fill({ recipients: chosen.map((box) => box.value) });
  change({ replyTo: id });
  text.focus();
}

/** @param {Draft} draft it changes places with the one in the composer */
function resume(draft) {
  if (isUploading()) {
    unsent.setAside(setup.scene, draft);
    return showTrouble(say("browser.still_uploading"));
  }
  if (isInUse()) unsent.setAside(setup.scene, drafts.currentDraft());
  load(draft);
  text.focus();
}

/** The story has moved on, and what was being written goes with it. */
function takeOverDrafts() {
  let isFirstVisit = !drafts.keptDraft(setup.scene);
  for (const scene of setup.earlierScenes) {
    if (isUploading(scene)) continue; // it stays with its picture
    const kept = drafts.keptDraft(scene);
    // Even an empty one says to whom they were whispering.
    if (kept && (isFirstVisit || drafts.messageOf(kept))) receive({ ...kept, replyTo: "" });
    isFirstVisit &&= !kept;
    for (const draft of unsent.unsentIn(scene)) {
      unsent.setAside(setup.scene, { ...draft, replyTo: "" });
    }
    drafts.keepDraft(scene, null);
    unsent.keepUnsent(scene, []);
  }
}

/** One that stayed behind in a hidden scene is still to be found. */
function markScenesWithDrafts() {
  for (const badge of all("[data-draft-in]", HTMLElement)) {
    const scene = badge.dataset.draftIn ?? "";
    const kept = drafts.keptDraft(scene);
    const hasOne = (kept && drafts.messageOf(kept)) || unsent.unsentIn(scene).length;
    badge.textContent = hasOne && scene !== setup.scene ? say("browser.draft") : "";
    if (badge.textContent) badge.closest("details")?.toggleAttribute("open", true);
  }
}

/** @param {Partial<Draft>} otherwise what the composer gets if this scene has no draft */
function openDraft(otherwise) {
  drafts.fill(drafts.keptDraft(setup.scene) ?? otherwise);
  unsent.draw();
  drawRecent();
  takeOverDrafts();
  save();
  showExtras(drafts.hasExtras(drafts.currentDraft()));
  if (hasKeyboard.matches) text.focus();
}

/** What the composer held is already kept for the scene that was left. */
export function openScene() {
  silenced = false;
  byId("draft-preview").replaceChildren();
  openDraft({ ...drafts.BLANK, speaker: "", recipients: [] });
}

export function start() {
  unsent.start({ send: post, edit: resume });
  sharing.start((draft) => (draft ? load(draft) : clear()));
  openDraft({}); // they may have begun to write before the scripts came
  outbox.start(giveBack);
  onRedrawn((region) => region.id === "scenes" && markScenesWithDrafts());
}
