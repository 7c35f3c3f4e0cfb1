// The script of a plain page. That of any other page imports it.

import "./downloads.js";
import { keepPage, loaded } from "./keep.js";
import { offerBook } from "./whole-book.js";

loaded.then(() => {
  const place = document.querySelector("#whole-book");
  return place ? offerBook(place) : keepPage();
});

function screenTheme() {
  const { mode } = document.documentElement.dataset; // the reader's choice, which may be "auto"
  if (mode === "dark" || mode === "light") return mode;
  return matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

// Paper is light, whatever the screen's theme, and needs all the pictures.
function fitToPaper() {
  document.documentElement.dataset.theme = "light";
  for (const image of document.images) image.loading = "eager";
}

function fitToScreen() {
  document.documentElement.dataset.theme = screenTheme();
}

addEventListener("beforeprint", fitToPaper);
addEventListener("afterprint", fitToScreen);
matchMedia("print").addEventListener("change", ({ matches }) => {
  if (matches) fitToPaper();
  else fitToScreen();
});

// A link in a drawer closes the drawer.
function closeDrawer({ target }) {
  target.closest?.("a[href]")?.closest("dialog")?.close();
}

addEventListener("click", closeDrawer, { capture: true });
