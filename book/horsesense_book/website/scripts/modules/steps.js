// A chapter's cells, and what each is run after. A step is a cell, with the source to run for it.
// The parameters are no step: they come before them all, from one of the sets in numbers.js.

export const cells = [];

export const withRole = (...roles) => cells.filter(({ role }) => roles.includes(role));
export const unedited = ({ cell, source }) => source === cell.original;
// A heavy cell of the book's changes nothing but the names that it makes, so it may be left out.
const optional = (step) => step.cell.makes && unedited(step);
const asTyped = (some) => some.map((cell) => ({ cell, source: cell.source }));
const asInBook = (some) => some.map((cell) => ({ cell, source: cell.original }));

// Two lists of steps that have the same signature give the same output.
export function signature(steps) {
  const telling = steps.filter((step) => !optional(step));
  return telling.map(({ source }) => source).join("\0");
}

const COMMENT = /#.*/;
const STRING = /("""|'''|"|')(?:\\[^]|(?!\1)[^\\])*\1/; // from its quotes to the same ones again
const TEXT = new RegExp(`${COMMENT.source}|${STRING.source}`, "g");
const IN_BRACES = /{[^}]*}/g; // which in an f-string is code
const IMPORT = /^(import|from) .*/gm;
// A name is found with the dot of an attribute, or the sign that sets it, and then is not that
// name.
const NAME = /\.?\w+( *=(?!=))?/g;

const allIn = (text, pattern) => text.match(pattern) ?? [];

// The names that some code may want from above. Those that it imports, it has.
function wantedBy(source) {
  const code = source.replace(TEXT, (text) => allIn(text, IN_BRACES).join(" "));
  const imported = allIn(allIn(code, IMPORT).join(" "), NAME);
  return allIn(code, NAME).filter((name) => !imported.includes(name));
}

// Some steps, less the heavy ones whose names no later step has.
export function needed(steps) {
  const kept = [];
  const wanted = [];
  for (const step of [...steps].reverse()) {
    const unused = optional(step) && !step.cell.makes.some((name) => wanted.includes(name));
    if (unused && step !== steps.at(-1)) continue;
    kept.unshift(step);
    wanted.push(...wantedBy(step.source));
  }
  return kept;
}

// The cells that one builds on, and then itself. No edit comes before a question or a panel, and an
// answer is marked by the very code that wrote its question.
export function stepsTo(cell) {
  const setUp = withRole("checks").filter((each) => each !== cell);
  const above = cells.slice(0, cells.indexOf(cell)).filter(({ role }) => role === "code");
  if (cell.role === "attempt") {
    const edited = setUp.filter((each) => each.edited);
    return [...asInBook([...setUp, cell.exercise]), ...asTyped([...edited, ...above, cell])];
  }
  if (cell.exercise) return [...asInBook([...setUp, cell.exercise]), ...asTyped([cell])];
  if (["exercise", "panel"].includes(cell.role)) return asInBook([...setUp, cell]);
  return asTyped([...setUp, ...above, cell]);
}
