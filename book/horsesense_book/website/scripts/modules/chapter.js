// The script of a chapter. Its panels start as they arrive, and its cells once the page is all there.

import "./host.js";
import { Attempt } from "./attempt.js";
import { Cell, Editable } from "./cell.js";
import { showEarlierWork } from "./earlier.js";
import { fileChoosers } from "./files.js";
import { linked } from "./parameters.js";
import { arrive, press } from "./running.js";
import { migrate } from "./saved.js";
import { books, cells, opening, outputs, settleOn, withRole } from "./steps.js";
import { offerDownload } from "./work.js";

const OUTPUTS = ".cell:not(.tag_answer, .tag_attempt, .tag_panel):has(> .cell_output), .tag_hide-output";

// `about` is what live_cells.py says of the cell, with its source.
function cellAt(root, about) {
  if (["wording", "panel", "exercise"].includes(about.role)) return new Cell(root, about);
  if (about.role === "help") return Object.assign(new Cell(root, about), { exercise: withRole("exercise").at(-1) });
  if (["answer", "attempt"].includes(about.role)) return new Attempt(root, about, withRole("exercise").at(-1));
  if (about.role !== "parameters") return new Editable(root, about);
  const parameters = new Editable(root, about, linked(about));
  parameters.bar.after(...fileChoosers(parameters, () => press(parameters)));
  return parameters;
}

function start() {
  const { notebook, oldKeys } = JSON.parse(document.getElementById("hs-chapter").textContent);
  migrate(oldKeys);
  outputs.push(...document.querySelectorAll(OUTPUTS));
  for (const root of document.querySelectorAll("[data-cell]")) {
    const about = JSON.parse(root.dataset.cell);
    const { source } = notebook.cells.find(({ id }) => id === about.id) ?? about;
    const cell = cellAt(root, { ...about, source });
    cells.push(cell);
    cell.load?.();
  }
  opening.push(...withRole("parameters", "checks"));
  settleOn(books(opening), {});
  arrive();
  showEarlierWork();
  if (location.protocol !== "file:" && withRole("exercise").length) offerDownload(notebook);
}

if (document.readyState === "loading") document.addEventListener("readystatechange", start, { once: true });
else start();
