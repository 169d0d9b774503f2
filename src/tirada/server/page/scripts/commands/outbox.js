/**
 * Lines on their way to the server, one at a time and in order. Each is kept, with an id made
 * here, until it is answered, so that neither a reload nor an outage loses or doubles it.
 */

import { all, byId, create } from "../common/dom.js";
import { reportTo } from "../common/http.js";
import { isUnsaved, keep, recall, recallAll } from "../common/storage.js";
import { say } from "../common/texts.js";
import { on, send } from "../shell/connection.js";
import { showTrouble, withdrawTrouble } from "../shell/feedback.js";
import { goToScene, isLeaving, mayStray } from "../shell/scene-navigation.js";
import { seat, setup } from "../shell/setup.js";
import { messageOf } from "./draft.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("../shell/feedback.js").Refused} Refused */

/**
 * @typedef {object} Line
 * @property {string} id
 * @property {number} at
 * @property {string} text
 * @property {string} scene
 * @property {string | null} character
 * @property {Draft} [draft] what was in the composer, to give it back
 * @property {boolean} secret its scene is hidden
 * @property {boolean} strayed it was written on the way to another scene
 * @property {string} [incomplete] why it comes back if its picture does not arrive
 * @property {string} era
 */

const PAUSE_BEFORE_RETRY = 3_000;
const PREFIX = `${seat}outbox:`;
// It changes when storage is cleared, which tells that from another tab's taking a line out.
const ERA = `${seat}era`;

/** @type {Line[]} */
const lines = recallAll(PREFIX).sort((one, other) => one.at - other.at);
/** @type {Map<string, (refusal: Refused | null) => void>} */
const awaited = new Map();
/** The lines whose picture this page is uploading. @type {Set<Line>} */
const uploading = new Set();
/** @type {Line | undefined} */
let inFlight;
/** @type {Line | undefined} */
let query;
let retried = "";
/** @type {(line: Line, refusal: Refused) => void} */
let giveBack;
/** @type {((line: Line) => void)[]} */
const listeners = [];

/** @param {(line: Line) => void} listener told of each line that the table has taken */
export const onAccepted = (listener) => listeners.push(listener);

/**
 * @param {string} text
 * @param {object} [options]
 * @param {Draft} [options.draft] it is given back if the line is refused
 * @param {string} [options.scene] where it was begun, if the page may have moved since
 * @param {string | null} [options.character] as whom, for a line with no draft
 * @param {Promise<string>} [options.upload] the draft's picture, for which the line waits
 * @param {AbortSignal} [options.signal] takes the line back, unless it has reached the server
 * @returns {Promise<Refused | null>} why it was refused, if it was
 */
export function submit(text, { draft, scene = setup.scene, character, upload, signal } = {}) {
  const id = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
  const at = Math.max(Date.now(), (lines.at(-1)?.at ?? 0) + 1);
  character ??= draft?.speaker || null;
  const secret = all("#status [data-secret]", HTMLElement).length > 0;
  const strayed = Boolean(draft) && mayStray();
  const era = recall(ERA) ?? id;
  const line = { id, at, text: text.toWellFormed(), scene, character, draft, secret, strayed, era };
  const answered = new Promise((resolve) => awaited.set(id, resolve));
  const length = [...text].length;
  if (length > setup.longestMessage) {
    conclude(line, { message: say("browser.too_long", { length, limit: setup.longestMessage }) });
    return answered;
  }
  lines.push(line);
  keep(ERA, era);
  keep(PREFIX + id, line);
  if (draft && upload) awaitPicture(line, draft, upload);
  signal?.addEventListener("abort", () => withdraw(line));
  advance();
  return answered;
}

/**
 * @param {Line} line
 * @param {Draft} draft
 * @param {Promise<string>} upload
 */
async function awaitPicture(line, draft, upload) {
  uploading.add(line);
  amend(line, { incomplete: say("browser.picture_lost") });
  const picture = await upload.catch(
    reportTo((reason) => amend(line, { incomplete: `${reason} ${line.incomplete}` })),
  );
  if (picture) {
    const whole = { ...draft, picture };
    amend(line, { draft: whole, text: messageOf(whole).toWellFormed(), incomplete: undefined });
  }
  uploading.delete(line);
  advance();
}

/**
 * @param {Line} line
 * @param {Partial<Line>} changes
 */
function amend(line, changes) {
  const kept = asKept(line);
  Object.assign(line, changes);
  if (kept) keep(PREFIX + line.id, { ...kept, ...changes });
}

