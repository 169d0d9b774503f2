/** Keeping the reader's place in the log: at its end if they were there, or else where they are. */

import { byId, find } from "../common/dom.js";
import { goWithinScene } from "../shell/scene-navigation.js";

const AT_THE_END = 12;
const FAR = 250;

export const scroller = byId("scroller");
const latest = byId("latest");
let following = false;
let hasNews = false;
let lastTop = 0;

/** Whether the log has been loaded up to its last post. */
export const hasTheEnd = () => Boolean(byId("later").hidden);

function note() {
  const gap = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  // Only scrolling up lets go of the end, which may have just moved away by itself.
  if (gap < AT_THE_END) following = hasTheEnd();
  else if (scroller.scrollTop < lastTop) following = false;
  lastTop = scroller.scrollTop;
  hasNews &&= !following;
  latest.hidden = following || (hasTheEnd() && gap < FAR && !hasNews);
}

/** A post has arrived below, perhaps out of sight. */
export function noteArrival() {
  hasNews = true;
}

export function goToEnd() {
  if (!hasTheEnd()) return goWithinScene({ latest: "true" });
  scroller.scrollTop = scroller.scrollHeight;
  note();
}

/** @param {Element} element */
export function goTo(element) {
  scroller.scrollTop += element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  following = false;
  note();
}

/**
 * Make a change above the reader without moving what they are reading.
 * @param {() => void} change
 */
export function holdingStill(change) {
  const top = scroller.getBoundingClientRect().top;
  const anchor = [...byId("log").children].find((it) => it.getBoundingClientRect().bottom > top);
  const before = anchor?.getBoundingClientRect().bottom ?? 0;
  const next = anchor?.nextElementSibling;
  change();
  if (following) return goToEnd();
  if (anchor?.isConnected && anchor.nextElementSibling === next) {
    scroller.scrollTop += anchor.getBoundingClientRect().bottom - before;
  }
}

const sizes = new ResizeObserver(() => (following ? goToEnd() : note()));
sizes.observe(scroller);
sizes.observe(find(".column", HTMLElement, scroller));
scroller.addEventListener("scroll", note, { passive: true });
latest.addEventListener("click", goToEnd);
