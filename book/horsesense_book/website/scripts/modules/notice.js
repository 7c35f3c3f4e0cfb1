// A few sentences and some buttons, which say how a part of a chapter stands.

import { element } from "./panel.js";

export const button = (label, onclick) => ({ label, onclick });

export class Notice {
  constructor(className) {
    this.words = element("p", { role: "status", tabIndex: -1 });
    this.buttons = element("div");
    this.root = element("div", { className: `hs hs-notice ${className}`, hidden: true }, this.words, this.buttons);
  }

  // A button that is there already stays as it is, so that a press on it is not lost.
  show(sentences, buttons = []) {
    const words = sentences.filter(Boolean).join(" ");
    if (this.words.textContent !== words) this.words.textContent = words;
    for (const old of [...this.buttons.children]) {
      if (buttons.some(({ label }) => label === old.textContent)) continue;
      if (old === document.activeElement) this.words.focus({ preventScroll: true });
      old.remove();
    }
    buttons.forEach(({ label, onclick }, index) => {
      const next = this.buttons.children[index] ?? null;
      const there = [...this.buttons.children].find(({ textContent }) => textContent === label);
      (there ?? this.buttons.insertBefore(element("button", { type: "button" }, label), next)).onclick = onclick;
    });
    this.root.hidden = !words && !buttons.length;
  }
}
