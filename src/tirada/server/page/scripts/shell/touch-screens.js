/** What other browsers do by themselves, and an iPhone's does not. */

import { all } from "../common/dom.js";

// Before iOS 18.3, a tap outside a menu leaves it open.
document.addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Element) || target.closest("[popover], [popovertarget]")) return;
  for (const menu of all(":popover-open", HTMLElement)) menu.hidePopover();
});

/** Its keyboard covers the page instead of shrinking it, so the table keeps to what is left. */
function fitAboveKeyboard() {
  if (!visualViewport) return;
  const { height, offsetTop, scale } = visualViewport;
  const { clientHeight, style } = document.documentElement;
  const isCovered = Math.abs(scale - 1) < 0.01 && clientHeight - height > 1;
  style.setProperty("--seen-top", isCovered ? `${offsetTop}px` : "");
  style.setProperty("--seen-height", isCovered ? `${height}px` : "");
  style.setProperty("--vh", isCovered ? `${height / 100}px` : "");
}

window.visualViewport?.addEventListener("resize", fitAboveKeyboard);
window.visualViewport?.addEventListener("scroll", fitAboveKeyboard);
