// The service worker of a Horse Sense site, which keeps pages for use without a network. It is the
// same in every build, since replacing a worker that is busy can stall a browser. What differs is in
// offline.json: `files`, each file's checksum and size; `apps`, the pages that can be installed; and
// `extras`, what is loaded by scripts and styles, by what needs it.
//
// One cache outlasts all builds. An address that carries a version never changes its contents, and
// any other file is kept with its checksum, so a new build costs only what has changed.

const FAMILY = `horsesense-site ${registration.scope} `;
const CACHE = `${FAMILY}files`; // worker.js puts Python's own downloads here too
const IMAGES = `horsesense-python ${registration.scope}_static/live/`;
const VERSIONED = /\?|\/_images\/|\/_static\/(live|vendor|pyodide-[\d.]+)\/|\/pyodide\/v/;
const LOADED = /<(?:script|img|link(?! rel="(?:next|prev|index|search)"))[^>]* (?:src|href)="([^":]+)"/g;
const PATIENCE = 3000; // milliseconds, before a weak signal counts as none

const at = (file) => new URL(file, registration.scope).href;
const LIST = at("offline.json");
// One address for a page, with or without the ".html" that some hosts redirect away.
const pageKey = (address) => address.replace(/[?#].*/, "").replace(/\.html$/, "").replace(/\/index$/, "/");

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// The copy of a file as it should be kept, or null if it is kept already.
async function fresh(cache, address, sum = "", key = address) {
  const copy = await cache.match(key);
  const versioned = VERSIONED.test(address);
  if (copy && (versioned || copy.headers.get("Checksum") === sum)) return null;
  const reply = await fetch(address, { cache: versioned ? "force-cache" : "no-cache" });
  const again = reply.ok ? reply : await fetch(address, { cache: "reload" });
  if (!again.ok) throw new Error(`${again.status} for ${address}`);
  // A response that remembers being redirected cannot answer a navigation, and a copy does not.
  return new Response(await again.blob(), { headers: { "Content-Type": again.headers.get("Content-Type") ?? "", Checksum: sum } });
}

async function put(cache, key, copy) {
  if (!copy) return;
  try {
    await cache.put(key, copy.clone());
  } catch {
    // When room is short, a quick start gives way. A deleted cache would keep its room while in use.
    const images = await caches.open(IMAGES);
    for (const image of await images.keys()) await images.delete(image);
    await cache.put(key, copy);
  }
}

// Keep a page, bring those that were kept before up to date, and drop what none of them needs.
// `python` and `cells` say what this page has started, and `light` that the reader wants to save data.
async function keep(cache, { files, apps: installable, extras }, { page, python, cells, light, book }, progress) {
  const listed = new Map(Object.entries(files).map(([file, [sum]]) => [at(file), sum]));
  const pages = new Map([...listed.keys()].filter((address) => address.endsWith(".html")).map((address) => [pageKey(address), address]));
  const earlier = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  book ||= earlier.length > 0 && !light; // an earlier release kept the whole book, a cache to a build
  const had = (await cache.keys()).map(({ url }) => url);
  const apps = installable.map((file) => pageKey(at(file)));
  const app = book || apps.some((key) => (had.includes(key) && !light) || (python && key === pageKey(page)));
  const wanted = book ? [...pages.keys()] : [...had, pageKey(page), ...["index.html", "search.html"].map(at).map(pageKey), ...(app ? apps : [])];
  const needed = new Set();
  const save = async (address) => {
    if (needed.has(address)) return;
    needed.add(address);
    await put(cache, address, await fresh(cache, address, listed.get(address)));
  };
  const kinds = Object.entries({ page: true, start: python || app, python: app, editor: book || cells, numpy: book });
  for (const file of kinds.flatMap(([kind, wish]) => (wish ? extras[kind] : []))) await save(at(file));
  const keys = [...new Set(wanted)].filter((key) => pages.has(key));
  for (const [index, key] of keys.entries()) {
    const copy = await fresh(cache, pages.get(key), listed.get(pages.get(key)), key);
    const html = await (copy?.clone() ?? (await cache.match(key))).text();
    const loaded = [...html.matchAll(LOADED)].map(([, file]) => new URL(file, pages.get(key)).href);
    for (const address of loaded) {
      if (listed.has(address.split("?")[0]) && (book || !light || !address.includes("/_images/"))) await save(address);
    }
    await put(cache, key, copy); // last, so that no page is kept without what it loads
    progress((index + 1) / keys.length);
  }
  const current = (address) => address === LIST || needed.has(address) || pages.has(address) || listed.has(address);
  for (const address of had.filter((address) => !current(address))) await cache.delete(address);
  for (const name of book ? earlier : []) await caches.delete(name);
  return { book, saved: book || (app && apps.includes(pageKey(page))) };
}

async function answer(wishes, progress) {
  const cache = await caches.open(CACHE);
  const reply = await fetch(LIST, { cache: "no-cache", signal: AbortSignal.timeout(5 * PATIENCE) }).catch(() => null);
  const list = await (reply?.ok ? reply : await cache.match(LIST)).json();
  const result = await keep(cache, list, wishes, progress).catch((error) => ({ error: String(error) }));
  if (!result.error) await put(cache, LIST, new Response(JSON.stringify(list)));
  const kept = new Set((await cache.keys()).map(({ url }) => pageKey(url)));
  const missing = Object.entries(list.files).filter(([file]) => !kept.has(pageKey(at(file))));
  return { ...result, size: missing.reduce((sum, [, [, bytes]]) => sum + bytes, 0) };
}

let queue = Promise.resolve();
addEventListener("message", (event) => {
  const [port] = event.ports;
  if (!port) return skipWaiting(); // a page asks for this at a quiet moment
  const answered = queue.then(() => answer(event.data, (done) => port.postMessage({ done })));
  queue = answered.catch((error) => ({ error: String(error) })).then((result) => port.postMessage(result));
  event.waitUntil(queue);
});

async function elsewhere() {
  const cache = await caches.open(CACHE);
  const links = [];
  for (const { url } of (await cache.keys()).filter(({ url }) => /\/(book|notebooks)\/[\w-]*$/.test(url))) {
    const title = (await (await cache.match(url)).text()).match(/<title>(.*?) &#8212;/)?.[1];
    if (title) links.push(`<li><a href="${url.replace(/\/$/, "/index")}.html">${title}</a>`);
  }
  const head = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><title>Offline</title>';
  const body = `<body style="font:18px/2 system-ui"><h1>Offline</h1><p>There is no network, and this page of Horse Sense is not saved. These are:<ul>${links.join("")}</ul>`;
  return new Response(head + body, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

// Another program may have taken this address over, as happens on one's own computer.
async function stepAsideIfGone() {
  const reply = await fetch(location.href, { cache: "no-cache" }).catch(() => null);
  if (reply?.status === 404 || (reply?.ok && !(await reply.text()).includes("Horse Sense site"))) await registration.unregister();
}

async function respond(request) {
  const page = request.mode === "navigate";
  const key = page ? pageKey(request.url) : request.url;
  const copy = (await caches.match(key, { cacheName: CACHE })) ?? (await caches.match(key));
  if (!copy) return page ? fetch(request).catch(elsewhere) : fetch(request);
  if (!page && VERSIONED.test(request.url) && request.cache !== "reload") return copy;
  // The rest is asked for afresh, so that a new build shows at once.
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, copy));
  const asked = fetch(request, { cache: "no-cache" }).then((reply) => (reply.status < 500 ? reply : copy), () => copy);
  return Promise.race([asked, late]);
}

addEventListener("fetch", (event) => {
  if (event.request.method !== "GET") return;
  if (event.request.mode === "navigate") event.waitUntil(stepAsideIfGone());
  event.respondWith(respond(event.request));
});
