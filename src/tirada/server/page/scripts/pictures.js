/** Uploading a picture, for a post or as a portrait. */

import { command } from "./buttons.js";
import { delegate } from "./dom.js";
import { showTrouble } from "./feedback.js";
import { reportTo, request } from "./http.js";
import { setup } from "./setup.js";

export const PICTURES = `/api/v1/tables/${setup.table}/pictures`;

/**
 * @param {HTMLInputElement} input
 * @returns {Promise<string | undefined>} its id, unless it was refused
 */
export async function upload(input) {
  const [file] = input.files ?? [];
  if (!file) return;
  showTrouble(null);
  input.disabled = true;
  const url = `${PICTURES}?${new URLSearchParams({ name: file.name })}`;
  const answer = await request(url, { method: "POST", body: file }).catch(reportTo(showTrouble));
  input.disabled = false;
  input.value = "";
  return answer && JSON.parse(answer).id;
}

delegate("change", "[data-portrait]", HTMLInputElement, async (input) => {
  const id = await upload(input);
  if (id) command(`/portrait "${input.dataset.portrait}": img:${id}`);
});
