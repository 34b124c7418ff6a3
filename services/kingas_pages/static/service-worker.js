// Keeps one release's files, so that the pages open without a network, and shows pushed notices.
// The server puts RELEASE before this: its name, and its files.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SHELL = `kingas-shell-${RELEASE.name}`;

/** All or nothing. A server that is upgraded meanwhile gives another front page, or 404 for a file. */
async function keepShell() {
  const page = await fetch("/", { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.name)) throw new Error("The release has changed.");
  const cache = await caches.open(SHELL);
  await cache.addAll(RELEASE.files);
  await cache.put(page.url, page);
  await worker.skipWaiting();
}

/** The release before stays, since a page that is open may have yet to load some of its modules. */
async function dropOlderShells() {
  const older = (await caches.keys()).filter((name) => name.startsWith("kingas-shell-") && name !== SHELL);
  for (const name of older.slice(0, -1)) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Api.Notice} notice */
async function show(notice) {
  // A worker cannot read the visitor's choice of language, so the page leaves it the words.
  const words = await (await caches.match("/push-words", { cacheName: "kingas-words" }))?.json();
  const about = notice.payment ?? notice.reference ?? notice.sheet ?? notice.partija ?? notice.club;
  const options = {
    body: words?.[notice.type] ?? words?.other,
    icon: "/static/icons/192.png",
    tag: `${notice.type} ${about}`,
    renotify: true,
    data: notice,
  };
  await worker.registration.showNotification("Kingas", options);
}

/** @param {Api.Notice} notice */
async function lead({ type, id, partija }) {
  const path = type === "your_turn" ? `/table/${partija}` : `/inbox?open=${id}`;
  const windows = await worker.clients.matchAll({ type: "window" });
  const open = windows.find(({ url }) => new URL(url).pathname === "/");
  if (!open) return worker.clients.openWindow(`/#${path}`);
  open.postMessage({ go: path });
  return open.focus();
}

worker.addEventListener("install", (event) => event.waitUntil(keepShell()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderShells()));
worker.addEventListener("push", (event) => event.waitUntil(show(event.data?.json())));

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(lead(event.notification.data));
});

// The API's answers are never kept.
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== location.origin || event.request.method !== "GET" || !/^\/($|static\/)/.test(pathname))
    return;
  const kept = caches.match(pathname, { cacheName: pathname === "/" ? SHELL : undefined, ignoreVary: true });
  event.respondWith(kept.then((found) => found ?? fetch(event.request)));
});
