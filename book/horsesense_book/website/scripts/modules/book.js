// The script of a plain page. That of any other page imports it.

import "./downloads.js";
import { keepPage, loaded } from "./keep.js";
import { offerBook } from "./whole-book.js";

loaded.then(() => {
  const place = document.querySelector("#whole-book");
  return place ? offerBook(place) : keepPage();
});

// Paper is light, whatever the screen's theme.
const { dataset } = document.documentElement;
const printing = (now) => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = now ? "light" : ["dark", "light"].includes(dataset.mode) ? dataset.mode : usual;
  for (const image of now ? document.images : []) image.loading = "eager";
};
addEventListener("beforeprint", () => printing(true));
addEventListener("afterprint", () => printing(false));
matchMedia("print").addEventListener("change", ({ matches }) => printing(matches));

// A link in a drawer closes the drawer.
addEventListener("click", ({ target }) => target.closest?.("a[href]")?.closest("dialog")?.close(), true);
