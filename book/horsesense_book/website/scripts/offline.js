// The service worker of a Horse Sense site, which answers from the offline copy that saving.js
// fills. It is the same in every build, since replacing a worker that is busy can stall a browser.

import { cacheNames, DIRECT, isVersioned, pageKey } from "./modules/copies.js";

const CACHE = cacheNames(registration.scope).files;
const PATIENCE = 3000; // milliseconds, before a weak signal counts as none
const PAGE_KEY = /\/(book|notebooks)\/[\w-]*$/;

const OFFLINE_PAGE = [
  '<!doctype html><html lang="en">',
  '<meta name="viewport" content="width=device-width">',
  '<meta name="color-scheme" content="light dark">',
  '<link rel="icon" href="data:,">',
  "<title>Offline</title>",
  '<body style="font:18px/2 system-ui">',
  "<h1>Offline</h1>",
  "<p>There is no network, and this page of Horse Sense is not saved. These are:",
].join("");

addEventListener("message", () => skipWaiting()); // a page asks for this at a quiet moment
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// What is shown in place of a page that cannot be had: a list of those that can.
async function listOfSavedPages() {
  const cache = await caches.open(CACHE);
  const links = [];
  for (const { url } of await cache.keys()) {
    if (!PAGE_KEY.test(url)) continue;
    const page = await cache.match(url);
    const title = (await page.text()).match(/<title>(.*?) &#8212;/)?.[1];
    if (title) links.push(`<li><a href="${url.replace(/\/$/, "/index")}.html">${title}</a>`);
  }
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  return new Response(`${OFFLINE_PAGE}<ul>${links.join("")}</ul>`, { headers });
}

// Another program may have taken this address over, as happens on one's own computer.
async function stepAsideIfGone() {
  const reply = await fetch(location.href, { cache: "no-cache" }).catch(() => null);
  if (!reply) return;
  const replaced = reply.ok && !(await reply.text()).includes("Horse Sense site");
  if (reply.status === 404 || replaced) await registration.unregister();
}

async function findCopy(request) {
  // Search fetches pages too, for its excerpts.
  const isPage = request.mode === "navigate" || request.url.endsWith(".html");
  const key = isPage ? pageKey(request.url) : request.url;
  return (await caches.match(key, { cacheName: CACHE })) ?? (await caches.match(key));
}

// The network's answer, or the copy if the network fails. It is null if the network is late.
function askAfresh(request, copy) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, null));
  const asked = fetch(request, { cache: "no-cache" })
    .then((reply) => (reply.status < 500 ? reply : copy))
    .catch(() => copy);
  return Promise.race([asked, late]);
}

let weakUntil = 0; // after one page has been late, its own files are not waited for

// A page is asked for afresh, so that a new build shows at once.
async function respondWithPage(request) {
  const copy = await findCopy(request);
  if (!copy) return fetch(request).catch(listOfSavedPages);
  const answer = await askAfresh(request, copy);
  weakUntil = answer ? 0 : Date.now() + PATIENCE;
  return answer ?? copy;
}

// So is a file, unless its address says which version it is.
async function respondWithFile(request) {
  const copy = await findCopy(request);
  if (!copy) return fetch(request);
  if (isVersioned(request.url) && request.cache !== "reload") return copy;
  if (Date.now() < weakUntil) return copy;
  return (await askAfresh(request, copy)) ?? copy;
}

// Every page asks for the latest list. Having no network is no error there, so it is not logged as
// one.
const listOrNothing = (request) => fetch(request).catch(() => new Response(null, { status: 204 }));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.url.endsWith("/offline.json")) return event.respondWith(listOrNothing(request));
  if (request.method !== "GET" || request.headers.get("Accept") === DIRECT) return;
  if (request.url.endsWith(".pdf")) return; // it is never kept, and may outlast this worker
  if (request.mode === "navigate") {
    event.waitUntil(stepAsideIfGone());
    event.respondWith(respondWithPage(request));
  } else {
    event.respondWith(respondWithFile(request));
  }
});
