// "Download my work": the chapter's own notebook, with the reader's text and marks put into it.

import { earlierWork, occasion } from "./earlier.js";
import { filesIn, forgetFiles } from "./files.js";
import { element } from "./panel.js";
import { listed, visit } from "./parameters.js";
import { jobs } from "./running.js";
import { storage } from "./saved.js";
import { cells, opening, settled, signature, stepsOf, withRole } from "./steps.js";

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
  const words = `**The work of ${asText(student)}.** This table is as the site marked it. Running the cells gives a fresh mark under each exercise.`;
  const more = earlierWork().length ? ["There is also work from an earlier edition, at the end. It is not marked."] : [];
  return proseCell("my-work", words, ["| Exercise | Mark |", "| --- | --- |", ...rows].join("\n"), ...more);
}

// One of the notebook's cells as the reader has it, with any cells that must go beside it.
function handedIn(stored) {
  if (stored.cell_type !== "code") return [stored];
  const cell = cells.find(({ id }) => id === stored.id);
  const own = { ...stored, source: cell?.source ?? stored.source };
  if (cell?.role === "spare") return [];
  if (cell === opening.at(-1)) return [own, codeCell("my-guard", GUARD)];
  if (opening.includes(cell)) return [own];
  own.metadata = { ...stored.metadata, tags: [...(stored.metadata.tags ?? []), "raises-exception"] };
  if (cell?.role === "exercise") own.outputs = [shownAs(cell.shown.querySelector("p").textContent)];
  if (cell?.verdict?.textContent) own.outputs = [shownAs(cell.verdict.textContent)];
  if (cell?.argument && cell.edited) own.outputs = [shownAs(cell.text.get())];
  // On the page, an edit cannot change the numbers that the questions are asked with.
  const afterEdits = cell === withRole("exercise")[0] && withRole("code").some(({ edited }) => edited);
  const again = afterEdits ? opening.map(({ role, source }) => codeCell(`my-${role}-again`, source)) : [];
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

function downloadWork(notebook, said, student) {
  const name = location.pathname.split("/").pop().replace(".html", "");
  if (signature(stepsOf(opening)) !== signature(settled) || jobs.length) {
    opening[0].unfold();
    return (said.textContent = jobs.length ? "Wait for the running cell, or stop it." : "First run your parameters, at the top of the page, so that the questions and marks are yours.");
  }
  const others = cells.filter((cell) => cell.mark && cell.edited && cell.asked && cell.asked !== cell.wording);
  if (others.length) {
    const which = `exercise${others.length > 1 ? "s" : ""} ${listed(others.map(({ label }) => label)).join("")}`;
    return (said.textContent = `Not saved: you answered ${which} for other numbers. Open your own link again, or check ${others.length > 1 ? "them" : "it"} again here.`);
  }
  if (!student) return (said.textContent = "Type your name first.");
  const [title, ...rest] = notebook.cells.flatMap(handedIn);
  const work = { ...notebook, cells: [title, cover(student), ...rest, ...appendix()] };
  const file = new Blob([JSON.stringify(work, null, 1)], { type: "application/x-ipynb+json" });
  const link = element("a", { href: URL.createObjectURL(file), download: `${name}-${student.replace(/[^\p{L}\p{N}]+/gu, "-")}.ipynb` });
  link.click();
  const more = earlierWork().length ? " Your work from an earlier edition is at its end." : "";
  const files = filesIn(opening[0].source).map((each) => ` It reads ${each.name}, so hand that in with it.`);
  said.textContent = `Saved as ${link.download}, with your parameters, edits, answers and marks.${more}${files.join("")}`;
}

export function offerDownload(notebook) {
  const said = element("span", { className: "hs-whose", role: "status" });
  const student = element("input", { type: "text", placeholder: "Your name", ariaLabel: "Your name" });
  const download = element("button", { onclick: () => downloadWork(notebook, said, student.value.trim()) }, "Download my work");
  const afresh = () => {
    if (!confirm("Clear all the edits, answers and marks in this chapter?")) return;
    for (const key of storage.keys()) storage.remove(key);
    forgetFiles();
    visit.settled = null;
    location.reload();
  };
  const bar = element("div", { className: "hs hs-run hs-hand-in" }, student, download, element("button", { onclick: afresh }, "Start afresh"), said);
  withRole("exercise")[0].root.closest("section").append(bar);
}
