// Runs a chapter's cells. They have a Python of their own, so stopping it disturbs no panel. It is
// not loaded until a cell is touched or a link sets parameters, and no edit runs without a press.

import { filesIn } from "./files.js";
import { keepOffline } from "./keep.js";
import { element } from "./panel.js";
import { leaveLink, markAsBooks, resumed, summary, visit } from "./parameters.js";
import { OUTDATED, Python } from "./python.js";
import { books, cells, changed, needed, opening, outputs, settled, settleOn, signature, stepsOf, stepsTo, withRole } from "./steps.js";

let python;
const sent = new Set(); // the files that this Python has
export let jobs = []; // the first is running. One that `follows` the parameters gives way to a press.

// Work may be going on in a cell that is folded or far away, so the window's edge tells of it too.
const doing = element("span");
const notice = element("div", { className: "hs hs-run hs-busy" }, doing, element("button", { onclick: () => stop() }, "Stop"));

// A reader who wants to save data has not asked for Python just by touching a field.
export const warmUpEarly = () => navigator.connection?.saveData || warmUp();

function warmUp(unasked) {
  if (python || location.protocol === "file:") return;
  python = new Python("cells");
  python.addEventListener("change", refreshAll);
  python.addEventListener("change", () => sent.clear());
  document.body.append(notice);
  python.addEventListener("kept", () => keepOffline({ python: true, cells: true }), { once: true });
  if (unasked === true) python.startForTapIn(document);
  else python.start();
}

export const running = (cell) => jobs[0]?.at === cell;
export const asked = (cell) => jobs.some((job) => job.cell === cell && !job.follows);
export const busyWith = (cell) => running(cell) || asked(cell) || (cell === opening[0] && Boolean(jobs[0]?.follows));

export function progress(cell) {
  if (python.waiting) return "To save data, Python waits. Tap here to start it (about 15 MB).";
  if (python.state === "starting") return `Starting Python… ${Math.round(100 * python.progress)}%`;
  const { at, working } = jobs[0];
  if (working) return working;
  return !at || at === cell || !["code", "spare", "attempt"].includes(at.role) ? "Running…" : `Waiting for ${at.name}…`;
}

export function refreshAll() {
  document.documentElement.toggleAttribute("data-running", jobs.length > 0);
  if (jobs.length) doing.textContent = progress(jobs[0].at);
  for (const cell of cells) cell.refresh();
  for (const root of outputs) {
    const cell = cells.find((each) => each.root === root);
    markAsBooks(root, cell?.ranAs ? null : changed);
  }
}

// Run some steps, and give each cell its output as it comes. The result is the cell that failed.
async function run(job, steps, shows = (cell) => !opening.includes(cell) && cell !== job.cell.exercise) {
  let into = null;
  for (const file of filesIn(steps[0].source).filter((each) => !sent.has(each))) {
    await python.ask({ kind: "file", ...file });
    sent.add(file);
  }
  const passed = await python.ask({ kind: "run", sources: steps.map(({ source }) => source) }, (kind, value) => {
    if (kind === "working") {
      job.working = value;
      refreshAll();
    } else if (kind === "running") {
      Object.assign(job, { at: steps[value].cell, working: "" });
      into = shows(job.at) ? job.at : null;
      into?.begin(steps.slice(0, value + 1).filter(({ cell }) => cell !== job.cell.exercise || into === job.cell));
      refreshAll();
    } else {
      job.last = value;
      into?.add(kind, value);
    }
  });
  into?.clear();
  return passed ? null : job.at;
}

// A cell that will not follow the parameters after all shows the book's output, which says so.
function giveUp(dropped, failed) {
  for (const { cell, follows } of dropped) if (follows && cell !== failed) cell.ranAs = null;
}

