// A line above each output that is not for the chapter's parameters says what it is for.

import { say } from "./browser.js";
import { hosted } from "./host.js";
import { described, inWords, isBooks, listed, numbers, picked, same } from "./numbers.js";
import { element } from "./panel.js";
import { booksTexts, form } from "./parameters.js";
import { catchUp, coming, press, watch } from "./running.js";
import { cells, withRole } from "./steps.js";

// The cells that have an output of the book's. The questions say for themselves what they are for.
const UNMARKED = ".tag_exercise, .tag_help, .tag_answer, .tag_attempt, .tag_parameters";
const OUTPUTS = `.cell:not(${UNMARKED}):has(> .cell_output:not(.hs-yours)), .tag_hide-output`;

// The line for an output with this set of numbers. It names only those that are not the chapter's.
function wordsFor(set) {
  const differs = (name) => set.texts[name] !== numbers.chapter.texts[name];
  const names = Object.keys(form.fields).filter(differs);
  if (same(set, numbers.chapter) || !names.length) return "";
  const texts = { ...booksTexts(names), ...set.texts };
  // Where the book leaves a parameter blank, it has an example of its own.
  const blank = isBooks(set) ? names.filter((name) => !texts[name]) : [];
  const stated = picked(texts, (name) => names.includes(name) && !blank.includes(name));
  const phrases = [inWords(stated)];
  if (blank.length) phrases.push(`its own ${listed(blank)}`);
  const whose = isBooks(set) ? "The book’s" : "From before";
  return `${whose}, for ${phrases.filter(Boolean).join(", with ")}:`;
}

// The figure's `events` make the panel show the same thing.
function linkToPanel(figure) {
  const { id, events = {} } = JSON.parse(figure.dataset.live);
  const panel = document.getElementById(id).closest("[data-panel]");
  const toSend = Object.entries(events).map(([name, value]) => ({ name, value }));
  const onclick = () => hosted.get(panel)?.apply(toSend);
  return element("a", { href: `#${id}`, onclick }, "See it for your numbers");
}

// The chapter's answer could be taken for that of the panel above it.
function unlikePanel(root) {
  const exploring = root.querySelector(".hs-answer") && withRole("panel")[0]?.differing().length;
  if (!exploring) return "";
  return `For ${described(numbers.chapter.texts)}, and not for those in the panel:`;
}

// The result keeps one output's line up to date. A figure has no `cell`, since the page cannot draw
// it again. It may lead to a panel that can.
function marker(root, cell) {
  const words = element("span");
  const again = () => {
    if (cell.role === "spare") press(cell);
    catchUp({ edits: true });
  };
  const button = element("button", { onclick: again }, "Work it out again");
  const figure = root.querySelector("figure[data-live]");
  const line = element("p", { className: "hs hs-books" }, words);
  if (cell) line.append(button);
  if (figure) line.append(linkToPanel(figure));
  return () => {
    const waiting = Boolean(cell) && coming(cell);
    const behind = waiting && cell.role === "panel" ? "" : wordsFor(cell?.numbers ?? numbers.book);
    const text = behind || unlikePanel(root);
    say(words, text);
    button.hidden = waiting || !behind;
    if (!text) line.remove();
    else if (!line.isConnected) {
      root.querySelector(":is(:scope, details) > .cell_output").before(line);
    }
  };
}

export function startMarks() {
  for (const root of document.querySelectorAll(OUTPUTS)) {
    const cell = cells.find((each) => each.root === root);
    watch(marker(root, cell));
  }
}
