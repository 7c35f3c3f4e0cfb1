// Runs the package's own Python with Pyodide, off the page's main thread. The build writes setup.js.
//
// Nearly all the time of a plain start goes on Python compiling its own source. So the build saves
// an image of Python's memory just after the imports, and a start loads that. A site built without
// Node has none, and the first visit makes its own. Pyodide calls this feature experimental:
// its version is pinned, and an image that fails is passed over.
//
// The page sends requests for answers.py's `handle`. Each message to the page is a `kind` and a
// `value`. While starting: "progress" with the share that has come, then "ready", and later "kept". For each
// request: any news that running cells tell, and then "reply". In place of either end: "error".
// A request that turns out to need NumPy is made again once that has come, so its news starts over.

import { cacheNames } from "./copies.js";
import { received } from "./receiving.js";
import SETUP from "./setup.js";

const at = (name) => new URL(name, import.meta.url).href;
const { files: KEPT, images: OWN_IMAGES } = cacheNames(at("../../../"));
const LIBRARY = "python_stdlib.zip";

const tell = (kind, value) => postMessage({ kind, value });
const quietly = (action) => Promise.resolve().then(action).catch(() => null);
const shares = {}; // how much of each download has come
const toKeep = [];

// SETUP.files has each file's address and, unless it comes from a CDN, its size when unpacked.
const addressOf = (name) => at(SETUP.files[name]?.[0] ?? name);

function tellShare(name, bytes, promised) {
  shares[name] = Math.min(bytes / (promised || SETUP.files[name]?.[1] || Infinity), 1);
  if (name === "numpy") tell("working", `Fetching NumPy… ${Math.round(100 * shares.numpy)}%`);
  else tell("progress", 0.35 * (shares["pyodide.asm.wasm"] ?? 0) + 0.65 * (shares.image ?? shares[LIBRARY] ?? 0));
}

// A file's bytes. A gzipped one may or may not have been unpacked on its way.
async function download(name, cache = "default") {
  const kept = cache === "default" && (await quietly(() => caches.match(addressOf(name), { cacheName: KEPT })));
  const progress = (bytes, promised) => tellShare(name, bytes, promised);
  const blob = await (kept ? kept.blob() : received(addressOf(name), { cache, progress }));
  const packed = String(new Uint8Array(await blob.slice(0, 2).arrayBuffer())) === "31,139";
  const bytes = await quietly(() => new Response(packed ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob).arrayBuffer());
  if (bytes && bytes.byteLength === (SETUP.files[name]?.[1] ?? bytes.byteLength)) {
    if (!kept && name !== "image") toKeep.push(async () => (await caches.open(KEPT)).put(addressOf(name), new Response(bytes)));
    return bytes;
  }
  // A cache may be holding what is left of an earlier cut.
  if (cache === "default") return download(name, "reload");
  throw new Error(`${name} is cut short`);
}

function keepImage(bytes) {
  toKeep.push(async () => (await caches.open(OWN_IMAGES)).put(at("image"), new Response(bytes)));
  return bytes;
}

// The image is only a short cut, so whatever goes wrong with it, there is none.
const image = () =>
  quietly(async () => {
    const own = await quietly(() => caches.match(at("image"), { cacheName: OWN_IMAGES }));
    if (own) return own.arrayBuffer();
    // A reader who saves data, and has all of Python already, makes an image instead.
    const spare = self.name.includes("light") && (await quietly(() => caches.match(addressOf(LIBRARY))));
    return SETUP.files.image && !spare ? keepImage(await download("image")) : null;
  });

// The image holds all that a panel imports, so the standard library is fetched only if it is read.
// That takes a patch of Pyodide's file: its own lazy files ask by HEAD and range, which fails offline.
function libraryOnDemand({ FS }) {
  const { node } = FS.lookupPath(`/lib/${FS.readdir("/lib").find((name) => name.endsWith(".zip"))}`);
  let bytes = null;
  const atOnce = () => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
    request.open("GET", addressOf(LIBRARY), false);
    request.send();
    if (request.response?.byteLength !== node.usedBytes) throw new Error(`${LIBRARY} is cut short`);
    return request.response;
  };
  node.usedBytes = SETUP.files[LIBRARY][1];
  Object.defineProperty(node, "contents", { get: () => (bytes ??= new Uint8Array(atOnce())) });
}

async function start() {
  // Pyodide waits for ever if one of its own downloads fails, so it gets them from here.
  const [{ loadPyodide }, { default: createPyodideModule }, snapshot, wasm, lock] = await Promise.all([
    import(addressOf("pyodide.mjs")),
    download("pyodide.asm.mjs").then((bytes) => import(URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })))),
    image(),
    download("pyodide.asm.wasm"),
    download("pyodide-lock.json"),
  ]);
  const archive = download("horsesense.zip"); // while Python boots, when the network would be idle
  // It takes the other files as options. It always fetches this one, so only a patch can hand it over.
  const fetchFromNetwork = fetch;
  self.fetch = async (address, more) =>
    String(address).endsWith("/pyodide.asm.wasm")
      ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
      : fetchFromNetwork(address, more);
  const boot = async (library, options) => {
    const pyodide = await loadPyodide({
      indexURL: new URL(".", addressOf("pyodide.mjs")).href,
      createPyodideModule,
      lockFileContents: new TextDecoder().decode(lock),
      stdLibURL: URL.createObjectURL(new Blob([library])),
      ...options,
    });
    pyodide.FS.writeFile(SETUP.archive, new Uint8Array(await archive));
    return pyodide;
  };
  const lazy = !self.name.includes("cells") && snapshot && SETUP.files[LIBRARY][1];
  const library = lazy ? new Uint8Array(1) : await download(LIBRARY);
  try {
    const pyodide = snapshot && (await boot(library, { _loadSnapshot: snapshot }));
    if (lazy) libraryOnDemand(pyodide);
    if (pyodide) return pyodide;
  } catch (error) {
    console.warn(error);
  }
  const pyodide = await boot(lazy ? await download(LIBRARY) : library, { _makeSnapshot: true });
  pyodide.runPython(SETUP.imports);
  keepImage(pyodide.makeMemorySnapshot());
  return pyodide;
}

// If it cannot be had, Python says so where it is imported.
async function addNumpy(pyodide) {
  tell("working", "Fetching NumPy…");
  const archive = SETUP.files.numpy && (await quietly(() => download("numpy")));
  if (!archive) return;
  tell("working", "Starting NumPy…");
  await keepDownloads();
  pyodide.unpackArchive(archive, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  pyodide.runPython("import importlib; importlib.invalidate_caches(); import numpy.random");
}

// If they cannot be kept, the next start is slower, and no worse.
async function keepDownloads() {
  while (toKeep.length) await quietly(toKeep.shift());
}

start().then(
  (pyodide) => {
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
    setTimeout(() => keepDownloads().then(() => tell("kept")), 200); // once the first answer is out
  },
  (error) => tell("error", String(error)),
);