async function runCell(job) {
  const { cell } = job;
  const steps = needed(stepsTo(cell));
  const failed = await run(job, steps);
  if (cell.role === "panel" && !failed) setPanel(cell, job.arriving);
  // What builds on a failure would only fail too.
  if (failed?.role === "code") {
    const doomed = jobs.filter((other) => other !== job && other.follows && needed(stepsTo(other.cell)).some((step) => step.cell === failed));
    jobs = jobs.filter((other) => !doomed.includes(other));
    giveUp(failed === cell ? doomed : [job, ...doomed], failed);
    if (failed.makes) failed.unfold();
  }
  if (failed === cell) cell.judge?.(false, "Not yet: this cell stopped with an error.");
  if (!failed || failed === cell || job.follows) return;
  failed.unfold?.();
  const { mark } = cell; // it was not run, so it keeps the mark that it had
  cell.begin(steps);
  cell.keep?.(mark);
  cell.body.append(element("p", { className: "hs hs-aside" }, `This could not run, because of an error in ${failed.name}:`));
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
    parameters.body.append(element("p", { className: "hs hs-aside" }, ...words));
    jobs = jobs.filter((other) => other === job || other.cell !== job.cell);
    if (opening.includes(job.cell)) return;
    parameters.unfold();
    job.cell.begin(stepsTo(job.cell, true));
    job.cell.body.append(element("p", { className: "hs hs-aside" }, "This could not run, because of an error in the parameters:"));
    return job.cell.add("shown", job.last);
  }
  const report = await python.ask({ kind: "compare", book: parameters.original, mine: steps[0].source });
  parameters.body.append(...summary(report, steps[0].source, fromLink));
  const same = signature(steps) === signature(settled);
  settleOn(steps, report.changed);
  visit.settled = steps.map(({ source }) => source);
  const usual = signature(steps) === signature(books(opening));
  if (usual && job.reset) parameters.ranAs = checks.ranAs = null;
  if (same && (usual || job.reset)) return;
  // The questions go before anything that is waiting, and the slower cells after it.
  const following = (some) => some.flatMap((cell) => follow(cell, job.arriving));
  const pressed = jobs.slice(1).filter(({ follows }) => !follows);
  const rest = withRole("wording", "code", "spare");
  const slower = [...rest.filter(({ makes }) => !makes), ...rest.filter(({ makes }) => makes)];
  jobs = [job, ...following(withRole("exercise", "help", "panel")), ...pressed, ...following(slower)];
}

// The job that brings a cell into line with the parameters, if one is needed and allowed.
function follow(cell, arriving) {
  const steps = stepsTo(cell.role === "help" ? cell.exercise : cell); // its question is yet to follow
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
  if (stores && (same || (arriving && resumed))) return;
  const linked = new URLSearchParams(visit.link);
  for (const name of (arriving && address?.split(" ")) || []) {
    if (resumed || linked.has(name)) delete settings[name];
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
    added[0].cell.note = document.documentElement.dataset.fromDisk;
    return refreshAll();
  }
  if (python.state === "failed") python.start();
  const resting = !jobs.length;
  const slow = jobs.findIndex(({ follows, cell }, index) => index && follows && !["exercise", "help"].includes(cell.role));
  jobs.splice(slow < 0 || added[0].follows ? jobs.length : slow, 0, ...added);
  if (resting) work();
  else refreshAll();
}

export function press(cell) {
  if (asked(cell)) return;
  const stale = !cell.exercise && signature(stepsOf(opening)) !== signature(settled);
  if (opening.includes(cell)) enqueue({ cell, work: settle });
  else enqueue(...(stale ? [{ cell, work: settle }] : []), { cell, work: runCell });
}

export function afterReset(cell) {
  const steps = settled.map((step) => (step.cell === cell ? { cell, source: cell.start } : step));
  if (signature(settled) === signature(books(opening)) && signature(steps) === signature(settled)) return refreshAll();
  if (opening.includes(cell)) enqueue({ cell, work: settle, steps, reset: true });
  else if (["code", "spare"].includes(cell.role)) for (const job of follow(cell, true)) enqueue(job);
  refreshAll();
}

function abandon(note) {
  const { at } = jobs[0];
  if (at && (at.replacing || jobs[0].follows)) at.ranAs = null; // the book's output is better than half of this
  for (const cell of [at, ...jobs.map((job) => !job.follows && job.cell)]) {
    if (cell) cell.note = at && at !== cell ? `${note} It was in ${at.name}.` : note;
  }
  giveUp(jobs, at?.bar && at);
  if (jobs[0].follows) {
    opening[0].note = `${note} What is marked “The book’s” has not followed these parameters.`;
    visit.settled = null; // so that a reload does not start it all again
  }
  jobs = [];
  refreshAll();
}

export function stop(note = "Stopped.") {
  abandon(note);
  python.start();
}

// Bring the page into line with the parameters of its link, or with those that it had before a reload.
export function arrive() {
  const steps = stepsOf(opening, (cell) => visit.settled?.[opening.indexOf(cell)] ?? cell.start);
  if (signature(steps) !== signature(settled)) enqueue({ cell: opening[0], work: settle, steps, arriving: true });
  refreshAll();
}
