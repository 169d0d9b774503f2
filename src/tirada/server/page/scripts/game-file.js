/** The editor of a game's file: its preview follows what is typed. */

import { byId, find, parse } from "./common/dom.js";
import { morphChildren } from "./common/morph.js";
import { say } from "./common/texts.js";

const PAUSE = 500;

const form = find("#game-file", HTMLFormElement);
const source = find("textarea", HTMLTextAreaElement, form);
const problem = byId("problem");
let timer = 0;
let asked = Promise.resolve();

const lineOfMistake = () => Number(/^\p{L}+ (\d+)/u.exec(problem.textContent ?? "")?.[1]);

async function refresh() {
  const text = await fetch(location.href, { method: "POST", body: new FormData(form) })
    .then((response) => response.text())
    .catch(() => "");
  const page = parse(text);
  problem.textContent = page.querySelector("#problem")?.textContent ?? say("browser.unreachable");
  // While there is a mistake, the last good preview stays.
  const preview = page.querySelector("#preview:has(*)");
  if (preview) morphChildren(byId("preview"), preview);
  byId("to-mistake").hidden = !lineOfMistake();
}

form.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "file") return form.requestSubmit();
  clearTimeout(timer);
  timer = setTimeout(() => (asked = asked.then(refresh)), PAUSE);
});

byId("to-mistake").hidden = !lineOfMistake();
byId("to-mistake").addEventListener("click", () => {
  const lines = source.value.split("\n").slice(0, lineOfMistake());
  const end = lines.join("\n").length;
  source.focus();
  source.setSelectionRange(end - (lines.at(-1)?.length ?? 0), end);
  source.scrollTop = (lines.length - 5) * parseFloat(getComputedStyle(source).lineHeight);
});
