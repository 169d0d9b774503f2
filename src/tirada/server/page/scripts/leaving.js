/** Leaving this page for another scene's. */

import { address } from "./setup.js";

const ON_THE_WAY = 5_000;

let destination = "";
/** @type {(() => void)[]} */
const listeners = [];

export const isLeaving = () => Boolean(destination);

/** @param {() => void} listener told when the page is still here after setting off */
export function onStayed(listener) {
  listeners.push(listener);
}

function stay() {
  destination = "";
  for (const listener of listeners) listener();
}

/**
 * Whoever ends a scene is sent on by both the news and their answer, and the second would abort
 * the first. It is forgotten after a while, since the reader may have stopped the loading.
 * @param {string} scene
 */
export function leaveFor(scene) {
  if (scene === destination) return;
  destination = scene;
  setTimeout(stay, ON_THE_WAY);
  location.assign(address("", { scene }));
}
