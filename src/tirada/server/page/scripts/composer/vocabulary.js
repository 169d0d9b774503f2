/** The commands, names and traits that this member can type, fetched when they first write. */

import { byId, delegate } from "../common/dom.js";
import { fold } from "../common/texts.js";
import { on, send } from "../shell/connection.js";

/** @typedef {{key: string, name: string, names: string[], usage: string, about: string}} Command */

/** @type {{commands: Command[], names: string[], traits: string[], options: string[]}} */
export let vocabulary = { commands: [], names: [], traits: [], options: [] };

/** @type {(() => void)[]} */
const listeners = [];
let needed = false;

/** @param {() => void} listener */
export function onVocabulary(listener) {
  listeners.push(listener);
}

/** @param {string} name */
export const commandNamed = (name) =>
  vocabulary.commands.find((each) => each.names.some((known) => fold(known) === fold(name)));

/**
 * The command that a line ends in, past any that only say as whom or to whom.
 * @param {string} line
 * @returns {{start: string, name: string, argument: string | undefined} | null}
 */
export function lastCommand(line) {
  const [, name, argument] = /^\s*\/(\p{L}*)(?:\s+(.*))?$/u.exec(line) ?? [];
  if (name === undefined) return null;
  const passesOn = ["as", "whisper"].includes(commandNamed(name)?.key ?? "");
  const rest = passesOn ? line.indexOf(":") + 1 : 0;
  if (!rest) return { start: "", name, argument };
  const inner = lastCommand(line.slice(rest));
  return inner && { ...inner, start: `${line.slice(0, rest)} ${inner.start}` };
}

delegate("focusin", "#text, [list=traits]", HTMLElement, () => {
  if (!needed) send({ type: "complete" });
  needed = true;
});

on("opened", () => needed && send({ type: "complete" }));

on("update", ({ regions }) => {
  if (!regions?.completions) return;
  vocabulary = JSON.parse(regions.completions);
  byId("traits").replaceChildren(...vocabulary.traits.map((trait) => new Option(trait)));
  for (const listener of listeners) listener();
});
