// Lets a reader edit and run a chapter's cells. They have a Python of their own, so stopping it
// disturbs no panel. Nothing is loaded until a cell is touched, and nothing runs without a press.

const storage = storageFor("cell");
const cells = [];
let python;
let running = null;

const make = (name, properties, ...children) => {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
};

// An edit is kept under a hash of the book's code, so it never lands on another cell.
const hash = (text) => [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) >>> 0, 7);

function warmUp() {
  if (python || location.protocol === "file:") return;
  python = new Python();
  python.addEventListener("change", () => running?.refresh());
  python.start();
  python.started().then(() => navigator.serviceWorker && savedOffline()).catch(() => {});
}

class Cell {
  ranAs = null; // the code, with all that it builds on, behind the reader's output
  note = "";

  constructor(root) {
    this.root = root;
    this.input = root.querySelector(".cell_input");
    this.block = this.input.querySelector("pre");
    this.original = this.block.textContent.replace(/\n$/, "");
    this.stored = root.querySelector(".cell_output");
    this.kind = ["exercise", "attempt", "answer"].find((tag) => root.classList.contains(`tag_${tag}`));
    this.key = `v1-${hash(this.original)}`;
    this.status = make("span", { className: "hs-whose", role: "status" });
    this.output = make("div", { className: "cell_output hs-yours", hidden: true });
    this.output.setAttribute("aria-live", "polite");
    this.buttons = {
      run: make("button", { onclick: () => this.run() }, this.kind === "answer" ? "Check" : "Run"),
      stop: make("button", { onclick: () => running === this && this.stop() }, "Stop"),
      reset: make("button", { onclick: () => this.reset() }, "Reset"),
    };
    this.bar = make("div", { className: "hs hs-run" }, ...Object.values(this.buttons), this.status);
    this.input.after(this.bar);
    root.append(this.output);
    if (this.kind === "answer") this.askForNumber();
    else this.offerCode();
    this.text.set(storage.get(this.key) ?? this.start);
    if (this.edited) root.querySelector("details")?.setAttribute("open", "");
  }

  // The cell is `check("")`, and what is typed goes between its quotes as text.
  askForNumber() {
    const field = make("input", { type: "text", autocomplete: "off", oninput: () => this.changed() });
    field.setAttribute("aria-label", "Your answer");
    field.placeholder = "Your answer";
    field.addEventListener("keydown", ({ key }) => key === "Enter" && this.run());
    field.onfocus = warmUp;
    this.bar.prepend(field);
    this.buttons.stop.remove();
    this.start = "";
    this.text = { get: () => field.value, set: (value) => (field.value = value) };
  }

  // The page's own block can be typed in at once. The editor takes over when it has loaded.
  offerCode() {
    const { block, original } = this;
    const coloured = block.innerHTML.replace(/\n$/, "");
    const label = `Python code, cell ${cells.length + 1}`;
    Object.assign(block, { contentEditable: "plaintext-only", role: "textbox", spellcheck: false });
    Object.assign(block, { ariaLabel: label, ariaMultiLine: "true", autocapitalize: "off" });
    this.start = original;
    this.text = {
      get: () => (block.offsetParent && block.querySelector("br, div") ? block.innerText : block.textContent),
      set: (code) => (code === original ? (block.innerHTML = coloured) : (block.textContent = code)),
    };
    block.oninput = () => this.changed();
    this.input.addEventListener(
      "keydown",
      (event) => {
        if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.stopPropagation();
        this.run();
      },
      true,
    );
    const takeOver = async () => {
      const { edit } = await import(new URL("editor/editor.js", here));
      const focused = document.activeElement === block;
      const before = document.createRange();
      before.setStart(block, 0);
      if (focused && block.contains(getSelection().focusNode)) before.setEnd(getSelection().focusNode, getSelection().focusOffset);
      const [doc, cursor] = [this.text.get(), before.toString().length];
      this.text = edit({ parent: this.input, doc, cursor, label, changed: () => this.changed() });
      if (focused) this.text.focus();
      block.closest(".cell_input > *").remove();
    };
    block.addEventListener("focus", () => takeOver().catch(console.warn).finally(warmUp), { once: true });
  }

