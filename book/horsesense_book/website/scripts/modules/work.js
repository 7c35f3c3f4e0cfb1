// "Download my work": the chapter's own notebook, with the reader's text and marks put into it.

import { linkLeft } from "./address.js";
import { saveNotebook } from "./downloads.js";
import { earlierWork, occasion, otherNumbers } from "./earlier.js";
import { filesIn, forgetFiles } from "./files.js";
import { described } from "./numbers.js";
import { element } from "./panel.js";
import { form } from "./parameters.js";
import { numbersOnScreen, questionsComing } from "./questions.js";
import { asked, watch } from "./running.js";
import { storage } from "./saved.js";
import { cells, withRole } from "./steps.js";
import { storageFor } from "./storage.js";

const pupil = storageFor("student");

const shownAs = (text) => ({ output_type: "display_data", data: { "text/plain": text }, metadata: {} });
const asText = (words) => words.replace(/[!-/:-@[-`{-~]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const indented = (text) => text.replace(/^/gm, "    ");
const proseCell = (id, ...paragraphs) => ({ id, cell_type: "markdown", source: paragraphs.join("\n\n"), metadata: {} });
const codeCell = (id, source) => ({ id, cell_type: "code", source, metadata: {}, outputs: [], execution_count: null });

const GUARD = `# An error in one cell does not keep the others from being marked.
from horsesense.notebook import mark_past_errors

mark_past_errors()`;

function outcome(cell) {
  if (!cell.edited) return "Not answered";
  if (cell.argument) return "Written, for you to read";
  if (!cell.verdict.textContent) return "Not checked";
  return cell.mark.right ? "Right" : "Not yet";
}

function cover(student) {
  const rows = withRole("answer", "attempt").map((cell) => `| ${cell.label} | ${outcome(cell)} |`);
  const whose = student ? asText(student) : "a student who gave no name";
  const words = `**The work of ${whose}**, for ${asText(described(numbersOnScreen().texts))}. This table is as the site marked it. Running the cells gives a fresh mark under each exercise.`;
  const more = earlierWork().length ? ["There is also work from an earlier edition, at the end. It is not marked."] : [];
  return proseCell("my-work", words, ["| Exercise | Mark |", "| --- | --- |", ...rows].join("\n"), ...more);
}

// One of the notebook's cells as the reader has it, with any cells that must go beside it.
function handedIn(stored) {
  if (stored.cell_type !== "code") return [stored];
  const cell = cells.find(({ id }) => id === stored.id);
  const own = { ...stored, source: cell?.source ?? stored.source };
  const { source: parameters } = numbersOnScreen();
  if (cell?.role === "spare") return [];
  if (stored.id === form.id) return [{ ...stored, source: parameters }, codeCell("my-guard", GUARD)];
  own.metadata = { ...stored.metadata, tags: [...(stored.metadata.tags ?? []), "raises-exception"] };
  if (cell?.role === "exercise") own.outputs = [shownAs(cell.shown.querySelector("p").textContent)];
  if (cell?.verdict?.textContent) own.outputs = [shownAs(cell.verdict.textContent)];
  if (cell?.argument && cell.edited) own.outputs = [shownAs(cell.text.get())];
  // On the page, an edit cannot change the numbers that the questions are asked with.
  const afterEdits = cell === withRole("exercise")[0] && withRole("checks", "code").some(({ edited }) => edited);
  const setUp = withRole("checks").map(({ original }, index) => codeCell(`my-checks-again-${index}`, original));
  const again = afterEdits ? [codeCell("my-parameters-again", parameters), ...setUp] : [];
  return [...again, own];
}

// On the page no cell sees a spare one, so here it goes last with the earlier work, and is not run.
function appendix() {
  const spares = withRole("spare").filter(({ edited }) => edited);
  const earlier = earlierWork().map((work) => {
    const questions = occasion(work)[1].map((words) => `> ${asText(words)}`);
    return [`From an earlier edition${["", ", for this question", ", for one of these questions"][questions.length]}:`, ...questions, indented(work.text)];
  });
  const parts = [...earlier, ...spares.map(({ source }) => ["From the spare cell:", indented(source)])];
  return parts.map((paragraphs, index) => proseCell(`my-notes-${index}`, ...paragraphs));
}

// Marks, vowel signs and joiners are parts of a name's letters in many scripts.
function fileName(student) {
  const chapter = location.pathname.split("/").pop().replace(".html", "");
  const words = student.normalize().match(/(?:[\p{L}\p{M}\p{N}]|\u200c|\u200d)+/gu);
  return `${[chapter, ...(words ?? ["my-work"])].join("-")}.ipynb`;
}

// The result says what was saved.
function downloadWork(notebook, student) {
  const [title, ...rest] = notebook.cells.flatMap(handedIn);
  const work = { ...notebook, cells: [title, cover(student), ...rest, ...appendix()] };
  saveNotebook(fileName(student), JSON.stringify(work, null, 1));
  const { texts } = numbersOnScreen();
  const said = [`Saved as ${fileName(student)}, with the questions for ${described(texts)} and your answers, marks and edits.`];
  if (!student) said.push("It has no name in it: to add yours, type it here and download again.");
  if (withRole("answer", "attempt").some((cell) => outcome(cell) === "Not checked")) said.push("Some answers have not been checked.");
  if (otherNumbers().length) said.push("Your answers for other numbers are not in it.");
  if (earlierWork().length) said.push("Your work from an earlier edition is at its end.");
  said.push(...filesIn(texts).map(({ name }) => `It reads ${name}, so hand that in with it.`));
  return said.join(" ");
}

function startAfresh() {
  if (!confirm("Clear the name, and all the edits, answers and marks in this chapter?")) return;
  for (const key of storage.keys()) storage.remove(key);
  pupil.remove("name");
  forgetFiles();
  location.reload();
}

export function offerDownload(notebook) {
  const said = element("span", { className: "hs-whose", role: "status" });
  const student = element("input", { type: "text", placeholder: "Your name", ariaLabel: "Your name", value: pupil.get("name") ?? "" });
  student.oninput = () => pupil.set("name", student.value);
  let wanted = false;
  const downloadWhenReady = () => {
    if (!wanted) return;
    wanted = questionsComing() || withRole("answer", "attempt").some(asked);
    said.textContent = wanted ? "Your work will be saved as soon as it has been marked…" : downloadWork(notebook, student.value.trim());
  };
  const download = () => {
    wanted = true;
    downloadWhenReady();
  };
  const caution = element("span", { className: "hs-whose" });
  watch(() => {
    caution.textContent = linkLeft() ? "The questions on the screen are not those of your link. A button above them brings those back." : "";
    downloadWhenReady();
  });
  const buttons = [element("button", { onclick: download }, "Download my work"), element("button", { onclick: startAfresh }, "Start afresh")];
  withRole("exercise")[0].root.closest("section").append(element("div", { id: "my-work", className: "hs hs-run hs-hand-in" }, caution, student, ...buttons, said));
}
