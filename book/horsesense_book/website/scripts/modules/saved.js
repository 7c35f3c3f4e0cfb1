// What a reader has typed in a chapter, as the browser keeps it. Each piece of work is one record:
//
//   id        the cell's id in the notebook, or for an answer or a program that of its exercise
//   book      the text that the cell began with
//   question  an exercise's words for the book's parameters, without its number
//   asked     its words as they were on the screen
//   numbers   the parameters that it was asked with, as in an address
//   text      what the reader typed
//   mark      the verdict on it
//
// The key is made from the first four. So a cell finds only what was typed against the text that
// it has now, and new work never replaces what was typed against another. earlier.js shows that.

import { storageFor } from "./storage.js";

export const storage = storageFor("cell");

// A number of 32 bits for a text. Saved keys and marks depend on it, so it must never change.
export function hash(text) {
  let sum = 7;
  for (const letter of text) sum = (Math.imul(sum, 31) + letter.codePointAt(0)) >>> 0;
  return sum;
}

// A program ends by calling its check, whose number changes when the exercises are moved. Keys and
// marks are made from that call as version 1.1 wrote it.
const CHECK = /\b(check_\d+|q\d+\.check)\(/g;
export const renumbered = (code, label) => code.replace(CHECK, `q${label}.check(`);
export const asStored = (code, label) => code.replace(CHECK, `check_${label}(`);

export function keyOf({ id, book, question }) {
  const typedAgainst = question ? `${question}\0${asStored(book, 0)}` : book;
  return `v2:${id}:${hash(typedAgainst)}`;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export function savedWork(key) {
  const record = parsed(storage.get(key));
  return typeof record?.text === "string" ? record : null;
}

export function allWork() {
  const keys = storage.keys().filter((key) => key.startsWith("v2:"));
  const records = keys.sort().map((key) => ({ key, ...savedWork(key) }));
  return records.filter(({ text }) => text !== undefined);
}

// Version 1 kept bare text under `v1-` or `link-` and a hash of the cell's code, and a mark under
// `mark-` and that key. `oldKeys` says which cell each key stood for. The result is a key and a
// record.
function fromVersion1(old, oldKeys) {
  const [kind, code] = old.split("-");
  const { id = "", label, question, book, earlier } = oldKeys[kind === "link" ? kind : old] ?? {};
  const text = storage.get(old);
  if (!question) return [`v2:${id}:${code}`, { id, text }];
  const mark = parsed(storage.get(`mark-${old}`));
  // Two releases used this key for different questions, and only the second of them saved marks.
  if (earlier && !mark) return [`v2::${code}`, { id: "", text, candidates: [earlier, question] }];
  const record = { id, book, question, text, mark: mark && { ...mark, label } };
  return [keyOf(record), record];
}

export function migrate(oldKeys) {
  for (const old of storage.keys().filter((key) => /^(v1|link)-/.test(key))) {
    const [usual, record] = fromVersion1(old, oldKeys);
    let key = usual;
    while (storage.get(key) !== null) key += "+"; // a tab of an old edition has been used since
    if (!storage.set(key, JSON.stringify(record))) continue;
    storage.remove(old);
    storage.remove(`mark-${old}`);
  }
}
