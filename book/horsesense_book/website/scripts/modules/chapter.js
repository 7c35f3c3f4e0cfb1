// The script of a chapter. Its panels start as they arrive, and its cells once the page is all
// there.

import { Attempt } from "./attempt.js";
import { Cell } from "./cell.js";
import { showEarlierWork } from "./earlier.js";
import { Editable } from "./editable.js";
import { PanelCell } from "./exploring.js";
import { hangLines } from "./lines.js";
import { startMarks } from "./marks.js";
import { numbers } from "./numbers.js";
import { startForm } from "./parameters.js";
import { startQuestions } from "./questions.js";
import { carryOn } from "./running.js";
import { migrate } from "./saved.js";
import { cells, withRole } from "./steps.js";
import { offerDownload } from "./work.js";

// What live_cells.py says of a cell, with its source. The site's own cells are in no notebook, and
// carry their source with them.
function aboutCell(root, notebook) {
  const about = JSON.parse(root.dataset.cell);
  const inNotebook = notebook.cells.find(({ id }) => id === about.id);
  return inNotebook ? { ...about, source: inNotebook.source } : about;
}

function cellAt(root, about) {
  const exercise = withRole("exercise").at(-1);
  if (about.role === "panel") return new PanelCell(root, about);
  if (["wording", "exercise"].includes(about.role)) return new Cell(root, about);
  if (about.role === "help") return new Cell(root, about, exercise);
  if (["answer", "attempt"].includes(about.role)) return new Attempt(root, about, exercise);
  return new Editable(root, about);
}

function start() {
  const { notebook, oldKeys } = JSON.parse(document.getElementById("hs-chapter").textContent);
  migrate(oldKeys);
  document.querySelectorAll(".cell:not([data-live-cell]) .cell_input pre").forEach(hangLines);
  for (const root of document.querySelectorAll("[data-cell]:not([data-parameters])")) {
    const cell = cellAt(root, aboutCell(root, notebook));
    cells.push(cell);
    cell.load?.();
  }
  const parameters = document.querySelector("[data-parameters]");
  const { id, source } = aboutCell(parameters, notebook);
  numbers.book.source = source;
  startForm(parameters, id);
  startQuestions();
  startMarks();
  showEarlierWork();
  carryOn();
  if (location.protocol !== "file:" && withRole("exercise").length) offerDownload(notebook);
}

if (document.readyState === "loading") {
  document.addEventListener("readystatechange", start, { once: true });
} else {
  start();
}
