/** What someone had written and not sent when they lost their seat, for them to copy. */

import { find } from "./common/dom.js";
import { recallAll } from "./common/storage.js";

/** @typedef {import("./commands/draft.js").Draft} Draft */

const section = find("#left-behind", HTMLElement);
const { seat } = section.dataset;

/** @type {Draft[]} */
const drafts = [
  ...recallAll(`${seat}unsent:`).flat(),
  ...recallAll(`${seat}outbox:`)
    .sort((one, other) => one.at - other.at)
    .flatMap((line) => line.draft ?? []),
  ...recallAll(`${seat}draft:`),
];
const words = drafts.flatMap((draft) => [draft.text, draft.caption, draft.rolls, draft.note]);
const box = find("textarea", HTMLTextAreaElement, section);
box.value = words.filter((part) => part.trim()).join("\n\n");
section.hidden = !box.value;
