// The front page's offer to save the whole book.

import { cancelBook, keepOffline, wishForBook } from "./keep.js";

const make = (name, properties) => Object.assign(document.createElement(name), properties);
const megabytes = (size) => (size ? ` (${Math.ceil(size / 1e6)}\u00a0MB)` : "");

export function offerBook(place) {
  const start = make("button", { hidden: true });
  const bar = make("progress", { hidden: true, ariaLabel: "Share of the book that is saved" });
  const cancel = make("button", { hidden: true, textContent: "Cancel" });
  const said = make("span", { role: "status" });
  place.replaceChildren(start, bar, cancel, said);

  function show(words, ...controls) {
    const focused = place.contains(document.activeElement);
    for (const control of [start, bar, cancel]) control.hidden = !controls.includes(control);
    if (said.textContent !== words) said.textContent = words;
    if (focused && !controls.includes(document.activeElement)) controls.find((control) => control !== bar)?.focus();
  }

  function showProgress(share) {
    bar.value = share;
    show(`Saving… ${Math.floor(100 * share)}%. It goes on while any page of the book is open.`, bar, cancel);
  }

  function showResult({ book, error, full, size }) {
    const stopped = book && error;
    start.textContent = (stopped ? "Go on saving" : "Save the whole book for use offline") + megabytes(size);
    if (full) show("There is not enough room on this device for the whole book.", start);
    else if (stopped) show("Saving has stopped, because the site cannot be reached. What has come is kept.", start, cancel);
    else if (book) show("The whole book is saved on this device, and works offline.");
    else show("", start);
  }

  let last = {};
  async function keep() {
    last = await keepOffline({}, showProgress);
    if (last) showResult(last);
  }

  start.onclick = async () => {
    showProgress(bar.value);
    navigator.storage?.persist?.();
    await wishForBook();
    await keep();
  };
  cancel.onclick = async ({ detail: clicks }) => {
    if (clicks > 1) return; // the end of a double click on the button that was here
    await cancelBook();
    showResult({ size: last.size });
  };
  addEventListener("online", keep);
  keep();
}