  get edited() {
    return this.text.get() !== this.start;
  }

  get source() {
    const typed = this.text.get();
    return this.kind === "answer" ? this.original.replace('""', () => JSON.stringify(typed)) : typed;
  }

  // This cell, after those that it builds on. An exercise is never in the way of another, and a
  // number is checked from the parameters and the set-up alone.
  get chain() {
    const above = cells.slice(0, cells.indexOf(this));
    const plain = above.filter((cell) => !cell.kind);
    if (this.kind === "answer") return [...plain.slice(0, 2), above.at(-1), this];
    return [...plain, ...(this.kind === "attempt" ? [above.at(-1)] : []), this];
  }

  changed() {
    if (this.edited) this.unsaved = !storage.set(this.key, this.text.get());
    else storage.remove(this.key);
    for (const cell of cells) cell.refresh();
  }

  whose() {
    if (running === this) return python.state === "starting" ? `Starting Python… ${Math.round(100 * python.progress)}%` : "Running…";
    if (this.note) return this.note;
    if (this.unsaved) return "This browser is not saving your changes.";
    if (this.kind === "answer") return "";
    if (this.ranAs === null) return this.edited ? "Edited, not yet run" : this.stored ? "The book’s output" : "";
    return this.ranAs === this.chain.map((cell) => cell.source).join("\0") ? "Your output" : "Your output, before a change";
  }

  refresh() {
    const enabled = { run: !running, stop: running === this, reset: this.edited || this.ranAs !== null };
    for (const [name, button] of Object.entries(this.buttons)) button.ariaDisabled = enabled[name] ? null : "true";
    if (this.status.textContent !== this.whose()) this.status.textContent = this.whose();
    this.output.hidden = this.ranAs === null;
    if (this.stored) this.stored.hidden = this.ranAs !== null;
    this.root.dataset.state = running === this ? "running" : this.ranAs === null ? "book" : "yours";
  }

  show(html) {
    this.ranAs = this.chain.map((cell) => cell.source).join("\0");
    this.note = "";
    this.output.innerHTML = html;
    for (const link of this.output.querySelectorAll("a[data-page]")) link.href = new URL(link.dataset.page, site);
  }

  async run() {
    if (running) return;
    warmUp();
    if (!python) return this.finish(FROM_FILE);
    if (python.state === "failed") python.start();
    const [chain, ticket] = [this.chain, (this.ticket = {})];
    const sources = chain.map((cell) => cell.source);
    running = this;
    for (const cell of cells) cell.refresh();
    try {
      while (python.state === "starting") await new Promise((go) => python.addEventListener("change", go, { once: true }));
      if (ticket === this.ticket && python.state === "failed") return this.finish("Python could not start. Check the connection, and try again.");
      // Python runs the first of these that has not run as it now stands, and says which.
      while (ticket === this.ticket) {
        const { index, html, failed } = await python.ask({ sources });
        const cell = chain[index];
        // Hints stay open unless the question itself has changed.
        const same = cell.kind === "exercise" && cell !== this && !failed && !chain.slice(0, -1).some((one) => one.edited);
        if (same) cell.ranAs = null;
        else cell.show(html);
        if (cell === this) return this.finish();
        if (failed) {
          cell.root.querySelector("details")?.setAttribute("open", "");
          this.show(`<p class="hs hs-note">A cell above, which this one needs, failed:</p>${html}`);
          return this.finish();
        }
        cell.refresh();
      }
    } catch (error) {
      console.warn(error);
      this.stop("Python gave up on this code, and has been restarted.");
    }
  }

  stop(note = "Stopped.") {
    python.start();
    this.finish(note);
  }

  finish(note = "") {
    Object.assign(this, { note, ticket: null });
    running = null;
    for (const cell of cells) cell.refresh();
  }

  reset() {
    if (running === this) this.stop();
    this.text.set(this.start);
    Object.assign(this, { ranAs: null, note: "" });
    this.changed();
  }
}

for (const root of document.querySelectorAll("[data-live-cell], .cell.tag_answer")) cells.push(new Cell(root));
for (const cell of cells) cell.refresh();
