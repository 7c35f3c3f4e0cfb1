// The service worker of a Horse Sense site, which answers from the offline copy that saving.js
// fills. It is the same in every build, since replacing a worker that is busy can stall a browser.

import { cacheNames, DIRECT, pageKey, VERSIONED } from "./modules/copies.js";

const CACHE = cacheNames(registration.scope).files;
const PATIENCE = 3000; // milliseconds, before a weak signal counts as none

addEventListener("message", () => skipWaiting()); // a page asks for this at a quiet moment
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

async function elsewhere() {
  const cache = await caches.open(CACHE);
  const links = [];
  for (const { url } of (await cache.keys()).filter(({ url }) => /\/(book|notebooks)\/[\w-]*$/.test(url))) {
    const title = (await (await cache.match(url)).text()).match(/<title>(.*?) &#8212;/)?.[1];
    if (title) links.push(`<li><a href="${url.replace(/\/$/, "/index")}.html">${title}</a>`);
  }
  const head = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>Offline</title>';
  const body = `<body style="font:18px/2 system-ui"><h1>Offline</h1><p>There is no network, and this page of Horse Sense is not saved. These are:<ul>${links.join("")}</ul>`;
  return new Response(head + body, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

// Another program may have taken this address over, as happens on one's own computer.
async function stepAsideIfGone() {
  const reply = await fetch(location.href, { cache: "no-cache" }).catch(() => null);
  if (reply?.status === 404 || (reply?.ok && !(await reply.text()).includes("Horse Sense site"))) await registration.unregister();
}

let weakUntil = 0; // after one page has been late, its own files are not waited for

async function respond(request) {
  const page = request.mode === "navigate";
  // Search fetches pages too, for its excerpts.
  const key = page || request.url.endsWith(".html") ? pageKey(request.url) : request.url;
  const copy = (await caches.match(key, { cacheName: CACHE })) ?? (await caches.match(key));
  if (!copy) return page ? fetch(request).catch(elsewhere) : fetch(request);
  if (!page && VERSIONED.test(request.url) && request.cache !== "reload") return copy;
  // The rest is asked for afresh, so that a new build shows at once.
  if (!page && Date.now() < weakUntil) return copy;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const asked = fetch(request, { cache: "no-cache" }).then((reply) => (reply.status < 500 ? reply : copy), () => copy);
  const answer = await Promise.race([asked, late]);
  if (page) weakUntil = answer ? 0 : Date.now() + PATIENCE;
  return answer ?? copy;
}

// Every page asks for the latest list. Having no network is no error there, so it is not logged as one.
const listOrNothing = (request) => fetch(request).catch(() => new Response(null, { status: 204 }));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.url.endsWith("/offline.json")) return event.respondWith(listOrNothing(request));
  if (request.method !== "GET" || request.headers.get("Accept") === DIRECT) return;
  if (request.url.endsWith(".pdf")) return; // it is never kept, and may outlast this worker
  if (request.mode === "navigate") event.waitUntil(stepAsideIfGone());
  event.respondWith(respond(request));
});
