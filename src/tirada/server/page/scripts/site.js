/** What every page does: plain forms, passing a link on, and importing an archive. */

import { confirmed } from "./common/confirm.js";
import { all, byId, delegate, find } from "./common/dom.js";
import { reportTo, request } from "./common/http.js";
import "./common/pages.js";
import { forgetAll } from "./common/storage.js";
import { say } from "./common/texts.js";
import { localiseTimes } from "./common/times.js";

const DOUBLE_TAP = 1_500;

if (document.body.classList.contains("site")) localiseTimes(document, true);

const zones = document.querySelector("select[data-own-zone]");
if (zones instanceof HTMLSelectElement) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...zones.options].some((each) => each.value === own)) zones.value = own;
}

/** @type {HTMLElement | null} */
let approved = null;

delegate("submit", "form[method=post]", HTMLFormElement, async (form, event) => {
  const button = event.submitter;
  if (!button) return;
  if (button.ariaDisabled) return event.preventDefault();
  if (button.classList.contains("bad") && button !== approved) {
    event.preventDefault();
    if (await confirmed(button)) form.requestSubmit((approved = button));
    return;
  }
  button.ariaDisabled = "true";
  setTimeout(() => (button.ariaDisabled = null), DOUBLE_TAP);
});

// The answer's Clear-Site-Data counts only over HTTPS.
delegate("submit", "form[action='/logout']", HTMLFormElement, forgetAll);
if (document.getElementById("account-deleted")) forgetAll();

delegate("click", "[data-copy]", HTMLButtonElement, async (button) => {
  const input = button.parentElement?.querySelector("input, textarea");
  if (!(input instanceof HTMLInputElement || input instanceof HTMLTextAreaElement)) return;
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // On a home network there is no HTTPS, and so no clipboard interface.
    if (!document.execCommand("copy")) return;
  }
  button.textContent = say("browser.copied");
});

for (const button of all("[data-share]", HTMLElement)) button.hidden = !("share" in navigator);

delegate("click", "[data-share]", HTMLElement, ({ dataset }) => {
  // It also fails when they close the sheet without choosing.
  navigator.share({ title: dataset.title, url: dataset.share }).catch(console.warn);
});

delegate("submit", "#archive", HTMLFormElement, async (form, event) => {
  event.preventDefault();
  const button = find("button", HTMLButtonElement, form);
  const body = find("input", HTMLInputElement, form).files?.[0];
  button.disabled = true;
  const answer = await request("/api/v1/archives", { method: "POST", body }).catch(
    reportTo((message) => {
      byId("problem").textContent = message;
      byId("problem").scrollIntoView();
    }),
  );
  if (answer) location.assign(`/t/${JSON.parse(answer).id}/invitations`);
  else button.disabled = false;
});
