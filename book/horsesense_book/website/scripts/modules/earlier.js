// Work that was typed against a text which the book no longer has. An edit is offered under its
// cell. An answer, or an edit whose cell has gone, is shown at the chapter's end.

import { queryOf } from "./numbers.js";
import { element } from "./panel.js";
import { form, takeCode } from "./parameters.js";
import { allWork, keyOf, storage } from "./saved.js";
import { cells, withRole } from "./steps.js";

function workOffScreen() {
  const onScreen = cells.flatMap((cell) => [cell.key, cell.inherited]);
  return allWork().filter(({ key }) => !onScreen.includes(key));
}

// It answers one of today's exercises, as that is asked with other numbers.
function isForOtherNumbers({ key, numbers }) {
  const boxes = withRole("answer", "attempt");
  const box = boxes.find(({ subject }) => key.startsWith(`${keyOf(subject)}:`));
  return Boolean(box) && numbers !== queryOf(box.exercise.numbers.texts);
}

export const earlierWork = () => workOffScreen().filter((work) => !isForOtherNumbers(work));

// The other numbers that the reader has answers for, as in an address.
export function otherNumbers() {
  const answers = workOffScreen().filter(isForOtherNumbers);
  return [...new Set(answers.map(({ numbers }) => numbers))];
}

function numbered(question) {
  const box = withRole("answer").find(({ subject }) => subject.question === question);
  return box ? `${box.label}. ${question}` : question;
}

// The questions that some work may have been for. An edit of a cell has none.
export function questionsOf({ question, asked, candidates }) {
  if (candidates) return candidates.map(numbered);
  return question ? [asked ?? question] : [];
}

// A few words to introduce work that has no cell to go under.
function leadFor({ question, candidates }) {
  if (candidates) {
    return "You typed this for one of these two questions. The edition that saved it did not record which.";
  }
  if (question) return "You wrote this for a question that has since changed or gone.";
  return "You wrote this in a cell that has since changed or gone.";
}

function drop(work) {
  storage.remove(work.key);
  showEarlierWork();
}

function card(work, { lead, questions = [], buttons }) {
  const discard = () => {
    if (confirm("Discard this earlier work for good?")) drop(work);
  };
  return element(
    "div",
    { className: "hs hs-earlier" },
    element("p", {}, lead),
    ...questions.map((words) => element("blockquote", {}, words)),
    element("pre", { tabIndex: 0 }, work.text),
    element(
      "div",
      { className: "hs-run" },
      ...buttons,
      element("button", { onclick: discard }, "Discard it"),
    ),
  );
}

// A button that moves some work into a cell.
function takeButton(work, cell, words) {
  const take = () => {
    if (cell.edited && !confirm("Replace what you have typed there with this earlier work?")) {
      return;
    }
    cell.put(work.text);
    cell.changed();
    if (!cell.unsaved) storage.remove(work.key);
    showEarlierWork();
    cell.buttons.run.focus();
  };
  return element("button", { onclick: take }, words);
}

function offerUnder(cell, work) {
  const buttons = [takeButton(work, cell, "Use my edit")];
  if (work.question === cell.subject.question) {
    const lead = "You wrote this when the cell began with other code.";
    cell.root.append(card(work, { lead, buttons }));
  } else {
    const lead = "You wrote this for an earlier wording of the question.";
    cell.root.append(card(work, { lead, questions: [work.asked ?? work.question], buttons }));
  }
  cell.unfold();
}

function offerParameters(work) {
  const take = () => takeCode(work.text, () => drop(work));
  const lead = "You wrote this when the parameters were a cell of code.";
  const buttons = [element("button", { onclick: take }, "Use my edit")];
  form.root.append(card(work, { lead, buttons }));
}

// If it was for one of two questions, only the reader knows which.
function homelessCard(work) {
  const boxes = withRole("answer").filter(({ subject }) =>
    work.candidates?.includes(subject.question),
  );
  const buttons = boxes.map((box) => takeButton(work, box, `It was for exercise ${box.label}`));
  return card(work, { lead: leadFor(work), questions: questionsOf(work), buttons });
}

function showAtEnd(cards) {
  const heading = element("h2", {}, "Your work from an earlier edition");
  const section = element("section", { id: "earlier-work" }, heading, ...cards);
  document.querySelector("article.bd-article > section").append(section);
  const link = element("a", { href: "#earlier-work" }, "at the chapter’s end");
  const words = ["Some of your work from an earlier edition is ", link, "."];
  withRole("exercise")[0]?.root.before(element("p", { className: "hs hs-see-earlier" }, ...words));
}

// The cell that some work can be offered under. An edit has one, and so has a program, which began
// with some of the `book`'s code. An answer to another question has none.
function cellFor({ id, question, book }) {
  if (!question) return cells.find((cell) => cell.id === id && cell.bar && !cell.exercise);
  return book ? withRole("attempt").find(({ exercise }) => exercise.id === id) : undefined;
}

export function showEarlierWork() {
  const shown = document.querySelectorAll(".hs-earlier, #earlier-work, .hs-see-earlier");
  for (const old of shown) old.remove();
  const homeless = [];
  for (const work of earlierWork()) {
    const cell = cellFor(work);
    if (work.id === form.id) offerParameters(work);
    else if (cell) offerUnder(cell, work);
    else homeless.push(homelessCard(work));
  }
  if (homeless.length) showAtEnd(homeless);
}
