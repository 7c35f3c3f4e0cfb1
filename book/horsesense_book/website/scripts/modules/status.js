// The line at the top of a panel, which says how Python and the offline copy stand.

import { element } from "./panel.js";
import { OUTDATED } from "./python.js";

export const SAYS = {
  starting: "Starting Python… taps will count.",
  opening: "Starting Python, to open your game or settings…",
  failed:
    "Python could not start. Check the connection, or use a current browser. Your taps are kept.",
  waiting: "To save data, Python waits for a tap on a control (about 15 MB).",
  outdated: OUTDATED,
  live: "Live.",
  saving: "Live. Saving a copy for use offline…",
  saved: "Live, and ready to use offline.",
  unsaved: "Live, but not saved for use offline.",
  noStorage: "This browser is not saving your changes, so a reload will lose them.",
  crashed: "Python failed on that input; nothing was changed.",
};

// It also keeps the panel's `data-state`, which is "starting" or "failed" until the panel is
// "ready".
export class Status {
  copy = "live"; // what there is to say of the offline copy, as a key of SAYS
  trouble = null; // and of the latest request, if that went wrong
  #root;
  #line;
  #python;

  constructor(root, python) {
    this.#root = root;
    this.#line = root.querySelector(".hs-status");
    this.#python = python;
  }

  show() {
    const { dataset } = this.#root;
    if (dataset.state !== "ready") {
      dataset.state = this.#python.state === "failed" ? "failed" : "starting";
    }
    const failed = dataset.state === "failed";
    const words = SAYS[this.#news(dataset.state)];
    this.#line.style.setProperty("--hs-progress", this.#python.progress);
    this.#line.toggleAttribute("data-trouble", Boolean(this.trouble) || failed);
    if (this.#line.firstChild?.nodeValue === words) return;
    this.#line.textContent = words;
    // Any tap in the panel ends Python's wait, so that button needs nothing of its own to do.
    if (this.#python.waiting) this.#line.append(element("button", {}, "Start"));
    else if (failed) this.#line.append(this.#retryButton());
  }

  #news(state) {
    if (state === "ready") return this.trouble ?? this.copy;
    if (this.#python.waiting) return "waiting";
    if (state === "starting" && this.#root.hasAttribute("data-stale")) return "opening";
    return this.#python.outdated ? "outdated" : state;
  }

  #retryButton() {
    const python = this.#python;
    const onclick = () => (python.outdated ? location.reload() : python.start());
    return element("button", { onclick }, python.outdated ? "Reload" : "Try again");
  }
}
