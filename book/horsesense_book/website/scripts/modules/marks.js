// A line above each output that is not for the chapter's parameters says what it is for.

import { hosted } from "./host.js";
import { described, inWords, isBooks, listed, numbers, same } from "./numbers.js";
import { element } from "./panel.js";
import { booksTexts, form } from "./parameters.js";
import { catchUp, coming, press, watch } from "./running.js";
import { cells, withRole } from "./steps.js";

const OUTPUTS = ".cell:not(.tag_exercise, .tag_help, .tag_answer, .tag_attempt, .tag_parameters):has(> .cell_output:not(.hs-yours)), .tag_hide-output";

function wordsFor(set) {
  const [had, has] = [set.texts, numbers.chapter.texts];
  const names = Object.keys(form.fields).filter((name) => had[name] !== has[name]);
  if (same(set, numbers.chapter) || !names.length) return "";
  const texts = { ...booksTexts(names), ...had };
  const stated = names.filter((name) => texts[name] || !isBooks(set));
  const blank = names.filter((name) => !stated.includes(name));
  const parts = [inWords(Object.fromEntries(stated.map((name) => [name, texts[name]]))), blank.length && `its own ${listed(blank)}`];
  return `${isBooks(set) ? "The book’s" : "From before"}, for ${parts.filter(Boolean).join(", with ")}:`;
}

// The figure's `events` make the panel show the same thing.
function linkToPanel(figure) {
  const { id, events = {} } = JSON.parse(figure.dataset.live);
  const panel = document.getElementById(id).closest("[data-panel]");
  const onclick = () => hosted.get(panel)?.apply(Object.entries(events).map(([name, value]) => ({ name, value })));
  return element("a", { href: `#${id}`, onclick }, "See it for your numbers");
}

// The chapter's answer could be taken for that of the panel above it.
function unlikePanel(root) {
  const exploring = root.querySelector(".hs-answer") && withRole("panel")[0]?.differing().length;
  return exploring ? `For ${described(numbers.chapter.texts)}, and not for those in the panel:` : "";
}

// A figure has no `cell`, since the page cannot draw it again. It may lead to a panel that can.
function marker(root, cell) {
  const words = element("span");
  const again = () => {
    if (cell.role === "spare") press(cell);
    catchUp({ edits: true });
  };
  const button = element("button", { onclick: again }, "Work it out again");
  const figure = root.querySelector("figure[data-live]");
  const line = element("p", { className: "hs hs-books" }, words, cell ? button : "", figure ? linkToPanel(figure) : "");
  return () => {
    const waiting = Boolean(cell) && coming(cell);
    const behind = waiting && cell.role === "panel" ? "" : wordsFor(cell?.numbers ?? numbers.book);
    const text = behind || unlikePanel(root);
    if (words.textContent !== text) words.textContent = text;
    button.hidden = waiting || !behind;
    if (!text) line.remove();
    else if (!line.isConnected) root.querySelector(":is(:scope, details) > .cell_output").before(line);
  };
}

export function startMarks() {
  for (const root of document.querySelectorAll(OUTPUTS)) {
    watch(marker(root, cells.find((cell) => cell.root === root)));
  }
}
