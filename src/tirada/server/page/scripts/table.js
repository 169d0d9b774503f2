/** The table's page: starts its parts, and follows the story when the scene ends. */

import "./attention.js";
import "./company.js";
import * as composer from "./composer.js";
import * as connection from "./connection.js";
import { all } from "./dom.js";
import "./forms.js";
import { leaveFor } from "./leaving.js";
import * as log from "./log.js";
import { onRedrawn } from "./regions.js";
import { address } from "./setup.js";
import { showDeadlines } from "./times.js";

const sequel = () => all("#status .sequel", HTMLAnchorElement).at(0);

// Whoever opens a scene that has already ended has come to read it.
let follows = !sequel();

onRedrawn((element) => {
  if (element.id !== "status") return;
  showDeadlines();
  const link = sequel();
  // What was being written for a hidden scene must not turn up, ready to send, in front of others.
  if (link && follows && !("wider" in link.dataset && composer.hasDraft())) {
    const scene = new URL(link.href).searchParams.get("scene") ?? "";
    composer.carryDraftTo(scene);
    leaveFor(scene);
  }
  follows = !link;
});

// A page that the browser brings back from its cache has a stale log and outbox.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

history.replaceState(null, "", address(""));
log.start();
composer.start();
connection.start();
showDeadlines();
setInterval(showDeadlines, 1_000);
