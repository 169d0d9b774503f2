/** The scene's posts: new ones, changed ones, their offers, and pages in both directions. */

import { all, byId, create, delegate, find, parse } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { morph } from "../common/morph.js";
import { say } from "../common/texts.js";
import { day, localiseTimes } from "../common/times.js";
import { on } from "../shell/connection.js";
import { announce, inWords, showToast, showTrouble } from "../shell/feedback.js";
import { redraw } from "../shell/regions.js";
import { goWithinScene } from "../shell/scene-navigation.js";
import { address, setup } from "../shell/setup.js";
import { isLogInView } from "../shell/views.js";
import { foldBookkeeping } from "./bookkeeping.js";
import { fillInlineRolls } from "./inline-rolls.js";
import { addPostButton, idOf } from "./post-menu.js";
import { fillQuotations, forgetOriginals, noteChange } from "./quotations.js";
import { goTo, goToEnd, hasTheEnd, holdingStill, noteArrival, scroller } from "./scrolling.js";

/** @typedef {import("../shell/connection.js").Shown} Shown */

const SAME_BREATH = 5 * 60_000;

const log = byId("log");
const edges = [byId("earlier"), byId("later")];
/** By post, also for those that are not loaded yet. @type {Map<string, string>} */
const offers = new Map();
/** Changes that came while a page was on its way, which may be older. @type {Shown[] | null} */
let sinceAsked = null;

export const posts = () => all(".post", HTMLElement, log);

/** @param {string} id */
const postWith = (id) => document.getElementById(`post-${id}`);

/** @param {HTMLElement} post */
function equip(post) {
  localiseTimes(post, false);
  addPostButton(post);
  const html = offers.get(idOf(post));
  const offer = post.querySelector(".offer");
  if (!html && offer?.contains(document.activeElement)) scroller.focus({ preventScroll: true });
  if (!html) return offer?.remove();
  const holder = offer instanceof HTMLElement ? offer : post.appendChild(create("div"));
  holder.className = "offer blocks";
  holder.dataset.added = "";
  redraw(holder, html);
}

/** Name each day once, and drop the header of a post that carries on from the one above. */
function link() {
  let before = { at: NaN, date: "", voice: "" };
  for (const post of posts()) {
    const at = Number(post.dataset.at);
    const now = { at, date: new Date(at).toDateString(), voice: voiceOf(post) };
    const sameDay = now.date === before.date;
    if (sameDay) delete post.dataset.day;
    else post.dataset.day = day.format(at);
    const sameVoice = now.voice !== "" && now.voice === before.voice;
    const adjoins = post.previousElementSibling?.id !== "first-unread";
    const soon = sameDay && Math.abs(at - before.at) < SAME_BREATH;
    post.toggleAttribute("data-continued", sameVoice && adjoins && soon);
    before = now;
  }
  foldBookkeeping(posts());
  fillQuotations(document);
  fillInlineRolls();
}

/** Empty for a post whose header has more to say than who speaks. @param {HTMLElement} post */
function voiceOf(post) {
  const speaker = post.querySelector(".speaker")?.textContent;
  if (!speaker || post.matches(".off_topic, :has(.mark, .quotation)")) return "";
  return [post.dataset.author, speaker, post.matches(".narration")].join();
}

/**
 * @param {Shown} change
 * @returns {HTMLElement} the post, whether or not it is in the log
 */
function apply({ id, html, fresh }) {
  const model = find(".post", HTMLElement, parse(html));
  const post = postWith(id) ?? model;
  if (post !== model) morph(post, model);
  if (fresh && hasTheEnd()) log.append(post);
  else if (fresh) post.remove();
  noteChange(id, post);
  equip(post);
  return post;
}

/** @param {Shown} change */
function receive(change) {
  sinceAsked?.push(change);
  const post = apply(change);
  // A screen reader could still go back to its words there.
  if (post.matches(".removed")) byId("announcer").replaceChildren();
  if (!change.fresh && !post.isConnected) return;
  const words = inWords(post);
  if (change.fresh) {
    post.dataset.arriving = "";
    noteArrival();
  }
  announce(change.fresh ? words : say("browser.changed", { post: words }));
  if (!isLogInView() && !post.matches(".bookkeeping")) showToast(gist(post) || opening(words));
}

