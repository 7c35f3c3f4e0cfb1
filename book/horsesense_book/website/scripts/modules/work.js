// The end of a chapter's exercises: the reader's name, "Download my work" and "Start afresh".

import { linkLeft } from "./address.js";
import { saveNotebook } from "./downloads.js";
import { earlierWork, otherNumbers } from "./earlier.js";
import { filesIn, forgetFiles } from "./files.js";
import { notebookToHandIn, outcome } from "./handing-in.js";
import { described } from "./numbers.js";
import { element } from "./panel.js";
import { numbersOnScreen, questionsComing } from "./questions.js";
import { asked, watch } from "./running.js";
import { storage } from "./saved.js";
import { withRole } from "./steps.js";
import { storageFor } from "./storage.js";

const NOT_THE_LINKS =
  "The questions on the screen are not those of your link. A button above them brings those back.";
// Marks, vowel signs and joiners are parts of a name's letters in many scripts.
const WORD = /(?:[\p{L}\p{M}\p{N}]|\u200c|\u200d)+/gu;

const pupil = storageFor("student");

function fileName(student) {
  const chapter = location.pathname.split("/").pop().replace(".html", "");
  const words = student.normalize().match(WORD) ?? ["my-work"];
  return `${chapter}-${words.join("-")}.ipynb`;
}

// What the reader is told of the file that has been saved.
function receipt(student) {
  const { texts } = numbersOnScreen();
  const said = [
    `Saved as ${fileName(student)}, with the questions for ${described(texts)}`,
    "and your answers, marks and edits.",
  ];
  if (!student) said.push("It has no name in it: to add yours, type it here and download again.");
  const outcomes = withRole("answer", "attempt").map(outcome);
  if (outcomes.includes("Not checked")) said.push("Some answers have not been checked.");
  if (otherNumbers().length) said.push("Your answers for other numbers are not in it.");
  if (earlierWork().length) said.push("Your work from an earlier edition is at its end.");
  for (const { name } of filesIn(texts)) said.push(`It reads ${name}, so hand that in with it.`);
  return said.join(" ");
}

function startAfresh() {
  if (!confirm("Clear the name, and all the edits, answers and marks in this chapter?")) return;
  for (const key of storage.keys()) storage.remove(key);
  pupil.remove("name");
  forgetFiles();
  location.reload();
}

function nameField() {
  const field = element("input", {
    type: "text",
    placeholder: "Your name",
    ariaLabel: "Your name",
  });
  field.value = pupil.get("name") ?? "";
  field.oninput = () => pupil.set("name", field.value);
  return field;
}

export function offerDownload(notebook) {
  const caution = element("span", { className: "hs-whose" });
  const field = nameField();
  const said = element("span", { className: "hs-whose", role: "status" });
  let waiting = false; // a download has been asked for, and there are marks still to come

  function download() {
    waiting = questionsComing() || withRole("answer", "attempt").some(asked);
    if (waiting) {
      said.textContent = "Your work will be saved as soon as it has been marked…";
      return;
    }
    const student = field.value.trim();
    saveNotebook(fileName(student), JSON.stringify(notebookToHandIn(notebook, student), null, 1));
    said.textContent = receipt(student);
  }

  watch(() => {
    caution.textContent = linkLeft() ? NOT_THE_LINKS : "";
    if (waiting) download();
  });
  const bar = element(
    "div",
    { id: "my-work", className: "hs hs-run hs-hand-in" },
    caution,
    field,
    element("button", { onclick: download }, "Download my work"),
    element("button", { onclick: startAfresh }, "Start afresh"),
    said,
  );
  withRole("exercise")[0].root.closest("section").append(bar);
}
