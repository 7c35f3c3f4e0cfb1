// Work that was typed against a text which the book no longer has. An edit is offered under its
// cell. An answer, or an edit whose cell has gone, is shown at the chapter's end.

import { queryOf } from "./numbers.js";
import { element } from "./panel.js";
import { form, takeCode } from "./parameters.js";
import { allWork, keyOf, storage } from "./saved.js";
import { cells, withRole } from "./steps.js";

const workOffScreen = () => allWork().filter(({ key }) => !cells.some((cell) => [cell.key, cell.inherited].includes(key)));

// It answers one of today's exercises, as that is asked with other numbers.
function isForOtherNumbers({ key, numbers }) {
  const box = withRole("answer", "attempt").find(({ subject }) => key.startsWith(`${keyOf(subject)}:`));
  return Boolean(box) && numbers !== queryOf(box.exercise.numbers.texts);
}

export const earlierWork = () => workOffScreen().filter((work) => !isForOtherNumbers(work));
// The other numbers that the reader has answers for, as in an address.
export const otherNumbers = () => [...new Set(workOffScreen().filter(isForOtherNumbers).map(({ numbers }) => numbers))];

function numbered(question) {
  const box = withRole("answer").find(({ subject }) => subject.question === question);
  return box ? `${box.label}. ${question}` : question;
}

// The question that some work was for, and a few words to introduce it.
export function occasion({ question, asked, candidates }) {
  if (candidates) return ["You typed this for one of these two questions. The edition that saved it did not record which.", candidates.map(numbered)];
  if (question) return ["You wrote this for a question that has since changed or gone.", [asked ?? question]];
  return ["You wrote this in a cell that has since changed or gone.", []];
}

function card(work, lead, questions, ...buttons) {
  const discard = () => {
    if (!confirm("Discard this earlier work for good?")) return;
    storage.remove(work.key);
    showEarlierWork();
  };
  return element(
    "div",
    { className: "hs hs-earlier" },
    element("p", {}, lead),
    ...questions.map((words) => element("blockquote", {}, words)),
    element("pre", { tabIndex: 0 }, work.text),
    element("div", { className: "hs-run" }, ...buttons, element("button", { onclick: discard }, "Discard it")),
  );
}

// A button that moves some work into a cell.
function taker(work, cell, words) {
  const take = () => {
    if (cell.edited && !confirm("Replace what you have typed there with this earlier work?")) return;
    cell.put(work.text);
    cell.changed();
    if (!cell.unsaved) storage.remove(work.key);
    showEarlierWork();
    cell.buttons.run.focus();
  };
  return element("button", { onclick: take }, words);
}

function offer(work, cell) {
  const reworded = work.question !== cell.subject.question;
  const lead = reworded ? "You wrote this for an earlier wording of the question." : "You wrote this when the cell began with other code.";
  cell.root.append(card(work, lead, reworded ? [work.asked ?? work.question] : [], taker(work, cell, "Use my edit")));
  cell.unfold();
}

function offerParameters(work) {
  const taken = () => {
    storage.remove(work.key);
    showEarlierWork();
  };
  const button = element("button", { onclick: () => takeCode(work.text, taken) }, "Use my edit");
  form.root.append(card(work, "You wrote this when the parameters were a cell of code.", [], button));
}

// Only the reader knows which of two questions it was for.
function claims(work) {
  const boxes = withRole("answer").filter(({ subject }) => work.candidates?.includes(subject.question));
  return boxes.map((box) => taker(work, box, `It was for exercise ${box.label}`));
}

function cellFor({ id, question, book }) {
  if (!question) return cells.find((cell) => cell.id === id && cell.bar && !cell.exercise);
  return book ? withRole("attempt").find(({ exercise }) => exercise.id === id) : undefined;
}

export function showEarlierWork() {
  for (const old of document.querySelectorAll(".hs-earlier, #earlier-work, .hs-see-earlier")) old.remove();
  const homeless = [];
  for (const work of earlierWork()) {
    const cell = cellFor(work);
    if (work.id === form.id) offerParameters(work);
    else if (cell) offer(work, cell);
    else homeless.push(card(work, ...occasion(work), ...claims(work)));
  }
  if (!homeless.length) return;
  const heading = element("h2", {}, "Your work from an earlier edition");
  document.querySelector("article.bd-article > section").append(element("section", { id: "earlier-work" }, heading, ...homeless));
  const link = element("a", { href: "#earlier-work" }, "at the chapter’s end");
  const notice = element("p", { className: "hs hs-see-earlier" }, "Some of your work from an earlier edition is ", link, ".");
  withRole("exercise")[0]?.root.before(notice);
}
