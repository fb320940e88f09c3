// Keeps one whole version of the site, and serves it with or without the server.
//
// A version takes over only when each of its files is stored and has the right hash. Open pages
// are not reloaded: they hold their own version's assets as blobs, which outlast the cache's entries.

import { cacheName, type SiteFile } from "../host/release.ts";

declare const self: ServiceWorkerGlobalScope;
declare const VERSION: string;
/** The page itself, as a copy whose name holds its hash. */
declare const PAGE: SiteFile;
declare const FILES: SiteFile[];

const absolute = (path: string): string => new URL(path, location.href).href;
const files = new Map([PAGE, ...FILES].map((file) => [absolute(file.path), file]));

/** Stores the files that are missing, so an interrupted update resumes and equal files are kept. */
async function complete(): Promise<void> {
  const cache = await caches.open(cacheName());
  for (const [url, { integrity }] of files) {
    if (!(await cache.match(url))) {
      const response = await fetch(url, { integrity, cache: "reload" });
      // A new response drops the headers that would tie the entry to one request.
      const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
      await cache.put(url, new Response(await response.blob(), { headers }));
    }
  }
}

async function dropOtherVersions(): Promise<void> {
  const cache = await caches.open(cacheName());
  for (const request of await cache.keys()) {
    if (!files.has(request.url)) await cache.delete(request);
  }
}

async function stored(url: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName: cacheName() }).catch(() => undefined);
}

async function page(request: Request): Promise<Response> {
  const copy = await stored(absolute(PAGE.path));
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  return copy ? new Response(copy.body, { headers }) : fetch(request);
}

self.addEventListener("install", (event) => {
  event.waitUntil(complete().then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(dropOtherVersions().then(() => self.clients.claim()));
});

self.addEventListener("message", (event) => {
  const reply = (complete: boolean) => () =>
    event.ports[0]?.postMessage({ version: VERSION, complete });
  event.waitUntil(complete().then(reply(true), reply(false)));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (url === absolute(".") || url === absolute("index.html")) {
    event.respondWith(page(request));
  } else if (files.has(url) && request.cache !== "reload") {
    event.respondWith(stored(url).then((copy) => copy ?? fetch(request)));
  }
});
