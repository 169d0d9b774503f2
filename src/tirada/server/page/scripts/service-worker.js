/** Shows pushed notices, and opens the table when one is tapped. It caches nothing. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("push", (event) => {
  if (!event.data) return;
  const { title, body, url, tag, stop } = event.data.json();
  const actions = [{ action: "stop", title: stop.title }];
  // Without `renotify`, one that takes another's place makes no sound.
  const options = { body, tag, renotify: true, actions, data: { url, stop: stop.url } };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  const { url, stop } = event.notification.data;
  event.notification.close();
  event.waitUntil(
    event.action === "stop"
      ? fetch(stop, { method: "POST" })
      : visit(new URL(url, worker.location.origin).href),
  );
});

/** @param {string} url */
async function visit(url) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  await (pages.find((page) => page.url === url)?.focus() ?? worker.clients.openWindow(url));
}
