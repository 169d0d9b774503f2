/** What is on screen. A wide one has the log and a panel; a phone has one thing at a time. */

import { all, byId, delegate } from "../common/dom.js";
import { keep, recall } from "../common/storage.js";
import { on, send } from "./connection.js";
import { hideToast } from "./feedback.js";
import { seat, setup } from "./setup.js";

// As in table.css.
const wide = matchMedia("(width >= 56rem)");

/** @type {string} */
let panel = recall(`${seat}panel`) ?? (setup.isGm ? "desk" : "sheet");
/** @type {string | null} */
let watched = null;
let drawn = "";
/** @type {(() => void)[]} */
const listeners = [];
/** @type {(EventTarget & {destroy(): void}) | undefined} */
let backButton;

const view = () => document.body.dataset.view;

export const isLogInView = () => view() === "log" || wide.matches;

/** @param {() => void} listener */
export function onLogShown(listener) {
  listeners.push(listener);
}

/** @param {string} name "log", "rail" or "panel" */
export function show(name) {
  document.body.dataset.view = wide.matches && name === "panel" ? "log" : name;
  const wanted = wide.matches || name === "panel" ? panel : null;
  if (wanted && wanted !== drawn) byId("panel").ariaBusy = "true";
  if (wanted !== watched) send({ type: "watch", panel: (watched = wanted) });
  for (const tab of all(".tabs button", HTMLElement)) {
    const { show: own, panel: first = "", also = "" } = tab.dataset;
    const holds = wanted && [first, ...also.split(" ")].includes(wanted.split(":")[0]);
    tab.ariaCurrent = (own ? own === view() : holds) ? "true" : null;
  }
  catchBackButton();
  if (!isLogInView()) return;
  hideToast();
  for (const listener of listeners) listener();
}

/** The panel is out of date until the next socket has drawn it. */
export function startOver() {
  drawn = "";
  show("log");
}

/** Where the browser allows it, a phone's back button goes to the log and not off the table. */
function catchBackButton() {
  if (view() === "log") {
    backButton?.destroy();
    backButton = undefined;
  } else if (!backButton && "CloseWatcher" in window) {
    backButton = new /** @type {any} */ (window).CloseWatcher();
    backButton?.addEventListener("close", () => show("log"));
  }
}

delegate("click", "[data-show]", HTMLElement, (element, event) => {
  event.preventDefault();
  const name = element.dataset.show ?? "log";
  show(name === view() ? "log" : name);
});

delegate("click", "[data-panel]", HTMLElement, (button) => {
  const asked = button.dataset.panel ?? panel;
  // Coming back to the sheets shows the one that was open, with its half-built roll.
  const resumes = asked === "sheet" && panel.startsWith("sheet:") && watched === null;
  if (!resumes) keep(`${seat}panel`, (panel = asked));
  show("panel");
});

delegate("click", "#menu > button", HTMLElement, () => byId("menu").hidePopover());

on("update", ({ regions }) => {
  if (!regions?.panel) return;
  drawn = watched ?? drawn;
  byId("panel").ariaBusy = null;
});

on("opened", () => watched && send({ type: "watch", panel: watched }));
wide.addEventListener("change", () => show("log"));
show("log");
