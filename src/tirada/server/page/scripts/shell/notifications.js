/** The browser's own notifications: from this page while it is open, and by Web Push when not. */

import { byId, find } from "../common/dom.js";
import { reportTo, request } from "../common/http.js";
import { keep, recall } from "../common/storage.js";
import { say } from "../common/texts.js";
import { showToast, showTrouble } from "./feedback.js";
import { setup } from "./setup.js";

const KEY = "notifications";

const button = byId("notifications");
const supported = "Notification" in window && "serviceWorker" in navigator;

const areOn = () => supported && Notification.permission === "granted" && Boolean(recall(KEY));

async function worker() {
  await navigator.serviceWorker.register("/service-worker.js");
  return navigator.serviceWorker.ready;
}

/**
 * @param {string} body
 * @param {string} url
 */
export async function notify(body, url) {
  if (!areOn()) return;
  const title = find("h1", HTMLElement).textContent;
  const options = { body, tag: setup.table, renotify: true, data: { url } };
  await (await worker()).showNotification(title, options);
}

/** @returns {Promise<boolean>} false where the server or the browser has no push service */
async function subscribe() {
  if (!setup.pushKey) return false;
  const options = { userVisibleOnly: true, applicationServerKey: setup.pushKey };
  const subscription = await (await worker()).pushManager?.subscribe(options).catch(console.warn);
  if (!subscription) return false;
  const body = new URLSearchParams({
    endpoint: subscription.endpoint,
    ...subscription.toJSON().keys,
  });
  await request("/account/push", { method: "POST", body });
  return true;
}

async function turnOn() {
  if (!supported) return showTrouble(say("browser.notifications_need_https"));
  if ((await Notification.requestPermission()) !== "granted") {
    return showTrouble(say("browser.notifications_denied"));
  }
  keep(KEY, true);
  button.ariaPressed = "true";
  const pushed = await subscribe();
  showToast(say(pushed ? "browser.notifications_on" : "browser.notifications_while_open"));
}

async function turnOff() {
  keep(KEY, null);
  button.ariaPressed = "false";
  await request("/account/push", { method: "DELETE" });
  await (await (await worker()).pushManager?.getSubscription())?.unsubscribe();
}

button.addEventListener("click", () =>
  (areOn() ? turnOff() : turnOn()).catch(reportTo(showTrouble)),
);
button.ariaPressed = String(areOn());

// A subscription belongs to a session, and the browser may renew it at any time.
if (areOn()) subscribe().catch(reportTo(showTrouble));
