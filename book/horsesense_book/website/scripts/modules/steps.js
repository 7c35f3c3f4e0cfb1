// A chapter's cells, and what each is run after. A step is a cell, with the source to run for it.
// The parameters are no step: they come before them all, from one of the sets in numbers.js.

export const cells = [];

export const withRole = (...roles) => cells.filter(({ role }) => roles.includes(role));
// A heavy cell of the book's changes nothing but the names that it makes, so it may be left out.
const optional = ({ cell, source }) => cell.makes && source === cell.original;
export const signature = (steps) => steps.flatMap((step) => (optional(step) ? [] : [step.source])).join("\0");
export const unedited = ({ cell, source }) => source === cell.original;
const asTyped = (some) => some.map((cell) => ({ cell, source: cell.source }));
const asInBook = (some) => some.map((cell) => ({ cell, source: cell.original }));

const TEXT = /#.*|("""|'''|"|')(?:\\[^]|(?!\1)[^\\])*\1/g; // a comment or a string
const NAME = /\.?\w+( *=(?!=))?/g; // with what makes it an attribute, or something that is being set

// The names that some code may want from above. Those that it imports, it has.
function wantedBy(source) {
  const code = source.replace(TEXT, (text) => (text.match(/{[^}]*}/g) ?? []).join(" "));
  const imported = (code.match(/^(import|from) .*/gm) ?? []).join(" ").match(NAME) ?? [];
  return (code.match(NAME) ?? []).filter((name) => !imported.includes(name));
}

// Some steps, less the heavy ones whose names no later step has.
export function needed(steps) {
  const [kept, wanted] = [[], []];
  for (const step of [...steps].reverse()) {
    if (kept.length && optional(step) && !step.cell.makes.some((name) => wanted.includes(name))) continue;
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
