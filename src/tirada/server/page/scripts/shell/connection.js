/** The socket, which reconnects by itself and catches up. frames.py describes what it carries. */

import { byId } from "../common/dom.js";
import { say } from "../common/texts.js";
import { address, setup } from "./setup.js";

/**
 * @typedef {{id: string, html: string, fresh: boolean}} Shown
 * @typedef {object} Update
 * @property {string} [cursor]
 * @property {Shown[]} [posts]
 * @property {string[]} [elsewhere]
 * @property {Record<string, string>} [regions]
 * @property {Record<string, string>} [offers]
 * @property {{scene: string, text: string}[]} [alerts]
 * @property {Record<string, number>} [unread]
 *
 * @typedef {object} Frames
 * @property {Update} update
 * @property {{id: string, reply?: string, go_to?: string, card?: boolean}} done
 * @property {{id?: string, message: string, retry?: boolean, suggestions?: [string, string][]}} refused
 * @property {{id: string, done?: number, total?: number}} working
 * @property {{id: string, html: string}} previewed
 * @property {{members: string[]}} presence
 * @property {{member: string}} typing
 * @property {{}} pong
 * @property {{}} opened not a frame: the socket is ready, and has caught up
 * @property {{}} lost not a frame: the socket is gone
 */

const MUST_RELOAD = [4000, 4001];
const TOO_MANY_TABS = 4003;
const LONGEST_PAUSE = 4_000;
const PATIENCE = 10_000;
const QUIET_OUTAGE = 1_000;
const PING_EVERY = 30_000;

/** @type {Map<string, ((frame: any) => void)[]>} */
const listeners = new Map();
/** @type {WebSocket | null} */
let socket = null;
let cursor = "";
let ready = false;
let settled = false;
let failures = 0;
let watchdog = 0;
let nextTry = 0;
let warning = 0;
let outage = "browser.offline";

/**
 * @template {keyof Frames} K
 * @param {K} type
 * @param {(frame: Frames[K]) => void} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

export const isOpen = () => ready;

/**
 * Does nothing while offline. What must arrive goes through the outbox.
 * @param {{type: string} & Record<string, unknown>} frame
 */
export function send(frame) {
  if (!ready || socket?.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify(frame));
  if (["send", "ping"].includes(frame.type)) expectAnswer();
}

/** A phone that has slept may hold a socket that looks open and is dead. */
function expectAnswer() {
  watchdog ||= setTimeout(lose, PATIENCE);
}

/**
 * @param {string} type
 * @param {object} frame
 */
function tell(type, frame) {
  for (const listener of listeners.get(type) ?? []) listener(frame);
}

function connect() {
  clearTimeout(nextTry);
  const path = address("/socket", { cursor, by: setup.visitor });
  socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = ({ code }) => {
    outage = code === TOO_MANY_TABS ? "browser.too_many_tabs" : "browser.offline";
    if (MUST_RELOAD.includes(code)) reload();
    else lose();
  };
  expectAnswer();
}

/** @param {{type: string, cursor?: string}} frame */
function receive(frame) {
  clearTimeout(watchdog);
  watchdog = 0;
  cursor = frame.cursor ?? cursor;
  tell(frame.type, frame);
  if (ready) return;
  ready = settled = true;
  failures = 0;
  clearTimeout(warning);
  byId("offline").textContent = "";
  document.body.dataset.connected = "";
  tell("opened", {});
}

/** Not at once if the reader is on their way elsewhere, or if reloading has just not helped. */
function reload() {
  ready = false;
  clearTimeout(watchdog);
  setTimeout(() => location.reload(), settled ? 0 : LONGEST_PAUSE);
}

export function close() {
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  socket = null;
  ready = false;
  clearTimeout(watchdog);
  watchdog = 0;
  delete document.body.dataset.connected;
  tell("lost", {});
}

function lose() {
  close();
  if (!failures) {
    warning = setTimeout(() => (byId("offline").textContent = say(outage)), QUIET_OUTAGE);
  }
  // At random, so that a restarted server does not get everyone at the same instant.
  const pause = Math.min(250 * 2 ** failures++, LONGEST_PAUSE) * (0.5 + Math.random() / 2);
  nextTry = setTimeout(connect, pause);
}

function check() {
  if (document.hidden) return;
  if (socket) send({ type: "ping" });
  else connect();
}

/** In the page's scene, from where the server drew it. */
export function open() {
  cursor = setup.cursor;
  connect();
}

setInterval(check, PING_EVERY);
addEventListener("online", check);
addEventListener("beforeunload", () => (settled = false));
// An iPhone never fires that, and it is a form, such as leaving the table, that ends the socket.
addEventListener("submit", ({ target, defaultPrevented }) => {
  if (!defaultPrevented && target instanceof Element && target.matches("[method=post]")) {
    settled = false;
  }
});
document.addEventListener("visibilitychange", check);
