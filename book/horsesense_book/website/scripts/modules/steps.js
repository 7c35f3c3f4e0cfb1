// A chapter's cells, and what each is run after. A step is a cell, with the source to run for it.

export const cells = [];
export const opening = []; // the parameters and the set-up
export const outputs = []; // the parts of the page that came with an output of the book's
export let settled = []; // the steps of the opening that the page now follows
export let changed = {}; // the parameters that differ from the book's: its value and the reader's

export function settleOn(steps, differences) {
  settled = steps;
  changed = differences;
}

export const withRole = (...roles) => cells.filter(({ role }) => roles.includes(role));
// A heavy cell of the book's changes nothing but the names that it makes, so it may be left out.
const optional = ({ cell, source }) => cell.makes && source === cell.original;
export const signature = (steps) => steps.flatMap((step) => (optional(step) ? [] : [step.source])).join("\0");
export const stepsOf = (some, source = (cell) => cell.source) => some.map((cell) => ({ cell, source: source(cell) }));
export const books = (some) => stepsOf(some, (cell) => cell.original);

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

// The cells that one builds on, and then itself. They start from the parameters as they were last
// run, or as they are `typed`. An answer is marked by the very code that wrote its question.
export function stepsTo(cell, typed = false) {
  const start = typed ? stepsOf(opening) : settled;
  if (opening.includes(cell)) return start.slice(0, opening.indexOf(cell) + 1);
  const alone = ["exercise", "answer", "help", "panel"].includes(cell.role);
  const above = alone ? [] : cells.slice(0, cells.indexOf(cell)).filter(({ role }) => role === "code");
  const question = cell.exercise && (cell.exercise.ranAs ?? books([...opening, cell.exercise]));
  return [...(question ?? start), ...stepsOf([...above, cell])];
}
