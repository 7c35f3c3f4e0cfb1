// Run under Node by the build, in a folder that holds Pyodide and the package, to save an image of
// Python's memory there. The same files must give the same image, or every deploy would change its
// address. So Python is shown no clock, no random numbers and no path of this machine.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const setup = JSON.parse(process.argv[2]);
process.argv[1] = "python";
Date.now = performance.now = () => 0;
createRequire(import.meta.url)("node:crypto").randomFillSync = crypto.getRandomValues = (bytes) => bytes.fill(7);

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const pyodide = await loadPyodide({ indexURL: "./", _makeSnapshot: true, env: { _: "python", TZ: "UTC", LANG: "C.UTF-8" } });
pyodide.FS.writeFile(setup.archive, readFileSync("horsesense.zip"));
pyodide.runPython(setup.imports);
writeFileSync("image", pyodide.makeMemorySnapshot());
