/** Writing a page. What is typed is kept in the browser until the table has it. */

import { all, byId, delegate, find, parse } from "./common/dom.js";
import { request } from "./common/http.js";
import { nameBegunIn, nameButtons, pageNames } from "./common/pages.js";
import { keep, recall } from "./common/storage.js";
import { ask, member, scene, showProblem, table } from "./notebook.js";

const form = find("#page-editor", HTMLFormElement);
const text = find("[name=text]", HTMLTextAreaElement, form);
const base = find("[name=base]", HTMLTextAreaElement, form);
const { page = "", fence = "" } = form.dataset;
const draftKey = `${table}:${member}:page:${page}`;

/** In groups, each of which is sent only if it changed: someone else may have changed it too. */
function settings() {
  const data = new FormData(form);
  const aliases = String(data.get("aliases") ?? "").split("\n");
  return [
    { title: data.get("title") },
    { kind: data.get("kind") },
    { aliases: aliases.filter((each) => each.trim()) },
    { audience: data.get("audience"), members: data.getAll("members") },
    { locked: data.has("locked") },
  ].map((group) => JSON.stringify(group));
}

const opened = settings();

/** @param {boolean} whole with the settings that have not changed */
function edit(whole) {
  const groups = settings().filter((group, place) => whole || group !== opened[place]);
  return Object.assign({ text: text.value }, ...groups.map((each) => JSON.parse(each)));
}

/**
 * @param {HTMLElement} field
 * @param {string | string[] | boolean} value
 */
function show(field, value) {
  if (field instanceof HTMLInputElement && field.matches("[type=radio], [type=checkbox]")) {
    field.checked = value === true || [value].flat().includes(field.value);
  } else Object.assign(field, { value: [value].flat().join("\n") });
}

function resumeDraft() {
  const draft = recall(draftKey);
  const isOfAVersion = text.value !== base.value;
  if (!draft || isOfAVersion) return;
  // Its audience too, or what was written for few could be saved for all.
  for (const [name, value] of Object.entries(draft)) {
    for (const field of all(`[name=${name}]`, HTMLElement, form)) show(field, value);
  }
  byId("resumed").hidden = false;
}

/** @param {string} words put in place of the selection, or of that many letters before it */
function insert(words, replacing = 0) {
  text.setRangeText(words, text.selectionStart - replacing, text.selectionEnd, "end");
  text.focus();
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

async function offerNames() {
  const typed = nameBegunIn(text.value.slice(Math.max(0, text.selectionEnd - 80), text.selectionEnd));
  const list = byId("names");
  list.replaceChildren();
  if (typed === undefined) return;
  const caret = text.selectionEnd;
  const names = (await pageNames(table, typed))?.filter((name) => name !== typed);
  if (!names || caret !== text.selectionEnd) return;
  list.replaceChildren(...nameButtons(names, (name) => insert(name, typed.length)));
}

form.addEventListener("input", () => keep(draftKey, { ...edit(false), base: base.value }));
text.addEventListener("input", offerNames);

delegate("click", "#add-link", HTMLElement, () => {
  insert(/\S/.test(text.value[text.selectionStart - 1] ?? "") ? " @" : "@");
});

delegate("click", "#add-passage", HTMLElement, () => {
  const chosen = text.value.slice(text.selectionStart, text.selectionEnd);
  const closing = "\n:::\n";
  insert(`\n:::${fence}\n${chosen}${closing}`);
  text.selectionEnd -= closing.length;
});

delegate("change", "#add-picture", HTMLInputElement, async (input) => {
  const [file] = input.files ?? [];
  if (!file) return;
  const controls = [input, find("#save", HTMLButtonElement)];
  for (const each of controls) each.disabled = true;
  const picture = await ask("POST", `/pictures?${new URLSearchParams({ name: file.name })}`, file);
  for (const each of controls) each.disabled = false;
  input.value = "";
  if (picture) insert(`\n![](img:${picture.id})\n`);
});

delegate("click", "#show-page", HTMLElement, async (button) => {
  const [preview, isShown] = [byId("page-draft"), button.ariaPressed === "true"];
  const body = new FormData();
  body.set("text", text.value);
  const address = `/t/${table}/notebook/preview`;
  const html = isShown ? "" : await request(address, { method: "POST", body }).catch(showProblem);
  if (html === undefined) return;
  preview.replaceChildren(parse(html));
  [button.ariaPressed, preview.hidden, text.hidden] = [String(!isShown), isShown, !isShown];
});

delegate("click", "[data-discard]", HTMLElement, () => keep(draftKey, null));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const buttons = all("button", HTMLButtonElement, form);
  for (const each of buttons) each.disabled = true;
  const saved = await (page
    ? ask("PATCH", `/pages/${page}`, { ...edit(false), base: base.value, scene })
    : ask("POST", "/pages", { ...edit(true), scene }));
  for (const each of buttons) each.disabled = false;
  if (!saved) return;
  keep(draftKey, null);
  const query = new URLSearchParams({ scene, ...(saved.clashed ? { clashed: "true" } : {}) });
  location.replace(`/t/${table}/notebook/${saved.id}?${query}`);
});

resumeDraft();
