// A line above each output that is not for the chapter's parameters says what it is for.

import { inWords, isBooks, listed, numbers, same } from "./numbers.js";
import { element } from "./panel.js";
import { booksTexts, form } from "./parameters.js";
import { catchUp, coming, press, watch } from "./running.js";
import { cells } from "./steps.js";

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

// A figure has no `cell`, since the page cannot draw it again. It may lead to a panel that can.
function marker(root, cell) {
  const words = element("span");
  const again = () => {
    if (cell.role === "spare") press(cell);
    catchUp({ edits: true });
  };
  const button = element("button", { onclick: again }, "Work it out again");
  const live = root.querySelector("figure[data-live]")?.dataset.live;
  const link = live ? element("a", { href: `#${live}` }, "See it for your numbers") : "";
  const line = element("p", { className: "hs hs-books" }, words, cell ? button : link);
  return () => {
    const waiting = Boolean(cell) && coming(cell);
    const text = waiting && cell.role === "panel" ? "" : wordsFor(cell?.numbers ?? numbers.book);
    if (words.textContent !== text) words.textContent = text;
    button.hidden = waiting;
    if (!text) line.remove();
    else if (!line.isConnected) root.querySelector(":is(:scope, details) > .cell_output").before(line);
  };
}

export function startMarks() {
  for (const root of document.querySelectorAll(OUTPUTS)) {
    watch(marker(root, cells.find((cell) => cell.root === root)));
  }
}
