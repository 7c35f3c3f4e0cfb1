// When a page saves the offline copy, and whether the reader wants the whole book in it.

import { site } from "./places.js";
import { earlierCaches, save } from "./saving.js";

const WISH = `horsesense:${site.pathname}:whole-book`; // kept apart, since a cache may be wiped
const AGAIN = 10_000; // milliseconds from a failure to the next try
const attempt = (action) => Promise.resolve().then(action).catch(() => null);

export const loaded = new Promise((go) => addEventListener("load", go));
let worker;
let queue = Promise.resolve();
let stopping = new AbortController();
let nextTry;
let wished = false; // on this page, for a browser that stores no wishes

async function newestWorker() {
  const registration = await attempt(() => navigator.serviceWorker.register(new URL("offline.js", site)));
  await attempt(() => registration.update());
  const newest = registration?.installing ?? registration?.waiting ?? registration?.active;
  while (newest && !["activated", "redundant"].includes(newest.state)) {
    if (newest.state === "installed") newest.postMessage("take over");
    await new Promise((changed) => newest.addEventListener("statechange", changed, { once: true }));
  }
  return registration?.active;
}

export async function wishForBook() {
  wished = true;
  await attempt(() => localStorage.setItem(WISH, "yes"));
}

// What has come already is kept.
export async function cancelBook() {
  wished = false;
  await attempt(() => localStorage.removeItem(WISH));
  stopping.abort();
}

export const bookIsWanted = async () => wished || Boolean(await attempt(() => localStorage.getItem(WISH)));

const savesData = () => Boolean(navigator.connection?.saveData);
const wishesOf = async (started) => ({ book: await bookIsWanted(), light: savesData(), ...started });

async function saveNow(started, progress) {
  if (!savesData() && (await attempt(earlierCaches))?.length) await wishForBook();
  const wishes = await wishesOf(started);
  const { book } = wishes;
  const { signal } = (stopping = new AbortController());
  const watching = { signal, progress: book ? progress : () => {} };
  const result = await save(wishes, watching).catch((error) => ({ error }));
  const full = result.error?.name === "QuotaExceededError";
  if (full) await cancelBook(); // or no page could be kept again
  const { dataset } = document.documentElement;
  if (!result.error) dataset.kept = [dataset.kept ?? "page", ...Object.keys(started)].join(" ");
  return { ...result, book: book && (await bookIsWanted()), full: book && full };
}

// `started` says whether this page has started `python` and `cells`. The result is that of `save`,
// with whether the `book` is wanted, and whether the device was too `full` for it. It is null in a
// browser that keeps nothing.
export async function keepOffline(started = {}, progress = () => {}) {
  if (!(await (worker ??= loaded.then(newestWorker)))) return null;
  return (queue = queue.then(() => saveNow(started, progress)));
}

// Whether `keepOffline` would say `saved` of the copy as it stands. It asks nothing of the network,
// which on a weak signal neither answers nor fails.
export async function savedAlready(started = {}) {
  if (!navigator.serviceWorker?.controller) return false;
  const wishes = await wishesOf(started);
  const result = await attempt(() => save(wishes, { signal: AbortSignal.abort() }));
  return Boolean(result?.saved);
}

// Save now, and again after each failure, since a poor link comes and goes without any event.
export async function keepTrying({ progress, finished } = {}) {
  const result = await keepOffline({}, progress);
  clearTimeout(nextTry);
  if (result?.error && result.error.name !== "QuotaExceededError") nextTry = setTimeout(keepTrying, AGAIN, { progress, finished });
  finished?.(result);
}

// A page with a panel gives Python a head start, so that on a fair link the two do not compete.
export async function keepPage(watcher) {
  const panel = document.querySelector("[data-panel]");
  const starting = () => panel?.dataset.state === "starting" && !savesData();
  for (let waited = 0; starting() && waited < 14; waited++) await new Promise((go) => setTimeout(go, 500));
  addEventListener("online", () => keepTrying(watcher));
  addEventListener("storage", async ({ key, newValue }) => {
    if (key !== WISH) return;
    if (!newValue) await cancelBook(); // as the reader has in another tab
    keepTrying(watcher);
  });
  await keepTrying(watcher);
}
