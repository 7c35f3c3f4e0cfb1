// Fills the offline copy. A page does this, since browsers end a service worker's work after a
// minute or a few. Each file is kept as it comes, so the next page goes on where this one stopped.
//
// The build writes offline.json. It has `files`, each file's checksum and size; `apps`, the pages
// that can be installed; and `extras`, the files that no page names as its own, by what needs them.

import { cacheNames, pageKey, VERSIONED } from "./copies.js";
import { site } from "./places.js";
import { received } from "./receiving.js";

const CACHES = cacheNames(site);
const LOADED = /<(?:script|img|link(?! rel="(?:next|prev|index|search)"))[^>]* (?:src|href)="([^":]+)"/g;

const at = (file) => new URL(file, site).href;
const LIST = at("offline.json");
const keysOf = async (cache) => (await cache.keys()).map(({ url }) => url);

// The first releases kept the whole book, in a cache for each build.
export const earlierCaches = async () => (await caches.keys()).filter((name) => name.startsWith(CACHES.family) && name !== CACHES.files);

async function put(cache, key, copy) {
  try {
    await cache.put(key, copy.clone());
  } catch {
    // When room is short, a quick start gives way. A deleted cache would keep its room while in use.
    const images = await caches.open(CACHES.images);
    for (const image of await images.keys()) await images.delete(image);
    await cache.put(key, copy);
  }
}

// One pass over the copy, for the edition that `list` describes.
class Pass {
  needed = new Set();

  // `had` is the addresses that the cache held before.
  constructor(cache, had, list, { signal, progress }) {
    Object.assign(this, { cache, had, list, signal, progress });
    this.files = new Map(Object.entries(list.files).map(([file, [sum, size]]) => [at(file), { sum, size }]));
    const pages = [...this.files.keys()].filter((address) => address.endsWith(".html"));
    this.pages = new Map(pages.map((address) => [pageKey(address), address]));
    this.extras = new Set(Object.values(list.extras).flat().map(at));
    this.kept = new Set(had.map(pageKey));
    this.total = this.bytesOf(() => true);
  }

  bytesOf(counts) {
    return [...this.files].reduce((sum, [address, { size }]) => sum + (counts(address) ? size : 0), 0);
  }

  get missing() {
    return this.bytesOf((address) => !this.kept.has(pageKey(address)));
  }

  // A file as it should be kept, or null if it is kept already.
  async fresh(address, key) {
    const { sum = "", size = 0 } = this.files.get(address.split("?")[0]) ?? {};
    const copy = await this.cache.match(key);
    const versioned = VERSIONED.test(address);
    if (copy && (versioned || copy.headers.get("Checksum") === sum)) return null;
    this.kept.delete(pageKey(address));
    const before = this.total - this.missing;
    const progress = (bytes) => this.progress((before + Math.min(bytes, size)) / this.total);
    const asking = (cache) => received(address, { cache, signal: this.signal, progress });
    const blob = await asking(versioned ? "force-cache" : "no-cache").catch(() => asking("reload"));
    this.kept.add(pageKey(address));
    return new Response(blob, { headers: { "Content-Type": blob.type, Checksum: sum } });
  }

  async keepFile(address) {
    if (this.needed.has(address)) return;
    this.needed.add(address);
    const copy = await this.fresh(address, address);
    if (copy) await put(this.cache, address, copy);
  }

  // A page comes last, so that none is kept without what it loads.
  async keepPage(key, { pictures }) {
    const address = this.pages.get(key);
    const copy = await this.fresh(address, key);
    const html = await (copy?.clone() ?? (await this.cache.match(key))).text();
    for (const [, file] of html.matchAll(LOADED)) {
      const loaded = new URL(file, address).href;
      const listed = this.files.has(loaded.split("?")[0]);
      if (!listed && loaded.includes("/_static/live/")) throw new Error(`${address} is of another edition`);
      if (listed && (pictures || !loaded.includes("/_images/"))) await this.keepFile(loaded);
    }
    if (copy) await put(this.cache, key, copy);
  }

  // Whatever of Python was kept from any edition is wanted from this one.
  pythonFor({ book, app, cells }) {
    const held = (pattern) => this.had.filter((address) => pattern.test(address));
    const packages = held(/\/horsesense\.zip$/);
    const wanted = {
      start: app || packages.length > 0,
      // With all of these, a new package starts without an image, which is much the larger.
      python: app || packages.some((address) => !this.extras.has(address)),
      editor: book || cells || held(/\/editor\.js$/).length > 0,
      numpy: book || held(/\/numpy-\w+\.zip$/).length > 0,
    };
    return Object.keys(wanted).flatMap((kind) => (wanted[kind] ? this.list.extras[kind] : []));
  }

  // Keep this page, and bring those that were kept before up to date. The result says whether this
  // page now has all its Python.
  async keep({ book, python, cells, light }) {
    const page = pageKey(location.href);
    const apps = this.list.apps.map(at).map(pageKey);
    const app = book || apps.some((key) => (this.had.includes(key) && !light) || (python && key === page));
    const always = ["index.html", "search.html"].map(at).map(pageKey);
    const wanted = new Set([page, ...always, ...(app ? apps : []), ...(book ? this.pages.keys() : this.had)]);
    const pictures = book || !light;
    for (const file of this.list.extras.page) await this.keepFile(at(file));
    // A page that was kept before must wait for its new Python. One that was not has nothing to lose.
    if (this.pages.has(page) && !this.had.includes(page)) await this.keepPage(page, { pictures });
    for (const file of this.pythonFor({ book, app, cells })) await this.keepFile(at(file));
    for (const key of wanted) {
      if (this.pages.has(key)) await this.keepPage(key, { pictures });
    }
    for (const file of this.list.extras.downloads) {
      if (book || this.had.includes(at(file))) await this.keepFile(at(file));
    }
    return book || (app && apps.includes(page));
  }

  // Drop what earlier editions left. Until now, a page that was not yet up to date needed it.
  async sweep({ book }) {
    const current = [new Set([LIST]), this.needed, this.pages, this.files, this.extras];
    for (const address of this.had) {
      if (!current.some((addresses) => addresses.has(address))) await this.cache.delete(address);
    }
    const images = await caches.open(CACHES.images);
    const image = new URL("image", at(this.list.extras.start[0])).href;
    for (const address of await keysOf(images)) {
      if (address !== image) await images.delete(address);
    }
    for (const name of book ? await earlierCaches() : []) await caches.delete(name);
  }
}

// `wishes` says whether the whole `book` is wanted, whether this page has started `python` and `cells`,
// and whether the reader wants to save data (`light`). `progress` hears the share of the book that is
// kept. The result has `saved` or an `error`, and the `size` of the rest of the book.
export async function save(wishes, { signal, progress }) {
  const cache = await caches.open(CACHES.files);
  const latest = await received(LIST, { cache: "no-cache", signal }).catch(() => null);
  const list = JSON.parse(await (latest ?? (await cache.match(LIST))).text());
  const pass = new Pass(cache, await keysOf(cache), list, { signal, progress });
  try {
    const saved = await pass.keep(wishes);
    if (latest) {
      await put(cache, LIST, new Response(latest));
      await pass.sweep(wishes);
    }
    return { saved, size: pass.missing };
  } catch (error) {
    return { error, size: pass.missing };
  }
}
