// Files that a reader chooses for a chapter's parameters. They stay in this browser, in Base64. Two
// files in use never share a name, so a set of numbers that names one always means the same.

import { numbers, textsOf } from "./numbers.js";
import { element, inBase64 } from "./panel.js";
import { allWork } from "./saved.js";
import { storageFor } from "./storage.js";

const LIMIT = 10_000_000; // bytes, as for the command
// A megabyte in Base64. A larger file could leave no room for games and answers, so it is not
// stored.
const LARGEST_STORED = 1_333_336;

const storage = storageFor("file");
const chosen = new Map(storage.keys().map((name) => [name, { name, data: storage.get(name) }]));

// The files that some parameters name.
export const filesIn = (texts) => Object.values(texts).flatMap((text) => chosen.get(text) ?? []);
export const outlastsReload = ({ name }) => storage.get(name) !== null;

export function forgetFiles() {
  for (const key of storage.keys()) storage.remove(key);
}

function dropUnused() {
  const answered = allWork().map((work) => textsOf(work.numbers ?? ""));
  const inUse = [numbers.chapter.texts, numbers.questions.texts, ...answered].flatMap(filesIn);
  for (const file of chosen.values()) {
    if (inUse.includes(file)) continue;
    chosen.delete(file.name);
    storage.remove(file.name);
  }
}

// Keep a file. The result is the name that it has here.
export function keepFile({ name: own, data }) {
  dropUnused();
  const wanted = own.trim();
  let name = wanted;
  for (let copy = 2; chosen.has(name) && chosen.get(name).data !== data; copy++) {
    name = wanted.replace(/(\.\w+)?$/, ` (${copy})$1`);
  }
  chosen.set(name, { name, data });
  if (data.length <= LARGEST_STORED) storage.set(name, data);
  return name;
}

export function saveFile({ name, data }) {
  const href = `data:application/octet-stream;base64,${data}`;
  element("a", { href, download: name }).click();
}

export async function readFile(file) {
  if (file.size > LIMIT) throw new Error(`${file.name} is larger than the limit of 10 MB.`);
  const data = await inBase64(file).catch(() => null);
  if (data === null) throw new Error(`${file.name} could not be read.`);
  return { name: file.name, data };
}
