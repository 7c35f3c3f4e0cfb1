// One cell of a chapter, and its output. running.js decides what runs.

import { numbers, same } from "./numbers.js";
import { element } from "./panel.js";
import { site } from "./places.js";

// By itself, it only shows something: a sentence, a question, or its hint and solution.
export class Cell {
  ranAs = null; // the steps behind the reader's output: each is a cell and the source that it had
  ranWith = null; // and the set of numbers that they had
  approved = null; // an edit that the reader has asked to be run
  failed = false;
  note = "";
  edited = false;
  bar = null; // its buttons, if it can be typed in
  replacing = false; // whether the output on show is only waiting for its successor
  #opened = []; // whether each of that output's folds was open

  // `about` is what live_cells.py says of the cell, with its source. A box for an answer, and a
  // question's help, belong to an `exercise`.
  constructor(root, about, exercise = null) {
    this.root = root;
    this.id = about.id;
    this.role = about.role;
    this.original = about.source;
    this.makes = about.makes;
    this.exercise = exercise;
    this.stored = root.querySelector(".cell_output"); // the book's own output
    this.body = element("div");
    this.output = element("div", { className: "cell_output hs-yours", hidden: true }, this.body);
    (this.stored?.parentElement ?? root).append(this.output); // which may be a fold
  }

  get source() {
    return this.original;
  }

  // The numbers of the output that is on show.
  get numbers() {
    return this.ranAs ? this.ranWith : numbers.book;
  }

  // Those that it should have.
  get wanted() {
    if (this.role === "exercise") return numbers.questions;
    return this.exercise?.numbers ?? numbers.chapter;
  }

  get behind() {
    return this.role !== "checks" && !same(this.numbers, this.wanted);
  }

  // What a message calls it.
  get name() {
    if (this.role === "checks") return "the set-up";
    if (this.role === "exercise") return "a question";
    if (!this.bar) return "the chapter’s wording";
    const [firstLine] = this.source.trim().split("\n");
    return `the cell that begins “${firstLine.slice(0, 30)}”`;
  }

  // The output that is on show: the book's or the reader's.
  get shown() {
    return this.output.hidden && this.stored ? this.stored : this.body;
  }

  // Go back to the book's output.
  forget() {
    this.ranAs = null;
    this.failed = false;
  }

  // Get ready for the output of these steps, run with this set of numbers.
  begin(steps, set) {
    this.#opened = [...this.shown.querySelectorAll("details")].map(({ open }) => open);
    this.ranAs = steps;
    this.ranWith = set;
    this.failed = false;
    this.note = "";
    // Wording stays in place until its successor comes, so that the page does not jump.
    this.replacing = !this.bar;
    if (!this.replacing) {
      this.body.replaceChildren();
    } else if (this.output.hidden && this.role !== "panel") {
      this.body.innerHTML = this.stored?.innerHTML ?? "";
    }
  }

  // Add some output, which is either "printed" text or "shown" markup.
  add(kind, value) {
    this.clear();
    if (kind === "printed") this.#addText(value);
    else this.#addMarkup(value);
  }

  #addText(text) {
    const continues = this.body.lastElementChild?.matches("pre");
    if (!continues) this.body.append(element("pre", { tabIndex: 0 }));
    this.body.lastElementChild.append(text);
  }

  #addMarkup(html) {
    this.body.insertAdjacentHTML("beforeend", html);
    for (const link of this.body.querySelectorAll("a[data-page]")) {
      link.href = new URL(link.dataset.page, site);
    }
    this.body.querySelectorAll("details").forEach((fold, index) => {
      if (this.#opened[index]) fold.open = true;
    });
  }

  // Drop the wording that was waiting for a successor, once that has come or is not going to.
  clear() {
    if (this.replacing) this.body.replaceChildren();
    this.replacing = false;
  }

  refresh() {
    this.output.hidden = this.ranAs === null;
    if (this.stored) this.stored.hidden = !this.output.hidden;
  }
}
