// A line of code that is too long for the screen wraps. The rest of it hangs a little to the right
// of where it began, so that wrapping is not taken for nesting. cells.css lays that out.

export const indentOf = (line) => `--hs-indent: ${line.match(/^ */)[0].length}ch`;

// Do this for a block that Sphinx has coloured. Its text stays as it is.
export function hangLines(block) {
  const texts = block.textContent.split("\n");
  const lines = block.innerHTML.replace(/\n$/, "").split("\n");
  const hung = lines.map((line, index) => {
    const end = index < lines.length - 1 ? "\n" : "";
    return `<span class="hs-hanging" style="${indentOf(texts[index])}">${line}${end}</span>`;
  });
  block.innerHTML = hung.join("");
}
