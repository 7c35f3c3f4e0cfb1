// A figure's file or a chapter's notebook is fetched by the page. Chromium's own downloads pass the
// offline copy by, and a notebook's links must lead back to wherever this site is.

import { site } from "./places.js";

const BUILT_FOR = "http://127.0.0.1:8000/"; // where notebook_links.py has a notebook's links lead
const DOWNLOADS = "a[download][href*='figures/'], a[href*='_sources/'][href$='.ipynb']";

function saveAs(name, blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
}

export function saveNotebook(name, json) {
  const forThisSite = json.replaceAll(`](${BUILT_FOR}`, `](${site}`);
  saveAs(name, new Blob([forThisSite], { type: "application/x-ipynb+json" }));
}

async function download(link) {
  const name = link.download || link.pathname.split("/").pop();
  const reply = await fetch(link.href);
  if (!reply.ok) throw new Error(`${reply.status} for ${link.href}`);
  if (name.endsWith(".ipynb")) saveNotebook(name, await reply.text());
  else saveAs(name, await reply.blob());
}

addEventListener("click", (event) => {
  const link = event.target.closest?.(DOWNLOADS);
  if (!link || location.protocol === "file:") return;
  event.preventDefault();
  download(link).catch(() =>
    alert("This file is not saved on this device, and the site cannot be reached."),
  );
});
