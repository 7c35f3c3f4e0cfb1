// When a page saves the offline copy, and whether the reader wants the whole book in it.

import { nextEvent, pause, quietly, savesData } from "./browser.js";
import { site } from "./places.js";
import { earlierCaches, save } from "./saving.js";

const WISH = `horsesense:${site.pathname}:whole-book`; // kept apart, since a cache may be wiped
const AGAIN = 10_000; // milliseconds from a failure to the next try
const HEAD_START = { looks: 14, gap: 500 }; // how often, and how many milliseconds apart

export const loaded = nextEvent(window, "load");
let worker;
let queue = Promise.resolve();
let stopping = new AbortController();
let nextTry;
let wished = false; // on this page, for a browser that stores no wishes

async function newestWorker() {
  const registration = await quietly(() =>
    navigator.serviceWorker.register(new URL("offline.js", site)),
  );
  await quietly(() => registration.update());
  const newest = registration?.installing ?? registration?.waiting ?? registration?.active;
  while (newest && !["activated", "redundant"].includes(newest.state)) {
    if (newest.state === "installed") newest.postMessage("take over");
    await nextEvent(newest, "statechange");
  }
  return registration?.active;
}

export async function wishForBook() {
  wished = true;
  await quietly(() => localStorage.setItem(WISH, "yes"));
}

// What has come already is kept.
export async function cancelBook() {
  wished = false;
  await quietly(() => localStorage.removeItem(WISH));
  stopping.abort();
}

export async function bookIsWanted() {
  return wished || Boolean(await quietly(() => localStorage.getItem(WISH)));
}

async function wishesOf(started) {
  return { book: await bookIsWanted(), light: savesData(), ...started };
}

const isOutOfRoom = (error) => error?.name === "QuotaExceededError";

// The page's `data-kept` lists what of it has been kept.
function noteKept(started) {
  const { dataset } = document.documentElement;
  dataset.kept = [dataset.kept ?? "page", ...Object.keys(started)].join(" ");
}

async function saveNow(started, progress) {
  // A reader who had the whole book from an early release goes on having it.
  if (!savesData() && (await quietly(earlierCaches))?.length) await wishForBook();
  const wishes = await wishesOf(started);
  const { book } = wishes;
  stopping = new AbortController();
  const watching = { signal: stopping.signal, progress: book ? progress : () => {} };
  const result = await save(wishes, watching).catch((error) => ({ error }));
  const full = isOutOfRoom(result.error);
  if (full) await cancelBook(); // or no page could be kept again
  if (!result.error) noteKept(started);
  return { ...result, book: book && (await bookIsWanted()), full: book && full };
}

// `started` says whether this page has started `python` and `cells`. The result is that of `save`,
// with whether the `book` is wanted, and whether the device was too `full` for it. It is null in a
// browser that keeps nothing.
export async function keepOffline(started = {}, progress = () => {}) {
  worker ??= loaded.then(newestWorker);
  if (!(await worker)) return null;
  queue = queue.then(() => saveNow(started, progress));
  return queue;
}

// Whether `keepOffline` would say `saved` of the copy as it stands. It asks nothing of the network,
// which on a weak signal neither answers nor fails.
export async function savedAlready(started = {}) {
  if (!navigator.serviceWorker?.controller) return false;
  const wishes = await wishesOf(started);
  const result = await quietly(() => save(wishes, { signal: AbortSignal.abort() }));
  return Boolean(result?.saved);
}

// Save now, and again after each failure, since a poor link comes and goes without any event.
export async function keepTrying({ progress, finished } = {}) {
  const result = await keepOffline({}, progress);
  clearTimeout(nextTry);
  if (result?.error && !isOutOfRoom(result.error)) {
    nextTry = setTimeout(keepTrying, AGAIN, { progress, finished });
  }
  finished?.(result);
}

// A page with a panel gives Python a head start, so that on a fair link the two do not compete.
async function letPythonStart() {
  const panel = document.querySelector("[data-panel]");
  for (let look = 0; look < HEAD_START.looks; look++) {
    if (panel?.dataset.state !== "starting" || savesData()) return;
    await pause(HEAD_START.gap);
  }
}

// Keep this page, now and whenever the network comes back or another tab wishes otherwise.
export async function keepPage(watcher) {
  await letPythonStart();
  addEventListener("online", () => keepTrying(watcher));
  addEventListener("storage", async ({ key, newValue }) => {
    if (key !== WISH) return;
    if (!newValue) await cancelBook(); // as the reader has in another tab
    keepTrying(watcher);
  });
  await keepTrying(watcher);
}
