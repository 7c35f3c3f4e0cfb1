// One cell of a chapter: its text, its buttons and its output. running.js decides what runs.

import { hangLines } from "./lines.js";
import { isBooks, numbers, same } from "./numbers.js";
import { element } from "./panel.js";
import { here, site } from "./places.js";
import { afterReset, asked, busyWith, press, progress, refreshAll, stop, warmUpEarly } from "./running.js";
import { keyOf, savedWork, storage } from "./saved.js";
import { cells, signature, stepsTo, unedited } from "./steps.js";

// A cell that only shows something: a sentence, a question, or its hint and solution.
export class Cell {
  ranAs = null; // the steps behind the reader's output: each is a cell and the source that it had
  ranWith = null; // and the set of numbers that they had
  approved = null; // an edit that the reader has asked to be run
  failed = false;
  note = "";
  edited = false;

  constructor(root, about) {
    Object.assign(this, { root, id: about.id, role: about.role, original: about.source, makes: about.makes });
    this.stored = root.querySelector(".cell_output");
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
    return this.role === "exercise" ? numbers.questions : (this.exercise?.numbers ?? numbers.chapter);
  }

  get behind() {
    return this.role !== "checks" && !same(this.numbers, this.wanted);
  }

  get name() {
    const named = { checks: "the set-up", exercise: "a question" }[this.role];
    if (!this.bar) return named ?? "the chapter’s wording";
    return named ?? `the cell that begins “${this.source.trim().split("\n")[0].slice(0, 30)}”`;
  }

  // Go back to the book's output.
  forget() {
    Object.assign(this, { ranAs: null, failed: false });
  }

  begin(steps, set) {
    this.opened = [...this.shown.querySelectorAll("details")].map(({ open }) => open);
    Object.assign(this, { ranAs: steps, ranWith: set, failed: false, note: "" });
    // Wording stays in place until its successor comes, so that the page does not jump.
    this.replacing = !this.bar;
    if (!this.replacing) this.body.replaceChildren();
    else if (this.output.hidden && this.role !== "panel") this.body.innerHTML = this.stored?.innerHTML ?? "";
  }

  get shown() {
    return this.output.hidden && this.stored ? this.stored : this.body;
  }

