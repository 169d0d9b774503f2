/** The table's page: starts its parts, and follows the story when the scene ends. */

import { afterUpdate } from "./attention.js";
import "./company.js";
import * as composer from "./composer.js";
import * as connection from "./connection.js";
import { all } from "./dom.js";
import { isEditing } from "./editor.js";
import "./forms.js";
import { leaveFor } from "./leaving.js";
import * as log from "./log.js";
import { hasUploads } from "./pictures.js";
import { onRedrawn } from "./regions.js";
import { address } from "./setup.js";
import { showDeadlines } from "./times.js";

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
