// The front page's offer to save the whole book.

import { bookIsWanted, cancelBook, keepPage, keepTrying, savedAlready, wishForBook } from "./keep.js";

const DOUBLE_TAP = 600; // milliseconds
const SILENCE = 6000; // milliseconds without progress, before the reader is told of it

const make = (name, properties) => Object.assign(document.createElement(name), properties);
const megabytes = (size) => (size ? ` (${Math.ceil(size / 1e6)}\u00a0MB)` : "");

export async function offerBook(place) {
  const start = make("button", { hidden: true });
  const bar = make("progress", { hidden: true, ariaLabel: "Share of the book that is saved" });
  const cancel = make("button", { hidden: true, textContent: "Cancel" });
  const said = make("span", { role: "status" });
  place.replaceChildren(start, bar, cancel, said);

  let silence;
  function show(words, ...controls) {
    clearTimeout(silence);
    const focused = place.contains(document.activeElement);
    for (const control of [start, bar, cancel]) control.hidden = !controls.includes(control);
    if (said.textContent !== words) said.textContent = words;
    if (focused && !controls.includes(document.activeElement)) controls.find((control) => control !== bar)?.focus();
  }

  function showProgress(share) {
    bar.value = share;
    const saving = `Saving… ${Math.floor(100 * share)}%.`;
    show(`${saving} It goes on while any page of the book is open.`, bar, cancel);
    silence = setTimeout(show, SILENCE, `${saving} The site is not answering, so it is waiting.`, bar, cancel);
  }

  let last = {};
  function showResult(result) {
    if (!result) return place.replaceChildren(); // this browser keeps nothing
    const { book, error, full, size } = (last = result);
    const stopped = book && error;
    start.textContent = (stopped ? "Go on saving" : "Save the whole book for use offline") + megabytes(size);
    if (full) show("There is not enough room on this device for the whole book.", start);
    else if (stopped) show("Saving has stopped, because the site cannot be reached. It will go on by itself when it can.", start, cancel);
    else if (book) show("The whole book is saved on this device, and works offline. The PDF and the notebooks are downloads of their own.");
    else show("", start);
  }

  // One button takes the other's place, so the second half of a double tap must not press it.
  let pressedAt = -Infinity;
  const onPress = (action) => (event) => {
    if (event.timeStamp - pressedAt < DOUBLE_TAP) return;
    pressedAt = event.timeStamp;
    action();
  };
  const watcher = { progress: showProgress, finished: showResult };
  start.onclick = onPress(async () => {
    showProgress(bar.value);
    navigator.storage?.persist?.();
    await wishForBook();
    await keepTrying(watcher);
  });
  cancel.onclick = onPress(async () => {
    await cancelBook();
    showResult({ size: last.size });
  });
  if (await savedAlready()) showResult({ book: true });
  else if (await bookIsWanted()) show("Checking the copy on this device…", cancel);
  await keepPage(watcher);
}
