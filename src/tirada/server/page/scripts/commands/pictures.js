/** Uploading a picture, for a post, a portrait or a map. */

import { delegate } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { showTrouble } from "../shell/feedback.js";
import { setup } from "../shell/setup.js";
import { command } from "./buttons.js";

export const PICTURES = `/api/v1/tables/${setup.table}/pictures`;

/** @type {Set<Promise<string>>} */
const uploads = new Set();

/** Leaving the page would lose them. */
export const hasUploads = () => uploads.size > 0;

/**
 * @param {File} file
 * @returns {Promise<string>} its id
 */
export async function upload(file) {
  const url = `${PICTURES}?${new URLSearchParams({ name: file.name })}`;
  const answer = request(url, { method: "POST", body: file });
  uploads.add(answer);
  return JSON.parse(await answer.finally(() => uploads.delete(answer))).id;
}

window.addEventListener("beforeunload", (event) => hasUploads() && event.preventDefault());

/**
 * @param {HTMLInputElement} input
 * @param {(picture: string) => string} line that puts it in its place
 */
async function place(input, line) {
  const [file] = input.files ?? [];
  if (!file) return;
  showTrouble(null);
  const { scene } = setup;
  input.disabled = true;
  const id = await upload(file).catch(reportTo(showTrouble));
  input.disabled = false;
  input.value = "";
  if (id) command(line(`img:${id}`), { scene });
}

delegate("change", "[data-portrait]", HTMLInputElement, (input) => {
  const { portrait } = input.dataset;
  place(input, (picture) => `/portrait "${portrait}": ${picture}`);
});

// Not in the map's own script, which may still be on its way.
delegate("change", "#map-picture", HTMLInputElement, (input) => {
  const hidden = document.querySelector("#map-hidden:checked") ? " hidden" : "";
  place(input, (picture) => `/map ${picture}${hidden}`);
});