/**
 * Of a text that would cover a phone's screen, its first words.
 * @param {string} words
 */
const opening = (words) => words.replace(/^(.{120}\S{0,30}).{20,}/u, "$1…");

/**
 * A card in a line: how it begins and how it ends.
 * @param {HTMLElement} post
 */
function gist(post) {
  const lines = all(".content > .text, .throw:not(.minor) > :is(.what, .verdict)", Element, post);
  const ends = lines.filter((_, index) => index === 0 || index === lines.length - 1);
  const spaced = (/** @type {Element} */ line) =>
    [...line.childNodes].map((node) => node.textContent).join(" ");
  return ends.map((line) => (line.matches(".verdict") ? spaced(line) : inWords(line))).join(" · ");
}

/** @param {HTMLElement} button "earlier" or "later" */
async function turnPage(button) {
  if (sinceAsked || button.hidden) return;
  const back = button.id === "earlier";
  const edge = posts().at(back ? 0 : -1);
  if (!edge) return goToEnd();
  const missed = (sinceAsked = /** @type {Shown[]} */ ([]));
  const asked = address("/posts", { [back ? "before" : "after"]: idOf(edge) });
  const html = await request(asked).catch(reportTo(showTrouble));
  if (sinceAsked !== missed) return; // another log has taken this one's place
  sinceAsked = null;
  if (!html) return;
  const page = find("div", HTMLElement, parse(html));
  const added = all(".post", HTMLElement, page).filter((post) => !postWith(idOf(post)));
  holdingStill(() => {
    log[back ? "prepend" : "append"](...added);
    button.hidden = !("more" in page.dataset);
    added.forEach(equip);
    missed.forEach(apply);
    link();
  });
  watchEdge(button);
}

/** Afresh, since it may have stayed in sight. @param {HTMLElement} button */
function watchEdge(button) {
  nearEdge.unobserve(button);
  nearEdge.observe(button);
}

const nearEdge = new IntersectionObserver(
  (entries) => {
    for (const { isIntersecting, target } of entries) {
      if (isIntersecting && target instanceof HTMLElement) turnPage(target);
    }
  },
  { root: scroller, rootMargin: "150px 0px" },
);

on("lost", () => offers.clear());
on("opened", () => holdingStill(() => posts().forEach(equip)));

on("update", ({ posts: changes = [], offers: offered = {} }) => {
  if (!changes.length && !Object.keys(offered).length) return;
  holdingStill(() => {
    for (const [id, html] of Object.entries(offered)) {
      if (html) offers.set(id, html);
      else offers.delete(id);
    }
    changes.forEach(receive);
    for (const post of Object.keys(offered).map(postWith)) if (post) equip(post);
    link();
  });
  if (changes.length) document.querySelector(".welcome")?.remove();
});

/** @param {HTMLElement} post */
function pointOut(post) {
  log.querySelector(".sought")?.classList.remove("sought");
  post.classList.add("sought");
  goTo(post);
  // In a long post, the word that was searched for may be a screen further down.
  const word = post.querySelector(".content mark");
  const { bottom } = scroller.getBoundingClientRect();
  if (word && word.getBoundingClientRect().bottom > bottom) goTo(word);
}

delegate("click", "a.quotation", HTMLElement, ({ dataset: { quotes = "" } }, event) => {
  event.preventDefault();
  const original = postWith(quotes);
  if (original) pointOut(original);
  else goWithinScene({ post: quotes });
});

for (const button of edges) button.addEventListener("click", () => turnPage(button));

/** @param {Document} page its log takes the place of this one */
export function takeFrom(page) {
  sinceAsked = null;
  forgetOriginals();
  document.querySelector(".welcome")?.remove();
  log.before(...all(".welcome", Element, page));
  log.replaceChildren(...find("#log", Element, page).children);
  for (const button of edges) button.hidden = find(`#${button.id}`, HTMLElement, page).hidden;
  open();
}

export function open() {
  posts().forEach(equip);
  link();
  const sought = postWith(setup.sought);
  const firstUnread = document.getElementById("first-unread");
  if (sought) pointOut(sought);
  else if (firstUnread) goTo(firstUnread);
  else goToEnd();
  edges.forEach(watchEdge);
}
