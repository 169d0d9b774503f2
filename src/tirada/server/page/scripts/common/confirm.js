/** Asking before something is taken away. */

import { byId, find } from "./dom.js";
import { say } from "./texts.js";

/**
 * @param {HTMLElement} button only one with a bad tone is asked about
 * @returns {Promise<boolean>}
 */
export async function confirmed(button) {
  if (!button.classList.contains("bad")) return true;
  const subject = button.closest("[role=group]")?.ariaLabel;
  const action = [button.textContent.trim(), subject && `(${subject})`].join(" ").trim();
  const question = say("browser.are_you_sure", { action });
  return asked([question, button.dataset.warning].join(" ").trim());
}

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
export async function asked(question) {
  const dialog = find("#confirm", HTMLDialogElement);
  byId("question").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  return dialog.returnValue === "yes";
}