  add(kind, value) {
    this.clear();
    if (kind === "printed") {
      if (!this.body.lastElementChild?.matches("pre")) this.body.append(element("pre", { tabIndex: 0 }));
      return this.body.lastElementChild.append(value);
    }
    this.body.insertAdjacentHTML("beforeend", value);
    for (const link of this.body.querySelectorAll("a[data-page]")) link.href = new URL(link.dataset.page, site);
    this.body.querySelectorAll("details").forEach((fold, index) => (fold.open ||= this.opened[index] ?? false));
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

// A cell with something to type in, and buttons.
export class Editable extends Cell {
  constructor(root, about) {
    super(root, about);
    this.start = about.source;
    this.output.setAttribute("aria-live", "polite");
    this.status = element("span", { className: "hs-whose", role: "status" });
    this.buttons = {
      run: element("button", { onclick: () => press(this) }, this.role === "answer" ? "Check" : "Run"),
      stop: element("button", { onclick: () => busyWith(this) && stop() }, "Stop"),
      reset: element("button", { onclick: () => this.reset() }, "Reset"),
      undo: element("button", { onclick: () => this.undo(), hidden: true }, "Undo reset"),
    };
    this.bar = element("div", { className: "hs hs-run" }, ...Object.values(this.buttons), this.status);
    this.input = root.querySelector(".cell_input");
    this.input.after(this.bar);
    if (this.role === "answer") this.askForAnswer(about.argument);
    else this.offerCode();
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
    this.useEditor?.(); // which colours it
  }

  save() {
    this.unsaved = !storage.set(this.key, JSON.stringify(this.record));
  }

  unfold() {
    this.root.querySelector(":scope > details")?.setAttribute("open", "");
  }

  // The cell is `q1.check("")`, and what is typed goes between its quotes as text.
  askForAnswer(argument) {
    const field = argument
      ? element("textarea", { rows: 3, placeholder: "Your answer, in words" })
      : element("input", { type: "text", autocomplete: "off", autocapitalize: "off", placeholder: "Your answer" });
    field.setAttribute("aria-label", "Your answer");
    field.addEventListener("input", () => this.changed());
    if (argument) this.buttons.run.hidden = true;
    else {
      field.addEventListener("keydown", ({ key }) => key === "Enter" && press(this));
      field.addEventListener("focus", warmUpEarly);
    }
    this.bar.prepend(field);
    this.start = "";
    this.text = { get: () => field.value, set: (value) => (field.value = value), focus: () => field.focus() };
  }

  // The page's own block can be typed in at once. The editor takes over when it has loaded.
  offerCode() {
    const block = this.input.querySelector("pre");
    hangLines(block);
    const coloured = block.innerHTML.replace(/\n$/, "");
    const label = `Python code, cell ${cells.length + 1}`;
    Object.assign(block, { contentEditable: "plaintext-only", role: "textbox", spellcheck: false });
    Object.assign(block, { ariaLabel: label, ariaMultiLine: "true", autocapitalize: "off" });
    this.text = {
      get: () => (block.offsetParent && block.querySelector("br, div") ? block.innerText : block.textContent),
      set: (code) => (code === this.original ? (block.innerHTML = coloured) : (block.textContent = code)),
    };
    block.addEventListener("beforeinput", () => block.classList.add("hs-typed-in"));
    block.addEventListener("input", () => this.changed());
    this.input.addEventListener(
      "keydown",
      (event) => {
        if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.stopPropagation();
        press(this);
      },
      true,
    );
    let released = null; // a click or a drag must first have placed the cursor
    block.addEventListener("mousedown", () => (released = new Promise((go) => addEventListener("mouseup", go, { once: true }))));
    const caretAt = (node, offset) => {
      const caret = document.createRange();
      caret.setStart(block, 0);
      if (block.contains(node)) caret.setStart(node, offset);
      return caret;
    };
    // A browser may make a new line of an element, which has no text, so a place is found by marking it.
    const placeOf = (caret) => {
      const marker = document.createTextNode("\uE000");
      caret.insertNode(marker);
      const place = this.text.get().indexOf(marker.data);
      marker.remove();
      return place;
    };
    const takeOver = async () => {
      const { edit } = await import(new URL("editor.js", here));
      await released;
      await new Promise((go) => setTimeout(go));
      const [doc, chosen] = [this.text.get(), getSelection()];
      const ends = [caretAt(chosen.anchorNode, chosen.anchorOffset), caretAt(chosen.focusNode, chosen.focusOffset)];
      const [anchor, head] = ends.map((caret) => Math.min(placeOf(caret), doc.length));
      const selection = { anchor, head };
      const focused = document.activeElement === block;
      this.text = edit({ parent: this.input, doc, selection, label, changed: () => this.changed() });
      block.closest(".cell_input > *").remove();
      if (focused) this.text.focus();
    };
    let taken;
    this.useEditor = () => (taken ??= takeOver().catch(console.warn));
    this.input.addEventListener("focusin", () => this.useEditor().then(warmUpEarly));
  }

  get source() {
    const typed = this.text.get();
    return this.role === "answer" ? this.original.replace('""', () => JSON.stringify(typed)) : typed;
  }

  changed() {
    this.edited = this.text.get() !== this.start;
    if (this.edited) this.save();
    else storage.remove(this.key);
    Object.assign(this, { note: "", undone: null });
    refreshAll();
  }

  reset() {
    if (this.buttons.reset.ariaDisabled) return;
    if (busyWith(this)) stop();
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
    (this.buttons.run.hidden ? this.text : this.buttons.run).focus();
  }

  whose() {
    const books = this.ranAs ? this.ranAs.at(-1).source === this.original : Boolean(this.stored);
    if (this.edited && (books || !this.ranAs)) return `Edited, not yet run${books && this.shown.textContent.trim() ? ": the output is the old code’s" : ""}`;
    if (this.ranAs === null) return this.stored ? "The book’s output" : "";
    if (this.behind || signature(this.ranAs) !== signature(stepsTo(this))) return "Your output, before a change";
    return this.following ? "The book’s code, with your parameters" : "Your output";
  }

  // It shows what the book's code makes of the reader's parameters, so Reset has nothing to do.
  get following() {
    if (this.edited || this.exercise || this.role === "checks" || !this.ranAs) return false;
    return !isBooks(this.numbers) && this.ranAs.every(unedited);
  }

  refresh() {
    super.refresh();
    const busy = busyWith(this);
    const enabled = { run: !asked(this), stop: busy, reset: this.edited || (this.ranAs !== null && !this.following), undo: true };
    for (const [name, button] of Object.entries(this.buttons)) button.ariaDisabled = enabled[name] ? null : "true";
    this.buttons.undo.hidden = typeof this.undone !== "string";
    const words = busy ? progress(this) : this.note || (this.unsaved ? "This browser is not saving your changes." : this.whose());
    if (this.status.textContent !== words) this.status.textContent = words;
    this.root.dataset.state = busy ? "running" : this.output.hidden ? "book" : "yours";
  }
}
