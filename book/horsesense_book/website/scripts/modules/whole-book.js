// The front page's offer to save the whole book.

import { say } from "./browser.js";
import {
  bookIsWanted,
  cancelBook,
  keepPage,
  keepTrying,
  savedAlready,
  wishForBook,
} from "./keep.js";

const DOUBLE_TAP = 600; // milliseconds
const SILENCE = 6000; // milliseconds without progress, before the reader is told of it

const SAYS = {
  checking: "Checking the copy on this device…",
  going: "It goes on while any page of the book is open.",
  silent: "The site is not answering, so it is waiting.",
  full: "There is not enough room on this device for the whole book.",
  stopped:
    "Saving has stopped, because the site cannot be reached. It will go on by itself when it can.",
  saved:
    "The whole book is saved on this device, and works offline. The PDF and the notebooks are downloads of their own.",
};

const make = (name, properties) => Object.assign(document.createElement(name), properties);
const megabytes = (size) => (size ? ` (${Math.ceil(size / 1e6)}\u00a0MB)` : "");

class Offer {
  start = make("button", { hidden: true });
  bar = make("progress", { hidden: true, ariaLabel: "Share of the book that is saved" });
  cancel = make("button", { hidden: true, textContent: "Cancel" });
  said = make("span", { role: "status" });
  size = 0; // bytes of the book that were last known to be missing
  silence = null; // a timer
  pressedAt = -Infinity;
  watcher = {
    progress: (share) => this.showProgress(share),
    finished: (result) => this.showResult(result),
  };

  constructor(place) {
    this.place = place;
    place.replaceChildren(this.start, this.bar, this.cancel, this.said);
    this.start.onclick = (event) => this.pressed(event, () => this.startSaving());
    this.cancel.onclick = (event) => this.pressed(event, () => this.cancelSaving());
  }

  // One button takes the other's place, so the second half of a double tap must not press it.
  pressed({ timeStamp }, action) {
    if (timeStamp - this.pressedAt < DOUBLE_TAP) return;
    this.pressedAt = timeStamp;
    action();
  }

  async startSaving() {
    this.showProgress(this.bar.value);
    navigator.storage?.persist?.();
    await wishForBook();
    await keepTrying(this.watcher);
  }

  async cancelSaving() {
    await cancelBook();
    this.showResult({ size: this.size });
  }

  // Show some words, with only these controls. If the focus was on one that goes, it moves on.
  show(words, ...controls) {
    clearTimeout(this.silence);
    const focused = this.place.contains(document.activeElement);
    for (const control of [this.start, this.bar, this.cancel]) {
      control.hidden = !controls.includes(control);
    }
    say(this.said, words);
    if (focused && !controls.includes(document.activeElement)) {
      controls.find((control) => control !== this.bar)?.focus();
    }
  }

  showProgress(share) {
    this.bar.value = share;
    const saving = `Saving… ${Math.floor(100 * share)}%.`;
    const showWith = (remark) => this.show(`${saving} ${remark}`, this.bar, this.cancel);
    showWith(SAYS.going);
    this.silence = setTimeout(showWith, SILENCE, SAYS.silent);
  }

  showResult(result) {
    if (!result) {
      this.place.replaceChildren(); // this browser keeps nothing
      return;
    }
    const { book, error, full, size } = result;
    this.size = size;
    const stopped = book && error;
    const label = stopped ? "Go on saving" : "Save the whole book for use offline";
    this.start.textContent = label + megabytes(size);
    if (full) this.show(SAYS.full, this.start);
    else if (stopped) this.show(SAYS.stopped, this.start, this.cancel);
    else if (book) this.show(SAYS.saved);
    else this.show("", this.start);
  }
}

export async function offerBook(place) {
  const offer = new Offer(place);
  if (await savedAlready()) offer.showResult({ book: true });
  else if (await bookIsWanted()) offer.show(SAYS.checking, offer.cancel);
  await keepPage(offer.watcher);
}
