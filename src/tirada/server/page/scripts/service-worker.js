/** Shows pushed notices, and opens the table when one is tapped. It caches nothing. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("push", (event) => {
  if (!event.data) return;
  const { title, body, url, tag } = event.data.json();
  event.waitUntil(worker.registration.showNotification(title, { body, tag, data: url }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(visit(new URL(event.notification.data, worker.location.origin).href));
});

/** @param {string} url */
async function visit(url) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  await (pages.find((page) => page.url === url)?.focus() ?? worker.clients.openWindow(url));
}
