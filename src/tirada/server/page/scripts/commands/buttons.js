/** Buttons and dots, each of which sends a line that one could type. */

import { confirmed } from "../common/confirm.js";
import { delegate } from "../common/dom.js";
import { say } from "../common/texts.js";
import { isOpen } from "../shell/connection.js";
import { showRefusal, showTrouble } from "../shell/feedback.js";
import { submit } from "./outbox.js";

const DOUBLE_TAP = 400;

/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

/**
 * A tap answers what is on screen, so unlike typing it does not wait for the connection.
 * @param {string} line
 * @param {object} [options]
 * @param {() => void} [options.afterwards] once it is done, or what its refusal suggested is
 * @param {string} [options.scene] where it was begun
 * @returns {Promise<boolean>} whether it was done
 */
export async function command(line, { afterwards, scene } = {}) {
  showTrouble(null);
  const unreachable = { message: say("browser.unreachable") };
  const refusal = isOpen() ? await submit(line, { scene }) : unreachable;
  if (refusal) showRefusal(refusal, (suggested) => command(suggested, { afterwards }));
  else afterwards?.();
  return !refusal;
}

/**
 * The button is deaf until the answer has come, and for as long as a double tap takes.
 * @param {HTMLElement} button
 * @param {string} line
 * @param {() => void} [afterwards]
 */
export async function press(button, line, afterwards) {
  if (button.ariaDisabled || !(await confirmed(button))) return;
  button.ariaDisabled = "true";
  const settled = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP));
  await command(line, { afterwards });
  settled.then(() => (button.ariaDisabled = null));
}

// A second click may land on another button, which has taken the place of the first.
delegate("click", "[data-command]", HTMLElement, (button, event) => {
  if (event.detail < 2) press(button, button.dataset.command ?? "");
});

/**
 * @param {HTMLElement} dots
 * @param {number} value
 */
function showRating(dots, value) {
  dots.ariaValueNow = String(value);
  [...dots.children].forEach((dot, place) => dot.classList.toggle("on", place < value));
}

/**
 * @param {HTMLElement} dots
 * @param {number} wanted
 */
async function rate(dots, wanted) {
  const before = Number(dots.ariaValueNow);
  const value = Math.min(Math.max(wanted, Number(dots.ariaValueMin)), Number(dots.ariaValueMax));
  if (value === before) return;
  showRating(dots, value);
  const line = (dots.dataset.edit ?? "").replace("{}", String(value));
  if (!(await command(line))) showRating(dots, before);
}

// Tapping the last filled dot empties it.
delegate("click", "[data-edit] > i", HTMLElement, (dot, event) => {
  const dots = dot.parentElement ?? dot;
  const tapped = [...dots.children].indexOf(dot) + 1;
  if (tapped !== Number(dots.ariaValueNow)) rate(dots, tapped);
  else if (event.detail < 2) rate(dots, tapped - 1);
});

delegate("keydown", "[data-edit]", HTMLElement, (dots, event) => {
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  rate(dots, Number(dots.ariaValueNow) + STEPS[event.key]);
});
