// A line of code that is too long for the screen wraps. The rest of it hangs a little to the right
// of where it began, so that wrapping is not taken for nesting. cells.css lays that out.

export const indentOf = (line) => `--hs-indent: ${line.match(/^ */)[0].length}ch`;

// Do this for a block that Sphinx has coloured. Its text stays as it is.
export function hangLines(block) {
  const texts = block.textContent.split("\n");
  const lines = block.innerHTML.replace(/\n$/, "").split("\n");
  const ends = lines.map((_, index) => (index < lines.length - 1 ? "\n" : ""));
  block.innerHTML = lines.map((line, index) => `<span class="hs-hanging" style="${indentOf(texts[index])}">${line}${ends[index]}</span>`).join("");
}
