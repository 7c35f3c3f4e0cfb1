// Run under Node by the build, in a folder that holds Pyodide and the package, to save an image of
// Python's memory there. The same files must give the same image, or every deploy would change its
// address. So Python is shown no clock, no random numbers and no path of this machine.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const setup = JSON.parse(process.argv[2]);
process.argv[1] = "python";
Date.now = () => 0;
performance.now = () => 0;
const notRandom = (bytes) => bytes.fill(7);
const nodeCrypto = createRequire(import.meta.url)("node:crypto");
nodeCrypto.randomFillSync = notRandom;
crypto.getRandomValues = notRandom;

// What the compiler left in memory that is free again would be a tenth of the download. So take
// every free block, from the large to the small, fill it with zeros, and give it back.
function blankFreeMemory(module) {
  const taken = [];
  const end = module._sbrk(0);
  for (let size = 2 ** 16; size >= 8; size /= 2) {
    let block = module._malloc(size);
    while (block + size <= end) {
      module.HEAPU8.fill(0, block, block + size);
      taken.push(block);
      block = module._malloc(size);
    }
    module._free(block); // the first that needed new memory
  }
  for (const block of taken) module._free(block);
}

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const pyodide = await loadPyodide({
  indexURL: "./",
  _makeSnapshot: true,
  env: { _: "python", TZ: "UTC", LANG: "C.UTF-8" },
});
pyodide.FS.writeFile(setup.archive, readFileSync("horsesense.zip"));
pyodide.runPython(setup.imports);
pyodide.runPython("__import__('gc').collect()");
blankFreeMemory(pyodide._module);
writeFileSync("image", pyodide.makeMemorySnapshot());
