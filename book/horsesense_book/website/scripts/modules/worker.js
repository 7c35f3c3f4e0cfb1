// Runs the package's own Python with Pyodide, off the page's main thread. The build writes
// setup.js.
//
// Nearly all the time of a plain start goes on Python compiling its own source. So the build saves
// an image of Python's memory just after the imports, and a start loads that. A site built without
// Node has none, and the first visit makes its own. Pyodide calls this feature experimental:
// its version is pinned, and an image that fails is passed over.
//
// The page sends requests for answers.py's `handle`. Each message to the page is a `kind` and a
// `value`. While starting, those are "progress" with the share that has come, then "ready", and
// later "kept". For each request, they are any news that running cells tell, and then "reply". An
// "error" may take the place of either end. A request that turns out to need NumPy is made again
// once that has come, so its news starts over.

import { quietly } from "./browser.js";
import { cacheNames } from "./copies.js";
import { received } from "./receiving.js";
import SETUP from "./setup.js";

const at = (name) => new URL(name, import.meta.url).href;
const { files: KEPT, images: OWN_IMAGES } = cacheNames(at("../../../"));
const LIBRARY = "python_stdlib.zip";
const WASM = "pyodide.asm.wasm";
const WASM_SHARE = 0.35; // of a start's progress. The rest is the image, or else the library.
const KEEP_AFTER = 200; // milliseconds from being ready, by when the first answer is out

// The page says in the worker's name what it is for, and whether the reader wants to save data.
const runsCells = self.name.includes("cells");
const isLight = self.name.includes("light");

const tell = (kind, value) => postMessage({ kind, value });
const shares = {}; // how much of each download has come
const toKeep = []; // the downloads that are still to be put in a cache

// SETUP.files has each file's address and, unless it comes from a CDN, its size when unpacked.
const addressOf = (name) => at(SETUP.files[name]?.address ?? name);
const sizeOf = (name) => SETUP.files[name]?.size;

function tellShare(name, bytes, promised) {
  shares[name] = Math.min(bytes / (promised || sizeOf(name) || Infinity), 1);
  if (name === "numpy") {
    tell("working", `Fetching NumPy… ${Math.round(100 * shares.numpy)}%`);
  } else {
    const rest = shares.image ?? shares[LIBRARY] ?? 0;
    tell("progress", WASM_SHARE * (shares[WASM] ?? 0) + (1 - WASM_SHARE) * rest);
  }
}

const findIn = (cacheName, address) => quietly(() => caches.match(address, { cacheName }));

function keepLater(cacheName, address, bytes) {
  toKeep.push(async () => {
    const cache = await caches.open(cacheName);
    await cache.put(address, new Response(bytes));
  });
}

// A gzipped file may or may not have been unpacked on its way. One that is damaged gives null.
async function unpacked(blob) {
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  const gzipped = first === 0x1f && second === 0x8b;
  return quietly(() => {
    const body = gzipped ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob;
    return new Response(body).arrayBuffer();
  });
}

function isWhole(name, bytes) {
  return bytes !== null && (sizeOf(name) === undefined || bytes.byteLength === sizeOf(name));
}

// A file's bytes, from the offline copy or the network.
async function download(name, cache = "default") {
  const address = addressOf(name);
  const isFirstTry = cache === "default";
  const kept = isFirstTry ? await findIn(KEPT, address) : null;
  const progress = (bytes, promised) => tellShare(name, bytes, promised);
  const blob = await (kept ? kept.blob() : received(address, { cache, progress }));
  const bytes = await unpacked(blob);
  if (isWhole(name, bytes)) {
    if (!kept && name !== "image") keepLater(KEPT, address, bytes);
    return bytes;
  }
  // A cache may be holding what is left of an earlier cut.
  if (isFirstTry) return download(name, "reload");
  throw new Error(`${name} is cut short`);
}

// The image of Python's memory, or null if this start is to make its own.
async function findImage() {
  const own = await findIn(OWN_IMAGES, at("image"));
  if (own) return own.arrayBuffer();
  // A reader who saves data, and has all of Python already, can do without it.
  const needless = isLight && (await quietly(() => caches.match(addressOf(LIBRARY))));
  if (needless || !SETUP.files.image) return null;
  const image = await download("image");
  keepLater(OWN_IMAGES, at("image"), image);
  return image;
}

