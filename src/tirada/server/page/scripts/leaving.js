/** Leaving this page for another scene's. */

import { address } from "./setup.js";

const ON_THE_WAY = 5_000;

let destination = "";

/**
 * Whoever ends a scene is sent on by both the news and their answer, and the second would abort
 * the first. It is forgotten after a while, since the reader may have stopped the loading.
 * @param {string} scene
 */
export function leaveFor(scene) {
  if (scene === destination) return;
  destination = scene;
  setTimeout(() => (destination = ""), ON_THE_WAY);
  location.assign(address("", { scene }));
}
