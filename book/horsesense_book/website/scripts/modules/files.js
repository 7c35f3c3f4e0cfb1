// Files that a reader chooses for a chapter's parameters. They stay in this browser, each in Base64
// under its own name, for as long as the parameters that are typed or that were last run name them.

import { element } from "./panel.js";
import { settled } from "./steps.js";
import { storageFor } from "./storage.js";

const LIMIT = 10_000_000; // bytes, as for the command
const KEPT = 1_000_000; // a larger file could leave no room for saved games and answers

const storage = storageFor("file");
const chosen = new Map(storage.keys().map((name) => [name, { name, data: storage.get(name) }]));

// Those that some parameters name.
export const filesIn = (source) => [...chosen.values()].filter(({ name }) => [JSON.stringify(name), `'${name}'`].some((quoted) => source.includes(quoted)));

export function forgetFiles() {
  for (const key of storage.keys()) storage.remove(key);
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

// The code with a parameter set, on its last line if it has one. Its comment stays.
function withValue(source, parameter, value) {
  const line = [...source.matchAll(new RegExp(`^${parameter} *=.*?(?= {2}#|$)`, "gm"))].at(-1);
  const setting = `${parameter} = ${JSON.stringify(value)}`;
  return line ? source.slice(0, line.index) + setting + source.slice(line.index + line[0].length) : `${source}\n${setting}`;
}

function chooser(cell, parameter, run) {
  const input = element("input", { type: "file", hidden: true });
  const said = element("span", { className: "hs-whose", role: "status" });
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const data = file.size <= LIMIT && (await inBase64(file).catch(() => false));
    input.value = ""; // so that the same file can be chosen again, once it has been mended
    if (data === false) return (said.textContent = file.size > LIMIT ? `${file.name} is larger than the limit of 10 MB.` : `${file.name} could not be read.`);
    cell.put(withValue(cell.source, parameter, file.name));
    const inUse = filesIn(cell.source + settled[0].source);
    for (const old of chosen.values()) {
      if (inUse.includes(old) && old.name !== file.name) continue;
      chosen.delete(old.name);
      storage.remove(old.name);
    }
    chosen.set(file.name, { name: file.name, data });
    const kept = file.size <= KEPT && storage.set(file.name, data);
    said.textContent = kept ? "The file stays in this browser." : "This browser has no room to keep the file, so choose it again after a reload.";
    cell.changed();
    run();
  };
  const button = element("button", { onclick: () => input.click() }, "Choose a file for ", element("code", {}, parameter));
  return element("div", { className: "hs hs-run hs-choose" }, button, input, said);
}

// A button for each of the parameters' cell's `files`. Choosing one sets it, and calls `run`.
export const fileChoosers = (cell, run) => cell.files.map((parameter) => chooser(cell, parameter, run));
