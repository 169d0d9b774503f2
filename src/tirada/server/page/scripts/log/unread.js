/** What has been read, what has not, and what calls for the reader: in the page and in its tab. */

import { all, byId, create } from "../common/dom.js";
import { say } from "../common/texts.js";
import { on, send } from "../shell/connection.js";
import { announce, showToast } from "../shell/feedback.js";
import { notify } from "../shell/notifications.js";
import { onRedrawn } from "../shell/regions.js";
import { address, setup } from "../shell/setup.js";
import { isLogInView, onLogShown } from "../shell/views.js";
import { posts } from "./log.js";
import { idOf } from "./post-menu.js";
import { hasTheEnd, scroller } from "./scrolling.js";

const MARK_EVERY = 1_500;

let title = document.title;
/** By scene, this one aside. @type {Map<string, number>} */
let unread = new Map();
let missedHere = 0;
let lastAlert = "";
let lastSeen = "";
let marked = "";
let timer = 0;
/** @type {((hadReadAll: boolean) => void)[]} */
const listeners = [];

/** @param {(hadReadAll: boolean) => void} listener told whether it left them nothing new to read */
export function afterUpdate(listener) {
  listeners.push(listener);
}

/** The table's notices, such as that the scene has ended, are no reason to stay. */
function hasReadAll() {
  const loaded = posts();
  const unseen = loaded.slice(loaded.findIndex((post) => idOf(post) === lastSeen) + 1);
  const isNews = (/** @type {HTMLElement} */ post) =>
    !post.matches(".notice, .heading") && post.dataset.author !== setup.member;
  return hasTheEnd() && !unseen.some(isNews);
}

/**
 * @param {HTMLElement} element
 * @param {number} count
 */
function showCount(element, count) {
  const words = Object.assign(create("span", ` ${say("browser.unread")}`), { className: "unseen" });
  element.replaceChildren(...(count ? [count > 99 ? "99+" : String(count), words] : []));
}

function showCounts() {
  unread.delete(setup.scene);
  let elsewhere = 0;
  let ended = 0;
  for (const element of all("[data-unread]", HTMLElement)) {
    const count = unread.get(element.dataset.unread ?? "") ?? 0;
    showCount(element, count);
    elsewhere += count;
    if (element.closest("details")) ended += count;
  }
  for (const element of all("[data-unread-ended]", HTMLElement)) showCount(element, ended);
  showCount(byId("unread"), elsewhere);
  const total = elsewhere + missedHere;
  const call = lastAlert || document.querySelector(".holder.mine .badge")?.textContent;
  document.title = [total && `(${total})`, call && `${call} ·`, title].filter(Boolean).join(" ");
}

/** Note the last post that has come into view, and tell the server in a while. */
function look() {
  if (document.hidden || !isLogInView()) return;
  const { bottom } = scroller.getBoundingClientRect();
  // A post that is folded away has no place, and is read with the row that stands for it.
  const unseen = (/** @type {HTMLElement} */ post) => post.getBoundingClientRect().top >= bottom;
  const loaded = posts();
  const end = loaded.findIndex(unseen);
  const last = end < 0 ? loaded.at(-1) : loaded[end - 1];
  lastSeen = last ? idOf(last) : "";
  if (lastSeen !== marked) timer ||= setTimeout(mark, MARK_EVERY);
}

export function mark() {
  clearTimeout(timer);
  timer = 0;
  if (lastSeen && lastSeen !== marked) send({ type: "read", post: (marked = lastSeen) });
}

/** @param {string} pageTitle that of the page whose log has just been put in */
export function startOver(pageTitle) {
  document.title = title = pageTitle;
  unread = new Map();
  missedHere = 0;
  lastSeen = "";
}

on("update", ({ posts: changes = [], elsewhere = [], alerts = [], unread: counts }) => {
  if (counts) unread = new Map(Object.entries(counts));
  for (const scene of elsewhere) unread.set(scene, (unread.get(scene) ?? 0) + 1);
  if (document.hidden) missedHere += changes.filter((change) => change.fresh).length;
  for (const { scene, text } of setup.borrowed ? [] : alerts) {
    const link = address("", { scene });
    announce(text);
    if (scene !== setup.scene) showToast(text, link);
    if (document.hidden) lastAlert = text;
    if (!document.hasFocus()) notify(text, link);
  }
  showCounts();
  const hadReadAll = hasReadAll();
  look();
  // The page may be about to follow the story elsewhere.
  if (document.querySelector("#status .sequel")) mark();
  for (const listener of listeners) listener(hadReadAll);
});

on("opened", () => {
  marked = "";
  look();
});

document.addEventListener("visibilitychange", () => {
  if (document.hidden) return mark();
  missedHere = 0;
  lastAlert = "";
  showCounts();
  look();
});

// Earlier than `pagehide`, by when the socket is closed.
document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")) mark();
});

onRedrawn((element) => element.id === "scenes" && showCounts());
onLogShown(look);
scroller.addEventListener("scroll", look, { passive: true });
