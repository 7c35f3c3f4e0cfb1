// Runs the package's own Python with Pyodide, off the page's main thread. The build puts SETUP
// above this text.
//
// Nearly all the time of a plain start goes on Python compiling its own source. So the build saves
// an image of Python's memory just after the imports, and a start loads that. A site built without
// Node has none, and the first visit makes its own. Pyodide calls this feature experimental:
// its version is pinned, and an image that fails is passed over.
//
// The page sends requests for browser.py's `handle`. Each message to the page is a `kind` and a
// `value`. While starting: "progress" with the share that has come, and then "ready". For each
// request: any news that running cells tell, and then "reply". In place of either end: "error".

const at = (name) => new URL(name, import.meta.url).href;
const OWN_IMAGES = `horsesense-python ${at("..")}`;
const STALL = 30_000; // milliseconds without a byte, before a download counts as cut off

const tell = (kind, value) => postMessage({ kind, value });
const fetchFromNetwork = fetch;
const total = Object.values(SETUP.sizes).reduce((sum, size) => sum + size, 0);
let received = 0;
let unkept = null; // an image that this start had to unpack or make

async function download(name, cache = "default") {
  const stalled = new AbortController();
  const patience = () => setTimeout(() => stalled.abort(), STALL);
  let timer = patience();
  const response = await fetchFromNetwork(at(name), { cache, signal: stalled.signal });
  if (!response.ok) throw new Error(`${response.status} for ${name}`);
  const parts = [];
  for (let reader = response.body.getReader(), part; (part = (await reader.read()).value); ) {
    clearTimeout(timer);
    timer = patience();
    parts.push(part);
    if (name in SETUP.sizes) tell("progress", (received += part.length) / total);
  }
  clearTimeout(timer);
  const whole = new Blob(parts);
  if (whole.size === (SETUP.sizes[name] ?? whole.size)) return whole;
  // The browser's cache may be holding what is left of an earlier cut.
  received -= whole.size;
  if (cache === "default") return download(name, "reload");
  throw new Error(`${name} is cut short`);
}

async function keep(image) {
  await caches.delete(OWN_IMAGES); // those of earlier builds
  await (await caches.open(OWN_IMAGES)).put(at("python.image"), new Response(image));
}

async function image() {
  const own = await self.caches?.match(at("python.image"), { cacheName: OWN_IMAGES }).catch(() => {});
  if (own || !SETUP.image || !self.DecompressionStream) return own?.arrayBuffer();
  const packed = await download(SETUP.image);
  return (unkept = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

async function start() {
  // Pyodide waits for ever if one of its own downloads fails, so it gets them from here.
  const kinds = { "pyodide.asm.wasm": "application/wasm", "python_stdlib.zip": "", "pyodide-lock.json": "" };
  const [{ loadPyodide }, { default: createPyodideModule }, archive, snapshot, ...files] = await Promise.all([
    import(at(`${SETUP.pyodide}pyodide.${SETUP.scripts}`)),
    import(at(`${SETUP.pyodide}pyodide.asm.${SETUP.scripts}`)),
    download("horsesense.zip").then((blob) => blob.arrayBuffer()),
    image(),
    ...Object.keys(kinds).map((name) => download(SETUP.pyodide + name)),
  ]);
  self.fetch = async (address, options) => {
    const index = Object.keys(kinds).findIndex((name) => String(address) === at(SETUP.pyodide + name));
    if (index < 0) return fetchFromNetwork(address, options);
    return new Response(files[index], { headers: { "Content-Type": Object.values(kinds)[index] } });
  };
  const boot = async (options) => {
    const pyodide = await loadPyodide({ indexURL: at(SETUP.pyodide), createPyodideModule, ...options });
    pyodide.FS.writeFile(SETUP.archive, new Uint8Array(archive));
    return pyodide;
  };
  try {
    if (snapshot) return await boot({ _loadSnapshot: snapshot });
  } catch (error) {
    console.warn(error);
  }
  const pyodide = await boot({ _makeSnapshot: true });
  pyodide.runPython(SETUP.imports);
  unkept = pyodide.makeMemorySnapshot();
  return pyodide;
}

start().then(
  (pyodide) => {
    const handle = pyodide.globals.get("handle");
    onmessage = ({ data: request }) => {
      try {
        tell("reply", handle(request, tell));
      } catch (error) {
        tell("error", String(error));
      }
    };
    tell("ready");
    // Kept once the first answer is out. If it cannot be, the next start is slower, and no worse.
    if (unkept) setTimeout(() => keep(unkept).catch(() => {}).finally(() => (unkept = null)), 200);
  },
  (error) => tell("error", String(error)),
);
