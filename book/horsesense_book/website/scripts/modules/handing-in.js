// The notebook that a reader hands in: the chapter's own, with their text and marks put into it.

import { earlierWork, questionsOf } from "./earlier.js";
import { described } from "./numbers.js";
import { form } from "./parameters.js";
import { numbersOnScreen } from "./questions.js";
import { cells, withRole } from "./steps.js";

const GUARD = `# An error in one cell does not keep the others from being marked.
from horsesense.notebook import mark_past_errors

mark_past_errors()`;

// What earlier work is introduced with, by how many questions it may have been for.
const EARLIER = [
  "From an earlier edition:",
  "From an earlier edition, for this question:",
  "From an earlier edition, for one of these questions:",
];

const PUNCTUATION = /[!-/:-@[-`{-~]/g; // all that ASCII has

// Words that Markdown will show as they are.
const asText = (words) => words.replace(PUNCTUATION, (sign) => `&#${sign.charCodeAt(0)};`);
const indented = (text) => text.replace(/^/gm, "    ");

function proseCell(id, paragraphs) {
  return { id, cell_type: "markdown", source: paragraphs.join("\n\n"), metadata: {} };
}

function codeCell(id, source) {
  return { id, cell_type: "code", source, metadata: {}, outputs: [], execution_count: null };
}

export function outcome(box) {
  if (!box.edited) return "Not answered";
  if (box.argument) return "Written, for you to read";
  if (!box.verdict.textContent) return "Not checked";
  return box.mark.right ? "Right" : "Not yet";
}

function cover(student) {
  const whose = student ? asText(student) : "a student who gave no name";
  const forNumbers = asText(described(numbersOnScreen().texts));
  const rows = withRole("answer", "attempt").map((box) => `| ${box.label} | ${outcome(box)} |`);
  const paragraphs = [
    `**The work of ${whose}**, for ${forNumbers}. This table is as the site marked it. ` +
      "Running the cells gives a fresh mark under each exercise.",
    ["| Exercise | Mark |", "| --- | --- |", ...rows].join("\n"),
  ];
  if (earlierWork().length) {
    paragraphs.push("There is also work from an earlier edition, at the end. It is not marked.");
  }
  return proseCell("my-work", paragraphs);
}

// What a teacher should see under a cell without running it, or null.
function wordsUnder(cell) {
  if (cell.argument && cell.edited) return cell.text.get();
  if (cell.verdict?.textContent) return cell.verdict.textContent;
  return cell.role === "exercise" ? cell.shown.querySelector("p").textContent : null;
}

// A code cell as the reader has it. One that only draws has no `cell` on the page.
function readersCopy(stored, cell) {
  const tags = [...(stored.metadata.tags ?? []), "raises-exception"];
  const copy = { ...stored, metadata: { ...stored.metadata, tags } };
  if (!cell) return copy;
  copy.source = cell.source;
  const words = wordsUnder(cell);
  if (words !== null) {
    copy.outputs = [{ output_type: "display_data", data: { "text/plain": words }, metadata: {} }];
  }
  return copy;
}

// On the page, an edit cannot change the numbers that the questions are asked with. So if there are
// any edits, the notebook sets itself up again before its first question.
function setUpAgain() {
  if (!withRole("checks", "code").some(({ edited }) => edited)) return [];
  const checks = withRole("checks").map(({ original }, index) =>
    codeCell(`my-checks-again-${index}`, original),
  );
  return [codeCell("my-parameters-again", numbersOnScreen().source), ...checks];
}

// The cells that take the place of one of the notebook's.
function handedIn(stored) {
  if (stored.cell_type !== "code") return [stored];
  if (stored.id === form.id) {
    return [{ ...stored, source: numbersOnScreen().source }, codeCell("my-guard", GUARD)];
  }
  const cell = cells.find(({ id }) => id === stored.id);
  if (cell?.role === "spare") return [];
  const before = cell === withRole("exercise")[0] ? setUpAgain() : [];
  return [...before, readersCopy(stored, cell)];
}

function earlierNote(work) {
  const questions = questionsOf(work).map((words) => `> ${asText(words)}`);
  return [EARLIER[questions.length], ...questions, indented(work.text)];
}

// On the page no cell sees a spare one, so here it goes last with the earlier work, and is not run.
function appendix() {
  const spares = withRole("spare").filter(({ edited }) => edited);
  const notes = [
    ...earlierWork().map(earlierNote),
    ...spares.map(({ source }) => ["From the spare cell:", indented(source)]),
  ];
  return notes.map((paragraphs, index) => proseCell(`my-notes-${index}`, paragraphs));
}

export function notebookToHandIn(notebook, student) {
  const [title, ...rest] = notebook.cells.flatMap(handedIn);
  return { ...notebook, cells: [title, cover(student), ...rest, ...appendix()] };
}
