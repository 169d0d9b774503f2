/** Importing a log: the file goes up once to be looked at, and again when the GM agrees. */

import { all, byId, find, parse } from "./common/dom.js";
import { Refusal, reportTo } from "./common/http.js";
import { say } from "./common/texts.js";

/** @type {Record<string, string>} */
const STAGES = {
  sending: say("browser.log.sending"),
  reading: say("browser.log.reading"),
  storing: say("browser.log.storing"),
};

const chooser = find("#log-file", HTMLInputElement);
const form = find("#log-preview", HTMLFormElement);
const progress = byId("log-progress");
const chats = () => all("[data-chat]", HTMLSelectElement, form);

/** @param {{stage: string, done: number, total: number}} news */
function showProgress({ stage, done, total }) {
  const label = find("span", HTMLElement, progress);
  const words = STAGES[stage] ?? "";
  if (label.textContent !== words) label.textContent = words;
  find("progress", HTMLProgressElement, progress).value = done / (total || 1);
}

/**
 * Only `XMLHttpRequest` tells how much has gone up. The answer is lines of JSON.
 * @param {string} address
 * @param {File} file
 * @returns {Promise<{html?: string, added?: number}>}
 */
function exchange(address, file) {
  const request = new XMLHttpRequest();
  const latest = () => {
    const isOurs = request.getResponseHeader("Content-Type")?.includes("ndjson");
    return JSON.parse((isOurs && request.responseText.split("\n").at(-2)) || "{}");
  };
  request.upload.addEventListener("progress", ({ loaded, total }) =>
    showProgress({ stage: "sending", done: loaded, total }),
  );
  request.addEventListener("progress", () => latest().stage && showProgress(latest()));
  request.open("POST", address);
  request.send(file);
  return new Promise((resolve, reject) => {
    request.addEventListener("loadend", () => {
      const outcome = latest();
      if ("html" in outcome || "added" in outcome) return resolve(outcome);
      const reason = outcome.problem ?? parse(request.responseText).querySelector("#problem")?.textContent;
      reject(new Refusal(reason || say(request.status === 413 ? "browser.too_large" : "browser.log.lost")));
    });
  });
}

/** @param {string} address */
async function send(address) {
  const file = chooser.files?.[0];
  if (!file) return;
  byId("problem").textContent = "";
  form.hidden = chooser.disabled = true;
  progress.hidden = false;
  showProgress({ stage: "sending", done: 0, total: 1 });
  try {
    if (file.size > Number(chooser.dataset.most)) throw new Refusal(chooser.dataset.tooLarge);
    return await exchange(address, file);
  } finally {
    progress.hidden = true;
    chooser.disabled = false;
  }
}

const report = reportTo((message) => {
  byId("problem").textContent = message;
  byId("problem").scrollIntoView();
});

function showSpeakersOfChosenChats() {
  const chosen = chats().flatMap((each) => (each.value ? [each.dataset.chat] : []));
  for (const field of all("[data-chats]", HTMLElement, form)) {
    field.hidden = !field.dataset.chats?.split(" ").some((chat) => chosen.includes(chat));
    find("select", HTMLSelectElement, field).disabled = field.hidden;
  }
}

chooser.addEventListener("change", async () => {
  form.hidden = true;
  const query = new URLSearchParams({ name: chooser.files?.[0]?.name ?? "" });
  const outcome = await send(`${location.pathname}/preview?${query}`).catch(report);
  if (!outcome?.html) return void (chooser.value = "");
  form.replaceChildren(parse(outcome.html));
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  for (const zone of all("[name=zone] option", HTMLOptionElement, form)) {
    if (zone.value === own) zone.selected = true;
  }
  showSpeakersOfChosenChats();
  form.hidden = false;
  byId("about").hidden = true;
});

form.addEventListener("change", showSpeakersOfChosenChats);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (value) query.append(name, String(value));
  for (const chat of chats()) if (chat.value) query.append(chat.value, chat.dataset.chat ?? "");
  const outcome = await send(`${location.pathname}?${query}`).catch(report);
  if (!outcome) return void (form.hidden = false);
  const next = new URL(location.href);
  next.searchParams.set("added", String(outcome.added));
  location.assign(next);
});
