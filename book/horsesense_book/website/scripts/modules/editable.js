// A cell with something to type in, and buttons.

import { say } from "./browser.js";
import { Cell } from "./cell.js";
import { CodeBox } from "./code-box.js";
import { isBooks } from "./numbers.js";
import { element } from "./panel.js";
import {
  afterReset,
  asked,
  busyWith,
  press,
  progress,
  refreshAll,
  stop,
  warmUpEarly,
} from "./running.js";
import { keyOf, savedWork, storage } from "./saved.js";
import { cells, signature, stepsTo, unedited } from "./steps.js";

function answerField(inWords) {
  if (inWords) return element("textarea", { rows: 3, placeholder: "Your answer, in words" });
  return element("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    placeholder: "Your answer",
  });
}

export class Editable extends Cell {
  key = null; // where its text is saved
  unsaved = false; // whether the browser refused that
  undone = null; // the text that Reset took away

  constructor(root, about, exercise) {
    super(root, about, exercise);
    const isAnswer = this.role === "answer";
    this.start = isAnswer ? "" : about.source; // the text before the reader has typed
    this.output.setAttribute("aria-live", "polite");
    this.status = element("span", { className: "hs-whose", role: "status" });
    this.buttons = {
      run: element("button", { onclick: () => press(this) }, isAnswer ? "Check" : "Run"),
      stop: element("button", { onclick: () => this.#stop() }, "Stop"),
      reset: element("button", { onclick: () => this.reset() }, "Reset"),
      undo: element("button", { onclick: () => this.undo(), hidden: true }, "Undo reset"),
    };
    this.bar = element(
      "div",
      { className: "hs hs-run" },
      ...Object.values(this.buttons),
      this.status,
    );
    const input = root.querySelector(".cell_input");
    input.after(this.bar);
    this.text = isAnswer ? this.#askForAnswer(about.argument) : this.#offerCode(input);
  }

  // An `argument` is written in words, and is not marked.
  #askForAnswer(argument) {
    const field = answerField(argument);
    field.setAttribute("aria-label", "Your answer");
    field.addEventListener("input", () => this.changed());
    if (argument) {
      this.buttons.run.hidden = true;
    } else {
      field.addEventListener("keydown", ({ key }) => {
        if (key === "Enter") press(this);
      });
      field.addEventListener("focus", warmUpEarly);
    }
    this.bar.prepend(field);
    return {
      get: () => field.value,
      set: (value) => (field.value = value),
      focus: () => field.focus(),
    };
  }

  #offerCode(input) {
    const box = new CodeBox(input, {
      original: this.original,
      label: `Python code, cell ${cells.length + 1}`,
      changed: () => this.changed(),
      run: () => press(this),
    });
    input.addEventListener("focusin", () => box.useEditor().then(warmUpEarly));
    return box;
  }

  // An answer's cell is `q1.check("")`, and what is typed goes between its quotes as text.
  get source() {
    const typed = this.text.get();
    if (this.role !== "answer") return typed;
    return this.original.replace('""', () => JSON.stringify(typed));
  }

  // What the reader's text is typed against. saved.js says how that is kept.
  get subject() {
    return { id: this.id, book: this.start };
  }

  get record() {
    return { ...this.subject, text: this.text.get() };
  }

  put(text) {
    this.text.set(text);
  }

  load() {
    this.key = keyOf(this.subject);
    this.show(savedWork(this.key));
  }

  show(saved) {
    this.put(saved?.text ?? this.start);
    this.edited = this.text.get() !== this.start;
    if (!this.edited) return;
    this.unfold();
    this.text.useEditor?.(); // which colours it
  }

  save() {
    this.unsaved = !storage.set(this.key, JSON.stringify(this.record));
  }

  unfold() {
    this.root.querySelector(":scope > details")?.setAttribute("open", "");
  }

  changed() {
    this.edited = this.text.get() !== this.start;
    if (this.edited) this.save();
    else storage.remove(this.key);
    this.note = "";
    this.undone = null;
    refreshAll();
  }

  #stop() {
    if (busyWith(this)) stop();
  }

  reset() {
    if (this.buttons.reset.ariaDisabled) return;
    this.#stop();
    const undone = this.edited ? this.text.get() : this.undone;
    this.text.set(this.start);
    this.forget();
    this.changed();
    this.undone = undone;
    afterReset(this);
  }

  undo() {
    this.text.set(this.undone);
    this.changed();
    if (this.buttons.run.hidden) this.text.focus();
    else this.buttons.run.focus();
  }

  // Whether the output on show is that of the book's code.
  get #showsBooksCode() {
    return this.ranAs ? this.ranAs.at(-1).source === this.original : Boolean(this.stored);
  }

  // It shows what the book's code makes of the reader's parameters, so Reset has nothing to do.
  get #following() {
    if (this.edited || this.exercise || this.role === "checks" || !this.ranAs) return false;
    return !isBooks(this.numbers) && this.ranAs.every(unedited);
  }

  // A few words on whose output is on show.
  whose() {
    if (this.edited && (this.#showsBooksCode || !this.ranAs)) {
      const misleads = this.#showsBooksCode && this.shown.textContent.trim();
      return misleads ? "Edited, not yet run: the output is the old code’s" : "Edited, not yet run";
    }
    if (!this.ranAs) return this.stored ? "The book’s output" : "";
    const outdated = this.behind || signature(this.ranAs) !== signature(stepsTo(this));
    if (outdated) return "Your output, before a change";
    return this.#following ? "The book’s code, with your parameters" : "Your output";
  }

  #statusWords() {
    if (busyWith(this)) return progress(this);
    if (this.note) return this.note;
    return this.unsaved ? "This browser is not saving your changes." : this.whose();
  }

  // The cell's `data-state`, for the styles.
  showState() {
    if (busyWith(this)) this.root.dataset.state = "running";
    else this.root.dataset.state = this.output.hidden ? "book" : "yours";
  }

  refresh() {
    super.refresh();
    const enabled = {
      run: !asked(this),
      stop: busyWith(this),
      reset: this.edited || (this.ranAs !== null && !this.#following),
    };
    for (const name in enabled) this.buttons[name].ariaDisabled = enabled[name] ? null : "true";
    this.buttons.undo.hidden = this.undone === null;
    say(this.status, this.#statusWords());
    this.showState();
  }
}
