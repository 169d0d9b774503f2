/** The buttons above the composer: the last rolls made in this scene, and macros. */

import { BLANK, currentDraft, messageOf } from "../commands/draft.js";
import { onAccepted, submit } from "../commands/outbox.js";
import { byId, create, delegate } from "../common/dom.js";
import { keep, recall } from "../common/storage.js";
import { say } from "../common/texts.js";
import { dismissReply } from "../log/answers.js";
import { goToEnd } from "../log/scrolling.js";
import { isOpen } from "../shell/connection.js";
import { showTrouble } from "../shell/feedback.js";
import { seat, setup } from "../shell/setup.js";

/** @typedef {{text: string, character: string | null, label: string}} Recent */

const MOST_RECENT = 4;
const DOUBLE_TAP = 400;
// It is sent again whole, so that it keeps its character, its whisper and its secrecy.
const ROLL = new RegExp(
  String.raw`^((?:/(?:as|como|whisper|susurro|w)\s[^:\n]+:\s*)*)` +
    String.raw`/(?:(t|tiro|tirar|r|roll|suma?)|secreta|private|gmroll|gr|oculta|blind)\s+(.+)$`,
  "i",
);

/** @param {string} scene */
const keyOf = (scene) => `${seat}recent:${scene}`;

/** @type {(scene: string) => Recent[]} */
const recentIn = (scene) => recall(keyOf(scene)) ?? [];

export function drawRecent() {
  const buttons = recentIn(setup.scene).map(({ label }, place) => {
    const button = create("button", place ? label : say("browser.roll_again", { roll: label }));
    button.type = "button";
    button.title = label;
    button.dataset.recent = String(place);
    return button;
  });
  byId("recent").replaceChildren(...buttons);
}

onAccepted(({ text, scene, character }) => {
  const [, before, isOpenRoll, roll] = ROLL.exec(text.trim()) ?? [];
  if (!roll) return;
  const isSecret = !isOpenRoll || /\/(whisper|susurro|w)\s/i.test(before);
  const words = roll.replaceAll('"', "");
  const label = isSecret ? say("browser.in_secret", { roll: words }) : words;
  const others = recentIn(scene).filter((it) => it.text !== text || it.character !== character);
  keep(keyOf(scene), [{ text, character, label }, ...others].slice(0, MOST_RECENT));
  drawRecent();
});

let isBusy = false;

/**
 * @param {string} line
 * @param {string | null} character
 */
async function tap(line, character) {
  if (isBusy) return;
  if (!isOpen()) return showTrouble(say("browser.unreachable"));
  isBusy = true;
  showTrouble(null);
  dismissReply();
  const settled = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP));
  const refusal = await submit(line, { character });
  if (refusal) showTrouble(refusal.message);
  else goToEnd();
  settled.then(() => (isBusy = false));
}

delegate("click", "[data-recent]", HTMLElement, (button) => {
  const recent = recentIn(setup.scene)[Number(button.dataset.recent)];
  if (recent) tap(recent.text, recent.character);
});

// As whoever is chosen in the composer, and to those it is whispering to.
delegate("click", "[data-macro]", HTMLElement, ({ dataset: { macro: text = "" } }) => {
  const draft = { ...currentDraft(), ...BLANK, text };
  tap(messageOf(draft), draft.speaker || null);
});
