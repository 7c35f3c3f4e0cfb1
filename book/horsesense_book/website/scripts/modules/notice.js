// A few sentences and some buttons, which say how a part of a chapter stands.

import { say } from "./browser.js";
import { element } from "./panel.js";

export const button = (label, onclick) => ({ label, onclick });

export class Notice {
  constructor(className) {
    this.words = element("p", { role: "status", tabIndex: -1 });
    this.buttons = element("div");
    this.root = element(
      "div",
      { className: `hs hs-notice ${className}`, hidden: true },
      this.words,
      this.buttons,
    );
  }

  // Empty sentences are left out. A button that is there already stays as it is, so that a press on
  // it is not lost.
  show({ sentences = [], buttons = [] }) {
    const words = sentences.filter(Boolean).join(" ");
    say(this.words, words);
    this.#removeAllBut(buttons.map(({ label }) => label));
    buttons.forEach(({ label, onclick }, index) => {
      const shown = this.#find(label) ?? this.#insert(label, index);
      shown.onclick = onclick;
    });
    this.root.hidden = !words && !buttons.length;
  }

  #removeAllBut(labels) {
    for (const old of [...this.buttons.children]) {
      if (labels.includes(old.textContent)) continue;
      if (old === document.activeElement) this.words.focus({ preventScroll: true });
      old.remove();
    }
  }

  #find(label) {
    return [...this.buttons.children].find(({ textContent }) => textContent === label);
  }

  #insert(label, index) {
    const next = this.buttons.children[index] ?? null;
    return this.buttons.insertBefore(element("button", { type: "button" }, label), next);
  }
}
