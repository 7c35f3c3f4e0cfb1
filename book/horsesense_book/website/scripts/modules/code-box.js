// A cell's code, to type in. The page's own block can be typed in at once, and the editor takes
// over from it when that has loaded.

import { nextEvent, pause } from "./browser.js";
import { hangLines } from "./lines.js";
import { here } from "./places.js";

const MARKER = "\uE000"; // a character that no code has

const runsCell = ({ key, shiftKey, ctrlKey, metaKey }) =>
  key === "Enter" && (shiftKey || ctrlKey || metaKey);

export class CodeBox {
  #editor = null;
  #editorLoading = null;
  #mouseReleased = null;
  #input;
  #block;
  #coloured; // the block as Sphinx made it
  #original;
  #label;
  #changed;

  // `input` holds the block, which shows the `original` code. `changed` is called when the reader
  // types, and `run` when they press the keys that run a cell.
  constructor(input, { original, label, changed, run }) {
    this.#input = input;
    this.#original = original;
    this.#label = label;
    this.#changed = changed;
    this.#block = input.querySelector("pre");
    hangLines(this.#block);
    this.#coloured = this.#block.innerHTML.replace(/\n$/, "");
    this.#makeEditable();
    const onKey = (event) => {
      if (!runsCell(event)) return;
      event.preventDefault();
      event.stopPropagation();
      run();
    };
    input.addEventListener("keydown", onKey, { capture: true });
  }

  #makeEditable() {
    const block = Object.assign(this.#block, {
      contentEditable: "plaintext-only",
      role: "textbox",
      spellcheck: false,
      ariaLabel: this.#label,
      ariaMultiLine: "true",
      autocapitalize: "off",
    });
    block.addEventListener("beforeinput", () => block.classList.add("hs-typed-in"));
    block.addEventListener("input", () => this.#changed());
    block.addEventListener("mousedown", () => {
      this.#mouseReleased = nextEvent(window, "mouseup");
    });
  }

  get() {
    if (this.#editor) return this.#editor.get();
    // A browser may make a new line of an element, which only `innerText` sees, and only on show.
    const block = this.#block;
    const hasElementLines = block.offsetParent && block.querySelector("br, div");
    return hasElementLines ? block.innerText : block.textContent;
  }

  set(code) {
    if (this.#editor) this.#editor.set(code);
    else if (code === this.#original) this.#block.innerHTML = this.#coloured;
    else this.#block.textContent = code;
  }

  // The result is a promise that the editor has taken over, or has failed to come.
  useEditor() {
    this.#editorLoading ??= this.#handOver().catch(console.warn);
    return this.#editorLoading;
  }

  async #handOver() {
    const { edit } = await import(new URL("editor.js", here));
    // A click or a drag must first have placed the cursor.
    await this.#mouseReleased;
    await pause(0);
    const doc = this.get();
    const selection = this.#selection(doc.length);
    const focused = document.activeElement === this.#block;
    const parent = this.#input;
    this.#editor = edit({ parent, doc, selection, label: this.#label, changed: this.#changed });
    this.#block.closest(".cell_input > *").remove();
    if (focused) this.#editor.focus();
  }

  // Where in the code the selection begins and ends.
  #selection(length) {
    const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection();
    const anchor = this.#caretAt(anchorNode, anchorOffset);
    const head = this.#caretAt(focusNode, focusOffset);
    return {
      anchor: Math.min(this.#placeOf(anchor), length),
      head: Math.min(this.#placeOf(head), length),
    };
  }

  #caretAt(node, offset) {
    const caret = document.createRange();
    caret.setStart(this.#block, 0);
    if (this.#block.contains(node)) caret.setStart(node, offset);
    return caret;
  }

  // A new line that is an element has no text to count, so a place is found by marking it.
  #placeOf(caret) {
    const marker = document.createTextNode(MARKER);
    caret.insertNode(marker);
    const place = this.get().indexOf(MARKER);
    marker.remove();
    return place;
  }
}
