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

// The phrase as it was typed, if the text has it. Otherwise any of its words, or of Sphinx's stems.
function patternFor(stems, text) {
  const anyOf = (words) => new RegExp(`(?<![\\p{L}\\p{N}_])(?:${words.join("|")})[\\p{L}\\p{N}_]*`, "iu");
  const typed = new URLSearchParams(location.search).get("q").match(/[\p{L}\p{N}_]+/gu) ?? [];
  const phrase = anyOf([typed.join("[\\s-]+")]);
  const telling = typed.filter((word) => !stopwords.includes(word.toLowerCase()));
  return phrase.test(text) ? phrase : anyOf([...telling, ...stems]);
}

// A text fragment, which has the browser scroll to the first such word in these blocks and mark it.
// The words on either side tell it from the same word in a menu.
function fragmentFor(pattern, blocks) {
  const encoded = (words) => encodeURIComponent(words.join(" ")).replaceAll("-", "%2D");
  for (const block of blocks) {
    const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode.data;
      const match = pattern.exec(text);
      if (!match) continue;
      const before = encoded((text.slice(0, match.index).match(/\S+/g) ?? []).slice(-3));
      const after = encoded((text.slice(match.index + match[0].length).match(/\S+/g) ?? []).slice(0, 3));
      return `#:~:text=${before && `${before}-,`}${encoded(match[0].split(/\s+/))}${after && `,-${after}`}`;
    }
  }
  return "";
}

// An excerpt is whole sentences of prose, without code, formulas or the text of controls.
Search.makeSearchSummary = (html, stems, anchor) => {
  const page = new DOMParser().parseFromString(html, "text/html");
  const part = (anchor && page.getElementById(anchor.slice(1))) || page.querySelector("article") || page.body;
  for (const unseen of part.querySelectorAll("script, style, .hs-panel, .hs-downloads, .onlyprint")) unseen.remove();
  const prose = [...part.querySelectorAll("p, figcaption")].filter((block) => !block.closest(".cell_input, details"));
  const sentences = prose
    .flatMap((block) => block.textContent.trim().split(/(?<=[.?!])\s+(?=[A-Z])/))
    .filter((sentence) => sentence.length > 20 && !sentence.includes("\\("));
  const pattern = patternFor(stems, part.textContent);
  const found = sentences.findIndex((sentence) => pattern.test(sentence));
  const excerpt = document.createElement("p");
  excerpt.className = "context";
  excerpt.textContent = sentences.slice(Math.max(found, 0)).slice(0, 2).join(" ");
  // Sphinx is about to put the excerpt after its link. A link to a heading is right as it is.
  if (!anchor) queueMicrotask(() => (excerpt.parentNode.querySelector("a").href += fragmentFor(pattern, [...prose, part])));
  return excerpt;
};
