/**
 * Going to another scene, or to a far part of this one, without loading the page again. The
 * server draws the page for that address, and this one takes what it needs from it.
 */

import { delegate } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { showTrouble } from "./feedback.js";
import { address, setup, setupIn } from "./setup.js";

const PATIENCE = 20_000;
const SCENE_LINKS = "#scenes a, .sequel, #toast:not([data-show])";

/** @type {{scene: string, controller: AbortController} | null} */
let pending = null;
let hasFailedToLeave = false;
/** @type {{arrive: (page: Document, hasMoved: boolean) => void, stay: () => void}} */
let handlers;

export const isLeaving = () => pending !== null && pending.scene !== setup.scene;

/**
 * Whether a message that is sent now may be meant for another scene's readers. After a move that
 * failed, that goes for the first one: its writer may not have noticed.
 */
export function mayStray() {
  const may = isLeaving() || hasFailedToLeave;
  hasFailedToLeave = false;
  return may;
}

/**
 * Whoever ends a scene is sent on by both the news and their answer, and goes once.
 * @param {string} scene
 */
export function goToScene(scene) {
  if (scene !== pending?.scene) visit(scene);
}

/**
 * @param {string} scene
 * @param {string} post empty for the first that is unread
 */
export const goToPost = (scene, post) => visit(scene, post ? { place: { post } } : {});

/** @param {{post: string} | {latest: "true"}} place one that the log has not loaded */
export function goWithinScene(place) {
  if (!isLeaving()) visit(setup.scene, { place });
}

/**
 * @param {string} scene
 * @param {{place?: Record<string, string>, isInHistory?: boolean}} [options]
 */
async function visit(scene, { place, isInHistory } = {}) {
  pending?.controller.abort();
  const mine = (pending = { scene, controller: new AbortController() });
  const url = address("", { scene, ...place });
  const signal = AbortSignal.any([mine.controller.signal, AbortSignal.timeout(PATIENCE)]);
  // A scene that is gone redirects to one that is not.
  const html = await request(url, { signal, redirect: "follow" }).catch(
    reportTo((reason) => pending === mine && showTrouble(reason)),
  );
  if (pending !== mine) return;
  pending = null;
  const page = new DOMParser().parseFromString(html ?? "", "text/html");
  const next = setupIn(page);
  const fits = next?.shell === setup.shell;
  const hasMoved = fits && next.scene !== setup.scene;
  if (scene !== setup.scene) hasFailedToLeave = !fits;
  if (fits) Object.assign(setup, next);
  history[hasMoved && !isInHistory ? "pushState" : "replaceState"](null, "", address(""));
  if (fits) return handlers.arrive(page, hasMoved);
  handlers.stay();
  if (html) location.assign(url);
}

/** @param {string} url */
export const sceneAt = (url) => new URL(url).searchParams.get("scene") ?? setup.scene;

/** @param {typeof handlers} given `setup` is already the new page's when `arrive` is called */
export function start(given) {
  handlers = given;
  history.replaceState(null, "", address(""));
}

delegate("click", SCENE_LINKS, HTMLAnchorElement, (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  goToScene(sceneAt(link.href));
});

window.addEventListener("popstate", () => {
  const scene = sceneAt(location.href);
  if (scene !== (pending ?? setup).scene) visit(scene, { isInHistory: true });
});
