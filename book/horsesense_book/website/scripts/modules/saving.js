// Fills the offline copy. A page does this, since browsers end a service worker's work after a
// minute or a few. Each file is kept as it comes, so the next page goes on where this one stopped.
//
// The build writes offline.json. It has `files`, each file's checksum and size; `apps`, the pages
// that can be installed; and `extras`, the files that no page names as its own, by what needs them.

import { cacheNames, isVersioned, pageKey } from "./copies.js";
import { site } from "./places.js";
import { received } from "./receiving.js";

const CACHES = cacheNames(site);
// The address of each file on this site that a page loads. A link to another page loads nothing.
const LOADING_TAG = '<(?:script|img|link(?! rel="(?:next|prev|index|search)"))';
const LOADED = new RegExp(`${LOADING_TAG}[^>]* (?:src|href)="([^":]+)"`, "g");

const at = (file) => new URL(file, site).href;
const LIST = at("offline.json");
const keyOfPage = (file) => pageKey(at(file));
const withoutQuery = (address) => address.split("?")[0];

async function keysOf(cache) {
  const requests = await cache.keys();
  return requests.map(({ url }) => url);
}

// The first releases kept the whole book, in a cache for each build.
export async function earlierCaches() {
  const names = await caches.keys();
  return names.filter((name) => name.startsWith(CACHES.family) && name !== CACHES.files);
}

async function put(cache, key, copy) {
  try {
    await cache.put(key, copy.clone());
  } catch {
    // When room is short, a quick start gives way. A deleted cache would keep its room while in
    // use.
    const images = await caches.open(CACHES.images);
    for (const image of await images.keys()) await images.delete(image);
    await cache.put(key, copy);
  }
}

// One pass over the copy, for the edition that `list` describes.
class Pass {
  needed = new Set(); // the files that this pass has seen to

  // `had` is the addresses that the cache held before.
  constructor(cache, had, list, { signal, progress }) {
    this.cache = cache;
    this.had = had;
    this.list = list;
    this.signal = signal;
    this.progress = progress;
    this.files = new Map(); // each file's checksum and size, by its address
    this.pages = new Map(); // each page's address, by its key
    for (const [file, [sum, size]] of Object.entries(list.files)) {
      this.files.set(at(file), { sum, size });
      if (file.endsWith(".html")) this.pages.set(keyOfPage(file), at(file));
    }
    this.extras = new Set(Object.values(list.extras).flat().map(at));
    this.kept = new Set(had.map(pageKey));
    this.total = this.bytesOf(() => true);
  }

  bytesOf(isCounted) {
    let bytes = 0;
    for (const [address, { size }] of this.files) {
      if (isCounted(address)) bytes += size;
    }
    return bytes;
  }

  get missing() {
    return this.bytesOf((address) => !this.kept.has(pageKey(address)));
  }

  // A file as it should be kept, or null if it is kept already.
  async fresh(address, key) {
    const { sum = "", size = 0 } = this.files.get(withoutQuery(address)) ?? {};
    const copy = await this.cache.match(key);
    const versioned = isVersioned(address);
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
    const page = copy?.clone() ?? (await this.cache.match(key));
    const html = await page.text();
    for (const [, file] of html.matchAll(LOADED)) {
      const loaded = new URL(file, address).href;
      const listed = this.files.has(withoutQuery(loaded));
      if (!listed && loaded.includes("/_static/live/")) {
        throw new Error(`${address} is of another edition`);
      }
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
    const kinds = Object.keys(wanted).filter((kind) => wanted[kind]);
    return kinds.flatMap((kind) => this.list.extras[kind]);
  }

  get apps() {
    return this.list.apps.map(keyOfPage);
  }

  // The apps are kept together, once one has been kept before or has started its Python here.
  wantsApps(page, { book, python, light }) {
    const keptBefore = this.apps.some((key) => this.had.includes(key));
    return book || (keptBefore && !light) || (python && this.apps.includes(page));
  }

  // The keys of the pages to keep, in order.
  pagesFor(page, { book, app }) {
    const wanted = [page, keyOfPage("index.html"), keyOfPage("search.html")];
    if (app) wanted.push(...this.apps);
    wanted.push(...(book ? this.pages.keys() : this.had));
    return [...new Set(wanted)].filter((key) => this.pages.has(key));
  }

  downloadsFor({ book }) {
    return this.list.extras.downloads.filter((file) => book || this.had.includes(at(file)));
  }

  async keepFiles(files) {
    for (const file of files) await this.keepFile(at(file));
  }

  // Keep this page, and bring those that were kept before up to date. The result says whether this
  // page now has all its Python.
  async keep(wishes) {
    const { book, cells, light } = wishes;
    const page = pageKey(location.href);
    const app = this.wantsApps(page, wishes);
    const pictures = book || !light;
    await this.keepFiles(this.list.extras.page);
    // A page that was kept before must wait for its new Python. A new one has nothing to lose.
    if (this.pages.has(page) && !this.had.includes(page)) await this.keepPage(page, { pictures });
    await this.keepFiles(this.pythonFor({ book, app, cells }));
    for (const key of this.pagesFor(page, { book, app })) await this.keepPage(key, { pictures });
    await this.keepFiles(this.downloadsFor({ book }));
    return Boolean(book || (app && this.apps.includes(page)));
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
    if (!book) return;
    for (const name of await earlierCaches()) await caches.delete(name);
  }
}

// `wishes` says whether the whole `book` is wanted, whether this page has started `python` and
// `cells`, and whether the reader wants to save data (`light`). `progress` hears the share of the
// book that is kept. The result has `saved` or an `error`, and the `size` of the rest of the book.
export async function save(wishes, { signal, progress }) {
  const cache = await caches.open(CACHES.files);
  const latest = await received(LIST, { cache: "no-cache", signal }).catch(() => null);
  const listFile = latest ?? (await cache.match(LIST));
  const list = JSON.parse(await listFile.text());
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
