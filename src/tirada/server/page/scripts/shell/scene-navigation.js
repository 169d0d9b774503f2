/** Leaving this page for another scene's. */

import { address } from "./setup.js";

const ON_THE_WAY = 5_000;

let destination = "";
let setOff = 0;

const isOnTheWay = () => Date.now() - setOff < ON_THE_WAY;

/** The next page may take long, and the reader may have stopped it. There is no telling which. */
export const isLeaving = () => Boolean(destination);

/** For when the reader goes on using this page, which after a while means that they are staying. */
export function carryOn() {
  if (!isOnTheWay()) destination = "";
}

/**
 * Whoever ends a scene is sent on by both the news and their answer, and the second would abort
 * the first.
 * @param {string} scene
 */
export function leaveFor(scene) {
  if (scene === destination && isOnTheWay()) return;
  destination = scene;
  setOff = Date.now();
  location.assign(address("", { scene }));
}
