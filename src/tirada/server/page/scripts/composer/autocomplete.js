/** Completing what is being typed. Enter takes a suggestion only once the arrows have chosen it. */

import { text } from "../commands/draft.js";
import { byId, create, delegate, isComposing } from "../common/dom.js";
import { nameBegunIn, pageNames } from "../common/pages.js";
import { fold, say } from "../common/texts.js";
import { setup } from "../shell/setup.js";
import { commandNamed, lastCommand, vocabulary } from "./vocabulary.js";

/** @typedef {{typed: string, insert: string, label: string, about?: string}} Suggestion */

const FREE_TEXT = ["me", "ooc", "edit"];
const MOST_WORDS = 8;

const list = byId("suggestions");
/** @type {Suggestion[]} */
let offered = [];
let active = -1;

/** @param {string} typed */
function commandsFor(typed) {
  const rank = (/** @type {string} */ name) => Number(!fold(name).startsWith(fold(typed)));
  return vocabulary.commands
    .filter((each) => each.names.some((name) => !rank(name)))
    .sort((one, other) => rank(one.name) - rank(other.name))
    .map(({ name, usage, about }) => ({ typed, insert: `${name} `, label: usage, about }));
}

/**
 * Names hold spaces, so the longest end of the text that starts one is what is completed.
 * @param {string} written
 * @param {string[]} known
 * @param {number} shortest
 */
function wordsFor(written, known, shortest) {
  const starts = [...written.matchAll(/(?<![\p{L}\d])\p{L}|$/gu)].slice(-6);
  for (const typed of starts.map(({ index }) => written.slice(index))) {
    const found = known.filter((word) => fold(word).startsWith(fold(typed)));
    if (typed.length < shortest || !found.length) continue;
    const unfinished = found.filter((word) => word.length > typed.length);
    return unfinished.slice(0, MOST_WORDS).map((word) => ({ typed, insert: word, label: word }));
  }
  return [];
}

/**
 * @param {string} line up to the caret
 * @returns {Suggestion[]}
 */
function suggestionsFor(line) {
  const { names, traits, options } = vocabulary;
  const [, mention] = /(?:^|\s)@([\p{L}\d]*)$/u.exec(line) ?? [];
  if (mention !== undefined) return wordsFor(mention, names, mention ? 1 : 0);
  const { name, argument } = lastCommand(line) ?? {};
  if (name === undefined) return [];
  if (argument === undefined) return commandsFor(name);
  const { key = "" } = commandNamed(name) ?? {};
  if (!key || FREE_TEXT.includes(key) || /[(#]/.test(argument)) return [];
  if (key === "as" || key === "whisper") return wordsFor(argument, names, argument ? 1 : 0);
  return wordsFor(argument, [...traits, ...names, ...options], 2);
}

/** @param {Suggestion[]} suggestions */
function offer(suggestions) {
  offered = suggestions;
  list.hidden = !offered.length;
  list.replaceChildren(
    ...offered.map(({ label, about = "" }, place) => {
      const item = create("li", create("b", label), " ", create("small", about));
      return Object.assign(item, { id: `suggestion-${place}`, role: "option" });
    }),
  );
  highlight(-1);
}

/** @param {number} place */
function highlight(place) {
  active = place;
  [...list.children].forEach((item, each) => (item.ariaSelected = String(each === place)));
  list.children[place]?.scrollIntoView({ block: "nearest" });
  if (place < 0) text.removeAttribute("aria-activedescendant");
  else text.setAttribute("aria-activedescendant", `suggestion-${place}`);
}

/** @param {Suggestion} suggestion */
function accept({ typed, insert }) {
  text.setRangeText(insert, text.selectionEnd - typed.length, text.selectionEnd, "end");
  text.focus();
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

const lineSoFar = () => text.value.slice(0, text.selectionEnd).split("\n").at(-1) ?? "";

/** There may be thousands, so the server is asked. @param {string} line */
async function addPages(line) {
  const typed = nameBegunIn(line);
  if (typed === undefined || document.activeElement !== text) return;
  const names = (await pageNames(setup.table, typed)) ?? [];
  const others = names.filter((name) => name !== typed && !offered.some((it) => it.insert === name));
  if (!others.length || lineSoFar() !== line || document.activeElement !== text) return;
  const [about, chosen] = [say("browser.notebook"), active];
  offer([...offered, ...others.map((name) => ({ typed, insert: name, label: name, about }))]);
  highlight(chosen);
}

export function suggest() {
  const line = lineSoFar();
  offer(document.activeElement === text ? suggestionsFor(line) : []);
  addPages(line);
  const { name = "", argument } = lastCommand(line) ?? {};
  byId("usage").textContent = (argument === "" && commandNamed(name)?.usage) || "";
}

text.addEventListener("keydown", (event) => {
  if (!offered.length || isComposing(event) || event.shiftKey) return;
  const { key } = event;
  if (key === "ArrowDown") highlight((active + 1) % offered.length);
  else if (key === "ArrowUp") highlight((active < 1 ? offered.length : active) - 1);
  else if (key === "Tab" || (key === "Enter" && active >= 0)) accept(offered[Math.max(active, 0)]);
  else if (key === "Escape") offer([]);
  else return;
  event.preventDefault();
});

text.addEventListener("blur", () => offer([]));
list.addEventListener("mousedown", (event) => event.preventDefault());

delegate("click", "#suggestions li", HTMLElement, (item) => {
  accept(offered[[...list.children].indexOf(item)]);
});
