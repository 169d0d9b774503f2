/** The table's page: starts its parts, moves them from scene to scene, and follows the story. */

import * as forms from "./commands/forms.js";
import * as outbox from "./commands/outbox.js";
import { hasUploads } from "./commands/pictures.js";
import { all, byId, delegate, find } from "./common/dom.js";
import { morph } from "./common/morph.js";
import { say } from "./common/texts.js";
import { showDeadlines } from "./common/times.js";
import * as composer from "./composer/composer.js";
import { closeAnswer } from "./log/answers.js";
import { isEditing, resumeEditing } from "./log/editor.js";
import * as log from "./log/log.js";
import * as unread from "./log/unread.js";
import * as connection from "./shell/connection.js";
import { announce, showTrouble } from "./shell/feedback.js";
import "./shell/presence.js";
import { onRedrawn } from "./shell/regions.js";
import * as navigation from "./shell/scene-navigation.js";
import "./shell/touch-screens.js";
import * as views from "./shell/views.js";

// Besides the log, what table.html draws differently for each scene.
const OF_THE_SCENE =
  ".titles, #menu > :is(a, form), .rail, #tasks, #to-map, #status, .borrowed, #speakers, .voices";

const sequel = () => all("#status .sequel", HTMLAnchorElement).at(0);

// Whoever opens a scene that has already ended has come to read it.
let follows = !sequel();

// Whoever still has something to read or to finish here stays, and has the link.
unread.afterUpdate((hadReadAll) => {
  const link = sequel();
  if (link && follows && hadReadAll && !isEditing() && !hasUploads() && !navigation.isLeaving()) {
    // What is being written for a hidden scene is not taken to one with more readers.
    const leavesDraft = "wider" in link.dataset && composer.hasDraft();
    if (!leavesDraft) navigation.goToScene(navigation.sceneAt(link.href));
  }
  follows = !link;
});

/**
 * @param {Document} page
 * @param {boolean} hasMoved it is another scene's
 */
function arrive(page, hasMoved) {
  unread.mark();
  outbox.cancelQuery();
  connection.close();
  closeAnswer();
  const models = all(OF_THE_SCENE, Element, page);
  all(OF_THE_SCENE, Element).forEach((part, place) => morph(part, models[place]));
  views.startOver();
  if (hasMoved) enterScene();
  log.takeFrom(page);
  unread.startOver(page.title);
  follows = !sequel();
  showDeadlines();
  outbox.advance();
  connection.open();
}

/** Nothing that was begun for one scene's readers can be finished before another's. */
function enterScene() {
  find("#confirm", HTMLDialogElement).close();
  for (const menu of all(":popover-open", HTMLElement)) menu.hidePopover();
  showTrouble(null);
  forms.clearAll();
  const scene = find(".titles p", HTMLElement).textContent;
  const scroller = byId("scroller");
  scroller.ariaLabel = scene;
  // A phone's keyboard stays up for whoever was writing.
  if (document.activeElement?.id !== "text") scroller.focus({ preventScroll: true });
  composer.openScene();
  announce(say("browser.now_in", { scene }));
}

delegate("click", "#recap button", HTMLElement, () => byId("recap").remove());

delegate("click", "#recap a", HTMLElement, ({ dataset: { scene = "", post = "" } }, event) => {
  event.preventDefault();
  find("#recap details", HTMLDetailsElement).open = false;
  navigation.goToPost(scene, post);
});

// Most scenes have no map, so its script waits until one is opened.
onRedrawn((element) => element.querySelector("[data-key=map]") && import("./map.js"));
onRedrawn((element) => element.id === "status" && showDeadlines());

// A page that the browser brings back from its cache has a stale log and outbox.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

navigation.start({ arrive, stay: outbox.advance });
log.open();
composer.start();
resumeEditing();
connection.open();
showDeadlines();
setInterval(showDeadlines, 1_000);
