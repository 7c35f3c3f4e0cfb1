// Runs a chapter's cells. They have a Python of their own, so stopping it disturbs no panel. It is
// not loaded until a cell is touched or a link sets parameters, and no edit runs without a press.

const cells = [];
const withRole = (...roles) => cells.filter(({ role }) => roles.includes(role));
let python;
let jobs = []; // the first is running. One that `follows` the parameters gives way to a press.
let changed = {}; // the parameters that differ from the book's: its value and the reader's

// A reader who wants to save data has not asked for Python just by touching a field.
const warmUpEarly = () => navigator.connection?.saveData || warmUp();

function warmUp(unasked) {
  if (python || location.protocol === "file:") return;
  python = new Python("cells");
  python.addEventListener("change", refreshAll);
  python.addEventListener("kept", () => keepOffline({ python: true, cells: true }), { once: true });
  if (unasked === true) python.startForTapIn(document);
  else python.start();
}

const stepsOf = (some, source = (cell) => cell.source) => some.map((cell) => ({ cell, source: source(cell) }));
const books = (some) => stepsOf(some, (cell) => cell.original);

// The cells that one builds on, and then itself. They start from the parameters as they were last
// run, or as they are `typed`. An answer is marked by the very code that wrote its question.
function stepsTo(cell, typed = false) {
  const start = typed ? stepsOf(opening) : settled;
  if (opening.includes(cell)) return start.slice(0, opening.indexOf(cell) + 1);
  const alone = ["exercise", "answer", "panel"].includes(cell.role);
  const above = alone ? [] : cells.slice(0, cells.indexOf(cell)).filter(({ role }) => role === "code");
  const question = cell.exercise && (cell.exercise.ranAs ?? books([...opening, cell.exercise]));
  return [...(question ?? start), ...stepsOf([...above, cell])];
}

const running = (cell) => jobs[0]?.at === cell;
const asked = (cell) => jobs.some((job) => job.cell === cell && !job.follows);
const busyWith = (cell) => running(cell) || asked(cell);

function progress(cell) {
  if (python.waiting) return "To save data, Python waits. Tap here to start it (about 15 MB).";
  if (python.state === "starting") return `Starting Python… ${Math.round(100 * python.progress)}%`;
  const { at } = jobs[0];
  return !at || at === cell || !["code", "spare", "attempt"].includes(at.role) ? "Running…" : `Waiting for ${at.name}…`;
}

function refreshAll() {
  document.documentElement.toggleAttribute("data-running", jobs.length > 0);
  for (const cell of cells) cell.refresh();
  for (const root of outputs) {
    const cell = cells.find((each) => each.root === root);
    markAsBooks(root, cell?.ranAs ? null : changed);
  }
}

// Run some steps, and give each cell its output as it comes. The result is the cell that failed.
async function run(job, steps, shows = (cell) => !opening.includes(cell) && cell !== job.cell.exercise) {
  let into = null;
  const passed = await python.ask({ kind: "run", sources: steps.map(({ source }) => source) }, (kind, value) => {
    if (kind === "running") {
      job.at = steps[value].cell;
      into = shows(job.at) ? job.at : null;
      into?.begin(steps.slice(0, value + 1).filter(({ cell }) => cell !== job.cell.exercise || into === job.cell));
      refreshAll();
    } else {
      job.last = value;
      into?.add(kind, value);
    }
  });
  return passed ? null : job.at;
}

async function runCell(job) {
  const { cell } = job;
  const steps = stepsTo(cell);
  const failed = await run(job, steps);
  if (cell.role === "panel" && !failed) setPanel(cell, job.arriving);
  // What follows a failure would only fail too.
  if (failed?.role === "code") jobs = jobs.filter((other) => !other.follows || other === job || !["code", "spare"].includes(other.cell.role));
  if (failed === cell) cell.judge?.(false, "Not yet: this cell stopped with an error.");
  if (!failed || failed === cell || job.follows) return;
  failed.unfold?.();
  const { mark } = cell; // it was not run, so it keeps the mark that it had
  cell.begin(steps);
  cell.keep?.(mark);
  cell.body.append(make("p", { className: "hs hs-aside" }, `This could not run, because of an error in ${failed.name}:`));
  cell.add("shown", job.last);
}

// Run the parameters and the set-up. If they pass, the rest of the page follows them.
async function settle(job) {
  const [parameters, checks] = opening;
  const steps = job.steps ?? stepsOf(opening);
  const fromLink = steps[0].source === parameters.start && parameters.start !== parameters.original;
  parameters.begin(steps.slice(0, 1));
  const failed = await run(job, steps, () => true);
  if (failed) {
    if (failed === checks && steps[1].source === checks.original) {
      parameters.body.append(...checks.body.children);
      parameters.body.querySelector(".hs-line")?.remove();
      checks.ranAs = null;
    } else failed.unfold();
    const words = fromLink ? ["That is from this link, so the page keeps the book’s parameters. ", leaveLink()] : ["The page keeps the parameters that it had."];
    parameters.body.append(make("p", { className: "hs hs-aside" }, ...words));
    jobs = jobs.filter((other) => other === job || other.cell !== job.cell);
    if (opening.includes(job.cell)) return;
    parameters.unfold();
    job.cell.begin(stepsTo(job.cell, true));
    job.cell.body.append(make("p", { className: "hs hs-aside" }, "This could not run, because of an error in the parameters:"));
    return job.cell.add("shown", job.last);
  }
  const report = await python.ask({ kind: "compare", book: parameters.original, mine: steps[0].source });
  parameters.body.append(...summary(report, idle, fromLink));
  const same = signature(steps) === signature(settled);
  ({ changed } = report);
  settled = steps;
  visit.settled = steps.map(({ source }) => source);
  const usual = signature(steps) === signature(books(opening));
  if (usual && job.reset) parameters.ranAs = checks.ranAs = null;
  if (same && (usual || job.reset)) return;
  // The questions go before anything that is waiting, and the slower cells after it.
  const following = (some) => some.flatMap((cell) => follow(cell, job.arriving));
  const pressed = jobs.slice(1).filter(({ follows }) => !follows);
  jobs = [job, ...following(withRole("exercise", "panel")), ...pressed, ...following(withRole("wording", "code", "spare"))];
}