// The image holds all that a panel imports, so the standard library is fetched only if it is read.
// That takes a patch of Pyodide's file: its own lazy files ask by HEAD and range, which fails
// offline.
function libraryOnDemand({ FS }) {
  const file = FS.readdir("/lib").find((name) => name.endsWith(".zip"));
  const { node } = FS.lookupPath(`/lib/${file}`);
  let bytes = null;
  const atOnce = () => {
    const request = new XMLHttpRequest();
    request.responseType = "arraybuffer";
    request.open("GET", addressOf(LIBRARY), false);
    request.send();
    if (request.response?.byteLength !== node.usedBytes) throw new Error(`${LIBRARY} is cut short`);
    return request.response;
  };
  node.usedBytes = sizeOf(LIBRARY);
  Object.defineProperty(node, "contents", { get: () => (bytes ??= new Uint8Array(atOnce())) });
}

async function downloadModule(name) {
  const script = new Blob([await download(name)], { type: "text/javascript" });
  return import(URL.createObjectURL(script));
}

// Pyodide takes its other files as options, but always fetches this one. Only a patch hands it
// over.
function handOverWasm(bytes) {
  const fetchFromNetwork = fetch;
  self.fetch = async (address, options) => {
    if (!String(address).endsWith(`/${WASM}`)) return fetchFromNetwork(address, options);
    return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
  };
}

// Pyodide asks its module for as much memory as the image fills. The module ignores that and
// starts with 30 MB, into which a larger image would fail to load.
async function withRoomForImage(createModule, settings) {
  const module = await createModule(settings);
  if (settings.INITIAL_MEMORY > module.HEAPU8.length) module.growMemory(settings.INITIAL_MEMORY);
  return module;
}

// Pyodide waits for ever if one of its own downloads fails, so it gets them from here. The result
// has the `image`, if there is one, and a function to `boot` Python with a standard library.
async function gather() {
  const [{ loadPyodide }, { default: createModule }, image, wasm, lock] = await Promise.all([
    import(addressOf("pyodide.mjs")),
    downloadModule("pyodide.asm.mjs"),
    quietly(findImage), // it is only a short cut, so whatever goes wrong with it, there is none
    download(WASM),
    download("pyodide-lock.json"),
  ]);
  const archive = download("horsesense.zip"); // while Python boots, when the network would be idle
  handOverWasm(wasm);

  async function boot(library, options) {
    const pyodide = await loadPyodide({
      indexURL: new URL(".", addressOf("pyodide.mjs")).href,
      createPyodideModule: (settings) => withRoomForImage(createModule, settings),
      lockFileContents: new TextDecoder().decode(lock),
      stdLibURL: URL.createObjectURL(new Blob([library])),
      ...options,
    });
    pyodide.FS.writeFile(SETUP.archive, new Uint8Array(await archive));
    return pyodide;
  }

  return { image, boot };
}

async function start() {
  const { image, boot } = await gather();
  const lazy = Boolean(image && !runsCells && sizeOf(LIBRARY));
  const library = lazy ? new Uint8Array(1) : await download(LIBRARY); // one byte holds its place
  if (image) {
    try {
      const pyodide = await boot(library, { _loadSnapshot: image });
      if (lazy) libraryOnDemand(pyodide);
      return pyodide;
    } catch (error) {
      console.warn(error);
    }
  }
  const pyodide = await boot(lazy ? await download(LIBRARY) : library, { _makeSnapshot: true });
  pyodide.runPython(SETUP.imports);
  keepLater(OWN_IMAGES, at("image"), pyodide.makeMemorySnapshot());
  return pyodide;
}

// If it cannot be had, Python says so where it is imported.
async function addNumpy(pyodide) {
  tell("working", "Fetching NumPy…");
  const archive = SETUP.files.numpy && (await quietly(() => download("numpy")));
  if (!archive) return;
  tell("working", "Starting NumPy…");
  await keepDownloads();
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.runPython("import importlib; importlib.invalidate_caches(); import numpy.random");
}

// If they cannot be kept, the next start is slower, and no worse.
async function keepDownloads() {
  while (toKeep.length) await quietly(toKeep.shift());
}

function serve(pyodide) {
  const handle = pyodide.globals.get("handle");
  onmessage = async ({ data: request }) => {
    try {
      let reply = handle(request, tell);
      if (reply === undefined) {
        await addNumpy(pyodide);
        reply = handle(request, tell, true);
      }
      tell("reply", reply);
    } catch (error) {
      tell("error", String(error));
    }
  };
  tell("ready");
  setTimeout(async () => {
    await keepDownloads();
    tell("kept");
  }, KEEP_AFTER);
}

start().then(serve, (error) => tell("error", String(error)));