/** @param {Line} line */
function withdraw(line) {
  if (!lines.includes(line)) return;
  answer(line.id, null);
  remove(line);
}

/** @param {typeof giveBack} restore takes a refused line that nothing else will show */
export function start(restore) {
  giveBack = restore;
  advance();
}

export function advance() {
  const typed = lines.filter((line) => line.draft && line.scene === setup.scene);
  byId("pending").replaceChildren(
    ...typed.map((line) => {
      const why = say(uploading.has(line) ? "browser.uploading" : "browser.waiting");
      const words = line.draft?.text || line.draft?.caption || line.text;
      return create("p", create("small", why), words);
    }),
  );
  if (inFlight || !lines.length || isLeaving() || uploading.has(lines[0])) return;
  const kept = asKept(lines[0]);
  if (!kept) return settle(null); // another tab has had its answer, and may have given it back
  if (kept.incomplete) return settle({ message: kept.incomplete });
  if (kept.strayed) return settle({ message: say("browser.strayed") });
  inFlight = lines[0];
  const { id, text, scene, character } = inFlight;
  send({ type: "send", id, text, scene, character });
}

/**
 * @param {Line} line
 * @returns {Line | null} null if another tab has taken it out
 */
function asKept(line) {
  return recall(PREFIX + line.id) ?? (recall(ERA) === line.era ? null : line);
}

function sendAgain() {
  inFlight = undefined;
  advance();
}

/** @param {Line} line */
function remove(line) {
  keep(PREFIX + line.id, null);
  lines.splice(lines.indexOf(line), 1);
  if (line === inFlight) inFlight = undefined;
  advance();
}

/**
 * @param {string} id
 * @param {Refused | null} refusal
 * @returns {boolean} whether anything was waiting for it, which nothing is after a reload
 */
function answer(id, refusal) {
  awaited.get(id)?.(refusal);
  return awaited.delete(id);
}

/**
 * @param {Line} line
 * @param {Refused | null} refusal
 */
function conclude(line, refusal) {
  // A suggestion would be sent in this scene, which may have other readers.
  if (refusal && line.scene !== setup.scene) refusal = { message: refusal.message };
  const wasAwaited = answer(line.id, refusal);
  if (refusal && (line.draft || !wasAwaited)) giveBack(line, refusal);
}

/** @param {Refused | null} refusal */
function settle(refusal) {
  conclude(lines[0], refusal);
  remove(lines[0]);
}

/**
 * What was typed after it may be meant for that scene, and not for those who read this one.
 * @param {string} scene where the first line has taken its sender
 */
function holdBackFor(scene) {
  for (const line of lines.slice(1)) {
    if (line.draft && line.scene === lines[0].scene) amend(line, { strayed: true });
  }
  if (scene !== setup.scene) goToScene(scene);
}

on("opened", sendAgain);

window.addEventListener("beforeunload", (event) => {
  const wouldBeLost = lines.some((line) => line !== inFlight && isUnsaved(PREFIX + line.id));
  if (wouldBeLost) event.preventDefault();
});

on("lost", () => endQuery({ message: say("browser.unreachable") }));
on("opened", () => withdrawTrouble(say("browser.unreachable")));

on("done", ({ id, go_to: scene }) => {
  if (id === retried) showTrouble(null);
  if (id === inFlight?.id && scene && scene !== inFlight.scene) holdBackFor(scene);
  for (const listener of listeners) if (id === inFlight?.id) listener(inFlight);
  if (id === inFlight?.id) settle(null);
  else if (id === query?.id) endQuery(null);
});

on("refused", ({ id, message, retry, suggestions }) => {
  if (id && id === query?.id) return endQuery({ message, suggestions });
  if (!id || id !== inFlight?.id) return showTrouble(message);
  // It is asked again in the next scene, and given back where it will be seen.
  if (isLeaving()) return sendAgain();
  if (!retry) return settle({ message, suggestions });
  showTrouble(message);
  retried = id;
  setTimeout(() => id === inFlight?.id && sendAgain(), PAUSE_BEFORE_RETRY);
});

// A query changes nothing and may take long, so it leaves the outbox and lets later lines past.
on("working", ({ id }) => {
  if (id !== inFlight?.id) return;
  endQuery(null);
  query = inFlight;
  remove(query);
});

export function cancelQuery() {
  if (query) send({ type: "cancel" });
  endQuery(null);
}

/** The id of the query that is being worked out, if any. */
export const runningQuery = () => query?.id;

/** @param {Refused | null} refusal */
function endQuery(refusal) {
  if (query) conclude(query, refusal);
  query = undefined;
}
