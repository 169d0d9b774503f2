/** Times, in the reader's own zone. */

import { all } from "./dom.js";
import { language, say } from "./texts.js";

const clock = new Intl.DateTimeFormat(language, { timeStyle: "short" });
const whole = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const relative = new Intl.RelativeTimeFormat(language);

export const day = new Intl.DateTimeFormat(language, { dateStyle: "full" });

/**
 * @param {ParentNode} root
 * @param {boolean} dated false where the day is written above
 */
export function localiseTimes(root, dated) {
  for (const time of all("time", HTMLTimeElement, root)) {
    const moment = new Date(time.dateTime);
    time.textContent = (dated ? whole : clock).format(moment);
    time.title = whole.format(moment);
  }
}

export function showDeadlines() {
  for (const element of all("[data-ends]", HTMLElement)) {
    const ends = Number(element.dataset.ends);
    element.textContent = say("browser.deadline", { when: howSoon(ends - Date.now()) });
    element.title = whole.format(ends);
  }
}

/** @param {number} milliseconds */
function howSoon(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 120) return relative.format(seconds, "second");
  if (seconds < 7_200) return relative.format(Math.floor(seconds / 60), "minute");
  if (seconds < 172_800) return relative.format(Math.floor(seconds / 3_600), "hour");
  return relative.format(Math.floor(seconds / 86_400), "day");
}
