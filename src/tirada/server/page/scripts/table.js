/** The table's page: starts its parts, and follows the story when the scene ends. */

import "./commands/forms.js";
import { hasUploads } from "./commands/pictures.js";
import { all } from "./common/dom.js";
import { showDeadlines } from "./common/times.js";
import * as composer from "./composer/composer.js";
import { isEditing } from "./log/editor.js";
import * as log from "./log/log.js";
import { afterUpdate } from "./log/unread.js";
import * as connection from "./shell/connection.js";
import "./shell/presence.js";
import { onRedrawn } from "./shell/regions.js";
import { leaveFor } from "./shell/scene-navigation.js";
import { address } from "./shell/setup.js";

const sequel = () => all("#status .sequel", HTMLAnchorElement).at(0);

// Whoever opens a scene that has already ended has come to read it.
let follows = !sequel();

// Whoever still has something to read or to finish here stays, and has the link.
afterUpdate((hadReadAll) => {
  const link = sequel();
  if (link && follows && hadReadAll && !isEditing() && !hasUploads()) {
    // What is being written for a hidden scene is not taken to one with more readers.
    const leavesDraft = "wider" in link.dataset && composer.hasDraft();
    if (!leavesDraft) leaveFor(new URL(link.href).searchParams.get("scene") ?? "");
  }
  follows = !link;
});

onRedrawn((element) => element.id === "status" && showDeadlines());

// A page that the browser brings back from its cache has a stale log and outbox.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

history.replaceState(null, "", address(""));
log.start();
composer.start();
connection.start();
showDeadlines();
setInterval(showDeadlines, 1_000);
