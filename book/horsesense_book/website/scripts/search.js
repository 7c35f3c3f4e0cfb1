// How the site's search ranks and quotes pages. Sphinx loads this after its own search script.

const searchedFor = () => new URLSearchParams(location.search).get("q");

// Chapters come first and the reference last, whatever Sphinx thinks of each. A word in a
// chapter's address counts too.
function bonusFor(page) {
  if (page.startsWith("notebooks/")) return page.includes(searchedFor()?.toLowerCase()) ? 405 : 400;
  if (page === "book/figures") return 200;
  return page === "book/api" ? -400 : 0;
}

/* exported Scorer */
var Scorer = {
  ...Scorer,
  // A result is its page, title, anchor, description and score.
  score: (result) => result[4] + bonusFor(result[0]),
};

// A pattern for a whole word that begins with any of these.
function wordBeginning(beginnings) {
  const letter = "[\\p{L}\\p{N}_]";
  return new RegExp(`(?<!${letter})(?:${beginnings.join("|")})${letter}*`, "iu");
}

// The phrase as it was typed, if the text has it. Otherwise any of its words, or of Sphinx's stems.
function patternFor(stems, text) {
  const typed = searchedFor().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const phrase = wordBeginning([typed.join("[\\s-]+")]);
  const telling = typed.filter((word) => !stopwords.includes(word.toLowerCase()));
  return phrase.test(text) ? phrase : wordBeginning([...telling, ...stems]);
}

// A text fragment, which has the browser scroll to a match and mark it. Three words on either side
// tell it from the same word in a menu.
function fragmentAt(match) {
  const wordsIn = (text) => text.match(/\S+/g) ?? [];
  const encoded = (words) => encodeURIComponent(words.join(" ")).replaceAll("-", "%2D");
  const { input: text, index: start } = match;
  const before = wordsIn(text.slice(0, start)).slice(-3);
  const after = wordsIn(text.slice(start + match[0].length)).slice(0, 3);
  const parts = [encoded(match[0].split(/\s+/))];
  if (before.length) parts.unshift(`${encoded(before)}-`);
  if (after.length) parts.push(`-${encoded(after)}`);
  return `#:~:text=${parts.join(",")}`;
}

// The fragment for the first match in these blocks, if there is one.
function fragmentFor(pattern, blocks) {
  for (const block of blocks) {
    const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const match = pattern.exec(texts.currentNode.data);
      if (match) return fragmentAt(match);
    }
  }
  return "";
}

// The part of a page that a result leads to, without what a reader does not see as its text.
function partFound(html, anchor) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const section = anchor ? page.getElementById(anchor.slice(1)) : null;
  const part = section ?? page.querySelector("article") ?? page.body;
  const unseen = "script, style, .hs-panel, .hs-downloads, .onlyprint";
  for (const each of part.querySelectorAll(unseen)) each.remove();
  return part;
}

// The sentences that are fit to quote: those that are not scraps, and have no formula.
function sentencesIn(block) {
  const sentences = block.textContent.trim().split(/(?<=[.?!])\s+(?=[A-Z])/);
  return sentences.filter((sentence) => sentence.length > 20 && !sentence.includes("\\("));
}

// An excerpt is two whole sentences of prose, without code, formulas or the text of controls.
Search.makeSearchSummary = (html, stems, anchor) => {
  const part = partFound(html, anchor);
  const blocks = [...part.querySelectorAll("p, figcaption")];
  const prose = blocks.filter((block) => !block.closest(".cell_input, details"));
  const sentences = prose.flatMap(sentencesIn);
  const pattern = patternFor(stems, part.textContent);
  const found = sentences.findIndex((sentence) => pattern.test(sentence));
  const first = Math.max(found, 0);
  const excerpt = document.createElement("p");
  excerpt.className = "context";
  excerpt.textContent = sentences.slice(first, first + 2).join(" ");
  // Sphinx is about to put the excerpt after its link. A link to a heading is right as it is.
  if (!anchor) {
    queueMicrotask(() => {
      excerpt.parentNode.querySelector("a").href += fragmentFor(pattern, [...prose, part]);
    });
  }
  return excerpt;
};
