// An answer box, or a program to finish. What is typed and its mark are kept with the question as
// it was worded, so each set of numbers has its own, and the box shows those of the one on the
// screen.

import { say } from "./browser.js";
import { Editable } from "./editable.js";
import { queryOf } from "./numbers.js";
import { element } from "./panel.js";
import { busyWith, coming, running } from "./running.js";
import { asStored, hash, keyOf, renumbered, savedWork, storage } from "./saved.js";

// A question's words, without its number.
const wordingOf = (output) => output.querySelector("p")?.textContent.replace(/^\d+\. /, "");

export class Attempt extends Editable {
  asked = null; // the wording of the question that the text in the box is for
  mark = null; // what it is a mark `of`, the exercise's `label`, whether it is `right`, and `words`
  inherited = null; // the key of the text in the box, if that was saved without its numbers

  constructor(root, about, exercise) {
    super(root, about, exercise);
    this.argument = about.argument;
    this.label = parseInt(exercise.stored.querySelector("p").textContent);
    this.stored?.remove(); // the book's own run of it is no mark for the reader
    this.stored = null;
    this.verdict = element("p", { hidden: true });
    this.output.append(this.verdict);
  }

  // The question as it is on the screen.
  get wording() {
    return wordingOf(this.exercise.shown);
  }

  // It runs only when it is pressed.
  get behind() {
    return false;
  }

  get subject() {
    return { id: this.exercise.id, book: this.start, question: wordingOf(this.exercise.stored) };
  }

  get record() {
    const numbers = queryOf(this.exercise.numbers.texts);
    return { ...super.record, asked: this.asked, numbers, mark: this.mark };
  }

  put(text) {
    super.put(this.role === "attempt" ? renumbered(text, this.label) : text);
  }

  // Work from before 1.2 does not say which numbers it was for. It is shown with any that have none
  // of their own, until its mark or a change by the reader tells.
  load() {
    const unnumbered = keyOf(this.subject);
    this.asked = this.wording;
    this.key = `${unnumbered}:${hash(this.asked ?? "")}`;
    this.inherited = !savedWork(this.key) && savedWork(unnumbered) ? unnumbered : null;
    const saved = savedWork(this.inherited ?? this.key);
    this.mark = saved?.mark ?? null;
    this.undone = null;
    this.note = "";
    this.forget();
    this.show(saved);
    if (this.inherited && this.marked) this.save();
  }

  save() {
    super.save();
    if (!this.unsaved) this.disinherit();
  }

  changed() {
    super.changed();
    if (!this.edited) this.disinherit();
  }

  disinherit() {
    if (this.inherited) storage.remove(this.inherited);
    this.inherited = null;
  }

  // Whether its mark is for what is now in the box.
  get marked() {
    return Boolean(this.mark) && this.mark.of === this.markedFor(this.source, this.mark.label);
  }

  // A mark keeps the `label` that its exercise had, so that it holds when the exercise is moved.
  markedFor(source, label) {
    return hash(`${label}. ${this.asked}\0${asStored(source, label)}`);
  }

  begin(steps, set) {
    super.begin(steps, set);
    this.keep(null);
  }

  keep(mark) {
    this.mark = mark;
    if (this.edited) this.save();
  }

  add(kind, value) {
    super.add(kind, value);
    const verdict = this.body.querySelector(".hs-verdict");
    if (!verdict) return;
    verdict.remove();
    const right = verdict.matches(".hs-right");
    const changed = this.ranAs.find(({ cell }) => cell.role === "code" && cell.edited)?.cell;
    let words = verdict.textContent;
    if (changed && !right) {
      words += ` It ran with your edit of ${changed.name}: if it uses that cell, Reset it.`;
    }
    this.judge(right, words);
  }

  judge(right, words) {
    const { label } = this;
    this.keep({ of: this.markedFor(this.ranAs.at(-1).source, label), label, right, words });
  }

  reset() {
    if (!this.edited) this.keep(null);
    super.reset();
  }

  whose() {
    if (this.argument) {
      return this.edited ? "Kept in this browser, to hand in. It is not marked." : "";
    }
    if (this.role === "answer" || (this.ranAs === null && !this.verdict.hidden)) return "";
    return super.whose();
  }

  refreshVerdict() {
    const { words, right } = this.marked ? this.mark : { words: "", right: false };
    this.verdict.hidden = !this.marked;
    say(this.verdict, words);
    this.verdict.className = words && right ? "hs hs-verdict hs-right" : "hs hs-verdict";
  }

  refresh() {
    if (this.asked !== this.wording && !coming(this.exercise)) this.load();
    this.refreshVerdict();
    this.body.hidden = this.ranAs === null;
    // An answer is marked in a moment, so it can be stopped only while it waits for its turn.
    const waiting = busyWith(this) && !running(this);
    this.buttons.stop.hidden = this.role === "answer" && !waiting;
    super.refresh();
    const hasOutput = !this.body.hidden && this.body.hasChildNodes();
    this.output.hidden = !this.verdict.textContent && !hasOutput;
    this.showState();
  }
}
