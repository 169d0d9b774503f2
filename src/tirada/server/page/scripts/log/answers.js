/** Answers for the sender alone: help, odds, a sheet, a forecast and its progress. */

import { cancelQuery, runningQuery } from "../commands/outbox.js";
import { all, byId, create, find } from "../common/dom.js";
import { on } from "../shell/connection.js";
import { announce, inWords } from "../shell/feedback.js";
import { redraw } from "../shell/regions.js";
import { goToScene } from "../shell/scene-navigation.js";
import { setup } from "../shell/setup.js";
import { show } from "../shell/views.js";
import { goTo, goToEnd, scroller } from "./scrolling.js";

const reply = byId("reply");
const blocks = find(".blocks", HTMLElement, reply);
const working = find(".working", HTMLElement, reply);
const progress = find("progress", HTMLProgressElement, reply);

/** @param {string} html empty while it is being worked out */
function open(html) {
  blocks.replaceChildren();
  redraw(blocks, html);
  // A sheet shown here has no roll builder to add traits to.
  for (const trait of all("[data-trait]", HTMLElement, blocks)) {
    trait.replaceWith(Object.assign(create("span", ...trait.childNodes), { className: "trait" }));
  }
  // Inside the log, so that later posts come below it and are not missed.
  if (reply.hidden || reply.nextElementSibling) byId("log").append(reply);
  reply.hidden = false;
  working.hidden = html !== "";
  show("log");
  goTo(reply);
}

/** A query that is still running is left to finish. */
export function dismissReply() {
  if (working.hidden) reply.hidden = true;
}

/** It is taken out of the log, which may be about to go. */
export function closeAnswer() {
  reply.hidden = working.hidden = true;
  byId("unsent").after(reply);
}

function stopWorking() {
  if (!working.hidden) reply.hidden = working.hidden = true;
}

reply.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("#reply > .row button"))) return;
  cancelQuery();
  closeAnswer();
  scroller.focus({ preventScroll: true });
});

on("working", ({ id, done = 0, total }) => {
  if (id !== runningQuery()) return;
  if (working.hidden) open("");
  if (total) progress.value = done / total;
  else progress.removeAttribute("value");
});

on("done", ({ reply: html, go_to: scene, card }) => {
  if (scene && scene !== setup.scene) return goToScene(scene);
  if (html) {
    open(html);
    announce(inWords(blocks));
  } else if (card) {
    dismissReply();
    show("log");
    goToEnd();
  }
});

on("refused", () => runningQuery() || stopWorking());
on("lost", stopWorking);
