/** Choosing the page that a post is clipped to. */

import { command } from "../commands/buttons.js";
import { find } from "../common/dom.js";
import { nameButtons, pageNames } from "../common/pages.js";
import { setup } from "../shell/setup.js";

const dialog = find("#clipper", HTMLDialogElement);
const form = find("form", HTMLFormElement, dialog);
const title = find("input", HTMLInputElement, dialog);
let post = "";

/** @param {string} id */
export function clip(id) {
  post = id;
  title.value = "";
  dialog.showModal();
  offerNames();
}

async function offerNames() {
  const names = await pageNames(setup.table, title.value);
  if (!names) return;
  const buttons = nameButtons(names, (name) => {
    title.value = name;
    form.requestSubmit();
  });
  find(".names", HTMLElement, dialog).replaceChildren(...buttons);
}

title.addEventListener("input", offerNames);
form.addEventListener("reset", () => dialog.close());
form.addEventListener("submit", () => command(`/clip #${post} "${title.value.replaceAll('"', '""')}"`));
