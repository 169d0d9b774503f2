/**
 * A scene's draft follows its writer to their other devices, through the server. When two devices
 * have both changed it, the other's goes to the unsent messages, so that neither is lost.
 */

import { keepDraft, keptDraft, messageOf } from "../commands/draft.js";
import { reportTo, request } from "../common/http.js";
import { keep, recall } from "../common/storage.js";
import { on } from "../shell/connection.js";
import { address, seat, setup } from "../shell/setup.js";
import { setAside } from "./unsent.js";

/** @typedef {import("../commands/draft.js").Draft} Draft */

const PAUSE = 2_000;
// A browser refuses a longer request that may outlive its page.
const MOST_ON_LEAVING = 60_000;

/** @type {(draft: Draft | null) => void} */
let show;
/** By scene. @type {Map<string, number>} */
const timers = new Map();
let busy = Promise.resolve();

/** Where this device keeps the last version that it had in common with the server. */
const keyOf = (/** @type {string} */ scene) => `${seat}shared:${scene}`;

/** @param {string} scene */
function here(scene) {
  const draft = keptDraft(scene);
  return draft && messageOf(draft) ? JSON.stringify(draft) : "";
}

/** @type {(one: string, other: string) => boolean} */
const sayTheSame = (one, other) =>
  (one && messageOf(JSON.parse(one))) === (other && messageOf(JSON.parse(other)));

/** @param {string} scene */
async function exchange(scene) {
  const [base, mine] = [recall(keyOf(scene)) ?? "", here(scene)];
  const body = new URLSearchParams({ base, data: sayTheSame(mine, base) ? base : mine });
  const options = { method: "POST", body, keepalive: String(body).length < MOST_ON_LEAVING };
  const kept = await request(address("/draft", { scene }), options).catch(reportTo(() => {}));
  if (kept === undefined) return;
  keep(keyOf(scene), kept || null);
  const now = here(scene);
  if (sayTheSame(kept, now)) return;
  if (sayTheSame(kept, mine)) return now ? undefined : bringUpToDate(scene); // sent meanwhile
  if (kept === base) return;
  const theirs = kept ? JSON.parse(kept) : null;
  if (now && !sayTheSame(now, base)) {
    // It may be this device's own, sent as its page closed.
    if (theirs && !messageOf(JSON.parse(now)).startsWith(messageOf(theirs))) setAside(scene, theirs);
    bringUpToDate(scene);
  } else if (scene === setup.scene) show(theirs);
  else keepDraft(scene, theirs);
}

/** @param {string} scene */
export function bringUpToDate(scene) {
  clearTimeout(timers.get(scene));
  timers.delete(scene);
  if (!setup.borrowed) busy = busy.then(() => exchange(scene));
}

/** One that has been sent is withdrawn at once, before another device can take it up. */
export function noteChange() {
  const { scene } = setup;
  clearTimeout(timers.get(scene));
  if (sayTheSame(here(scene), recall(keyOf(scene)) ?? "") && !timers.has(scene)) return;
  timers.set(scene, setTimeout(bringUpToDate, here(scene) ? PAUSE : 0, scene));
}

/** @param {typeof show} load puts another device's draft in the composer, or empties it */
export function start(load) {
  show = load;
  document.addEventListener("visibilitychange", () => {
    for (const scene of new Set([setup.scene, ...timers.keys()])) bringUpToDate(scene);
  });
  window.addEventListener("focus", () => bringUpToDate(setup.scene));
  on("opened", () => bringUpToDate(setup.scene));
}