// The job that brings a cell into line with the parameters, if one is needed and allowed.
function follow(cell, arriving) {
  const steps = stepsTo(cell);
  const usual = steps.every((step) => step.source === step.cell.original);
  if (usual && cell.role !== "panel") cell.ranAs = null;
  else if (!(arriving || cell.role === "spare") || !steps.slice(opening.length).some((step) => step.cell.edited)) return [{ cell, work: runCell, follows: true, arriving }];
  return [];
}

// On arrival the address has already set what it names. A saved game is disturbed only by a change.
function setPanel(cell, arriving) {
  const panel = cell.root.querySelector("[data-panel]");
  const settings = JSON.parse(cell.body.querySelector("[data-settings]").dataset.settings);
  const before = cell.settings ?? JSON.parse(panel.dataset.params);
  cell.settings = { ...settings };
  const same = Object.keys(settings).every((name) => JSON.stringify(settings[name]) === JSON.stringify(before[name]));
  const { address, stores } = panel.dataset;
  if ((arriving && resumed && (address || stores)) || (same && stores)) return;
  for (const name of arriving ? new URLSearchParams(visit.link).keys() : []) {
    if (address?.split(" ").includes(name)) delete settings[name];
  }
  panel.dispatchEvent(new CustomEvent("settings", { detail: settings }));
}

async function work() {
  while (jobs.length) {
    const [job] = jobs;
    refreshAll();
    while (python.state === "starting") await new Promise((go) => python.addEventListener("change", go, { once: true }));
    if (job !== jobs[0]) return; // it was stopped
    if (python.state === "failed") return abandon(python.outdated ? OUTDATED : "Python could not start. Check the connection, and try again.");
    try {
      await job.work(job);
    } catch (error) {
      console.warn(error);
      const deep = /stack|recursion/i.test(error.message);
      return stop(deep ? "The recursion is too deep for a browser. Use a loop." : "Python gave up on this code, and has been restarted.");
    }
    jobs.shift();
  }
  refreshAll();
}

function enqueue(...added) {
  warmUp(added[0].arriving);
  if (!python) {
    added[0].cell.note = FROM_FILE;
    return refreshAll();
  }
  if (python.state === "failed") python.start();
  const resting = !jobs.length;
  const slow = jobs.findIndex(({ follows, cell }, index) => index && follows && cell.role !== "exercise");
  jobs.splice(slow < 0 || added[0].follows ? jobs.length : slow, 0, ...added);
  if (resting) work();
  else refreshAll();
}

function press(cell) {
  if (asked(cell)) return;
  const stale = !cell.exercise && signature(stepsOf(opening)) !== signature(settled);
  if (opening.includes(cell)) enqueue({ cell, work: settle });
  else enqueue(...(stale ? [{ cell, work: settle }] : []), { cell, work: runCell });
}

function afterReset(cell) {
  const steps = settled.map((step) => (step.cell === cell ? { cell, source: cell.start } : step));
  if (signature(settled) === signature(books(opening)) && signature(steps) === signature(settled)) return refreshAll();
  if (opening.includes(cell)) enqueue({ cell, work: settle, steps, reset: true });
  else if (["code", "spare", "exercise"].includes(cell.role)) for (const job of follow(cell, true)) enqueue(job);
  refreshAll();
}

function abandon(note) {
  const { at } = jobs[0];
  if (at?.replacing) at.ranAs = null; // what it still shows is not from these steps
  for (const cell of [at, ...jobs.map((job) => !job.follows && job.cell)]) {
    if (cell) cell.note = at && at !== cell ? `${note} It was in ${at.name}.` : note;
  }
  jobs = [];
  refreshAll();
}

function stop(note = "Stopped.") {
  abandon(note);
  python.start();
}

const outputs = document.querySelectorAll(".cell:not(.tag_answer, .tag_attempt, .tag_panel):has(> .cell_output), .tag_hide-output");
let idle;
for (const root of document.querySelectorAll("[data-cell]")) {
  const about = JSON.parse(root.dataset.cell);
  about.source = notebook.cells.find(({ id }) => id === about.id).source;
  if (["wording", "panel"].includes(about.role)) cells.push(new Cell(root, about));
  else if (["answer", "attempt"].includes(about.role)) cells.push(new Attempt(root, about, withRole("exercise").at(-1)));
  else if (about.role !== "parameters") cells.push(new Editable(root, about));
  else {
    cells.push(new Editable(root, about, linked(about)));
    ({ idle } = about);
    if (idle.length) cells.at(-1).bar.after(idleNote(idle));
  }
  cells.at(-1).load?.();
}
const opening = withRole("parameters", "checks");
let settled = books(opening); // the parameters and the set-up that the page now follows
const arrival = stepsOf(opening, (cell) => visit.settled?.[opening.indexOf(cell)] ?? cell.start);
if (signature(arrival) !== signature(settled)) enqueue({ cell: opening[0], work: settle, steps: arrival, arriving: true });
refreshAll();
