// How the site's search ranks and quotes pages. Sphinx loads this after its own search script.

/* exported Scorer */
var Scorer = {
  ...Scorer,
  // Chapters come first and the reference last, whatever Sphinx thinks of each. A word in a
  // chapter's address counts too.
  score: ([page, , , , score]) => {
    if (page.startsWith("notebooks/")) return score + 400 + 5 * page.includes(new URLSearchParams(location.search).get("q")?.toLowerCase());
    return page === "book/api" ? score - 400 : score + 200 * (page === "book/figures");
  },
};

// An excerpt is whole sentences of prose, without code, formulas or the text of controls.
Search.makeSearchSummary = (html, words, anchor) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  const part = (anchor && page.getElementById(anchor.slice(1))) || page.querySelector("article") || page.body;
  for (const extra of part.querySelectorAll(".hs-panel, .hs-downloads, .cell_input, details, .onlyprint")) extra.remove();
  const sentences = [...part.querySelectorAll("p, figcaption")]
    .flatMap((block) => block.textContent.trim().split(/(?<=[.?!])\s+(?=[A-Z])/))
    .filter((sentence) => sentence.length > 20 && !sentence.includes("\\("));
  const found = sentences.findIndex((sentence) => [...words].some((word) => sentence.toLowerCase().includes(word)));
  const excerpt = document.createElement("p");
  excerpt.className = "context";
  excerpt.textContent = sentences.slice(Math.max(found, 0)).slice(0, 2).join(" ");
  return excerpt;
};
