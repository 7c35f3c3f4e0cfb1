// Runs a chapter's cells. They have a Python of their own, so stopping it disturbs no panel. It is
// not loaded until a cell is touched or there are numbers to read, and no edit runs unasked.
//
// Only presses wait in a queue. Any other job is found when its turn comes, by looking for a set of
// numbers that is not yet read, or a cell whose output is behind the set that it should have.
//
// A job has its `work`, a function, and either a `cell` to run or a `set` to read. It gains these:
//
//   begun    whether Python has been asked
//   at       the cell that Python has got to, among the steps to the job's own
//   into     that cell, if its output is to be shown
//   working  words on how far a long run has got
//   last     the latest output, which after a failure is the error

import { savesData } from "./browser.js";
import { filesIn } from "./files.js";
import { keepOffline } from "./keep.js";
import { isBooks, isRead, numbers, settle } from "./numbers.js";
import { element } from "./panel.js";
import { OUTDATED, Python } from "./python.js";
import { cells, needed, stepsTo, unedited, withRole } from "./steps.js";

const PATIENCE = 1000; // milliseconds for which new numbers wait for a job that has the old ones

let python;
const sent = new Set(); // the files that this Python has
let current = null; // the job that is running
let pressed = [];
const passedOver = new Set(); // cells that stay behind, after Stop or an error, until asked again
const watchers = [];

// Work may be going on in a cell that is folded or far away, so the window's edge tells of it too.
const doing = element("span");
const notice = element(
  "div",
  { className: "hs hs-run hs-busy" },
  doing,
  element("button", { onclick: () => stop() }, "Stop"),
);

// A reader who wants to save data has not asked for Python just by touching a field.
export function warmUpEarly() {
  if (!savesData()) warmUp();
}

// If Python is needed `unasked`, as for the numbers in a link, such a reader is asked first.
function warmUp({ unasked = false } = {}) {
  if (python || location.protocol === "file:") return;
  python = new Python("cells");
  python.addEventListener("change", () => {
    sent.clear();
    carryOn();
  });
  const keepCopy = () => keepOffline({ python: true, cells: true });
  python.addEventListener("kept", keepCopy, { once: true });
  document.body.append(notice);
  if (unasked) python.startForTapIn(document);
  else python.start();
}

// Why nothing can run, if that is so.
export function trouble() {
  if (python?.state !== "failed") return document.documentElement.dataset.fromDisk ?? "";
  return python.outdated
    ? OUTDATED
    : "Python could not start. Check the connection, and try again.";
}

const asksQuestion = ({ role }) => role === "exercise" || role === "help";
const approved = (step) => unedited(step) || step.source === step.cell.approved;
const isDue = (cell) => cell.behind && !passedOver.has(cell) && stepsTo(cell).every(approved);

export const running = (cell) => current?.at === cell;
export const asked = (cell) => pressed.some((job) => job.cell === cell);
export const busyWith = (cell) => running(cell) || asked(cell);
// Whether the job in hand is following a change of numbers, and was not pressed for.
export const following = () => Boolean(current) && !pressed.includes(current);
// Whether a cell is to get an output for its numbers, with no more being asked of the reader.
export const coming = (cell) => current?.cell === cell || (isDue(cell) && !trouble());

// What Python is doing, in words for this cell's bar, or for no cell in particular.
export function progress(cell) {
  if (python.waiting) return "To save data, Python waits. Tap here to start it (about 15 MB).";
  if (python.state === "starting") return `Starting Python… ${Math.round(100 * python.progress)}%`;
  const { at, working } = current ?? {};
  if (working) return working;
  const heldUp = cell && at?.bar && at !== cell && at.role !== "checks";
  return heldUp ? `Waiting for ${at.name}…` : "Running…";
}

// A watcher is called whenever anything may have changed.
export const watch = (watcher) => watchers.push(watcher);

export function refreshAll() {
  document.documentElement.toggleAttribute("data-running", current !== null);
  if (current) doing.textContent = progress();
  for (const cell of cells) cell.refresh();
  for (const watcher of watchers) watcher();
}

async function sendFiles({ texts }) {
  for (const file of filesIn(texts).filter((each) => !sent.has(each))) {
    await python.ask({ kind: "file", ...file });
    sent.add(file);
  }
}

// Ask Python for something, and pass on any `news` but that of its progress.
function request(job, wanted, news = () => {}) {
  return python.ask(wanted, (kind, value) => {
    if (kind === "working") {
      job.working = value;
      refreshAll();
    } else {
      news(kind, value);
    }
  });
}

async function read(job) {
  const { set } = job;
  const checks = withRole("checks")
    .map(({ original }) => original)
    .join("\n");
  await sendFiles(set);
  const wanted = { kind: "parameters", book: numbers.book.source, checks, texts: set.texts };
  settle(set, await request(job, wanted));
}

// The cells above a program run with its question's numbers, so their own outputs are left alone.
function showsIn(job, step) {
  const { cell } = step;
  return cell === job.cell || (!job.cell.exercise && (cell.role === "code" || !unedited(step)));
}

// Python has begun the last of these steps.
function reach(job, set, steps) {
  const step = steps.at(-1);
  job.at = step.cell;
  job.into = showsIn(job, step) ? step.cell : null;
  job.working = "";
  job.into?.begin(steps, set);
  refreshAll();
}

// Run some steps, and give each cell its output as it comes. The result is whether they all passed.
async function runSteps(job, set, steps) {
  await sendFiles(set);
  const sources = [set.source, ...steps.map(({ source }) => source)];
  const passed = await request(job, { kind: "run", sources }, (kind, value) => {
    if (kind !== "running") {
      job.last = value;
      job.into?.add(kind, value);
    } else if (value > 0) {
      // The first source is the parameters, which are no step.
      reach(job, set, steps.slice(0, value));
    }
  });
  job.into?.clear();
  return passed;
}

// What builds on a failure would only fail too.
function passOverAfterFailure({ cell, at: failed, into }) {
  passedOver.add(cell);
  if (!into) return;
  into.failed = true;
  for (const other of cells) {
    if (needed(stepsTo(other)).some((step) => step.cell === failed)) passedOver.add(other);
  }
}

// A cell that was pressed shows the error of the one above it that kept it from running.
function showErrorAbove({ cell, at: failed, last: error }, set, steps) {
  const { mark } = cell; // it was not run, so it keeps the mark that it had
  cell.begin(steps, set);
  cell.keep?.(mark);
  const words = `This could not run, because of an error in ${failed.name}:`;
  cell.body.append(element("p", { className: "hs hs-aside" }, words));
  cell.add("shown", error);
}

async function runCell(job) {
  const { cell } = job;
  const set = cell.wanted;
  const steps = needed(stepsTo(cell));
  if (await runSteps(job, set, steps)) return;
  const failed = job.at;
  passOverAfterFailure(job);
  if (failed.makes || failed !== cell) failed.unfold?.();
  if (failed === cell) cell.judge?.(false, "Not yet: this cell stopped with an error.");
  else if (pressed.includes(job)) showErrorAbove(job, set, steps);
}

// The book's own output needs no Python, and is better than one for numbers that have gone.
function restoreBooks() {
  for (const cell of cells) {
    if (!cell.behind || !isBooks(cell.wanted)) continue;
    if (stepsTo(cell).every(unedited) || !isDue(cell)) cell.forget();
  }
}

// The questions go before any press, which may be an answer to one, and the slow cells go last.
function nextJob() {
  restoreBooks();
  const set = [numbers.chapter, numbers.questions].find((each) => !isRead(each));
  if (set) return { set, work: read };
  const due = cells.filter(isDue);
  if (pressed.length && !due.some(asksQuestion)) return pressed[0];
  const cell = due.find(asksQuestion) ?? due.find(({ makes }) => !makes) ?? due[0];
  return cell ? { cell, work: runCell } : null;
}

function reasonForCrash({ message }) {
  if (/stack|recursion/i.test(message)) {
    return "The recursion is too deep for a browser. Use a loop.";
  }
  return "Python gave up on this code, and has been restarted.";
}

async function work(job) {
  try {
    await job.work(job);
  } catch (error) {
    console.warn(error);
    if (job.set) settle(job.set, null);
    passedOver.add(job.cell);
    stop(reasonForCrash(error));
    return;
  }
  pressed = pressed.filter((other) => other !== job);
  current = null;
  carryOn();
}

// Until Python is ready, the job only waits. If Python cannot start, the presses are told why.
function startNextJob() {
  current = nextJob();
  if (current) warmUp({ unasked: true });
  if (trouble()) {
    for (const { cell } of pressed) {
      if (cell) cell.note = trouble();
    }
    pressed = [];
    current = null;
  } else if (current && python.state === "ready") {
    current.begun = true;
    work(current);
  }
}

// Start the next job, if there is one and Python is free.
export function carryOn() {
  if (!current?.begun) startNextJob();
  refreshAll();
}

// The reader has asked for something, so Python starts now, or is tried again.
function wakePython() {
  warmUp();
  if (python?.state === "failed") python.start();
}

function enqueue(job) {
  wakePython();
  pressed.push(job);
  carryOn();
}

export function press(cell) {
  if (asked(cell)) return;
  for (const step of stepsTo(cell)) step.cell.approved = step.source;
  enqueue({ cell, work: runCell });
}

// Ask Python for something in its turn, and give the reply to `answered`.
export function askInTurn(wanted, answered) {
  enqueue({ work: async (job) => answered(await request(job, wanted)) });
}

function restart(job) {
  job.into?.forget(); // half an output is none
  current = null;
  python.start();
}

// A job that is still working on numbers that have gone is ended, unless the reader pressed for it.
// One that is waiting for NumPy would only have to wait again.
function restartIfOutdated(job) {
  if (current !== job || !job.into?.behind || asked(job.cell)) return;
  if (!job.working.includes("NumPy")) restart(job);
}

// Bring every output into line with its numbers. If the reader asked for that, their edits run too.
export function catchUp({ edits }) {
  passedOver.clear();
  for (const cell of cells) {
    if (cell.failed && !isBooks(cell.wanted)) cell.forget();
    if (edits && cell.role !== "spare") cell.approved = cell.source;
  }
  if (edits && ![numbers.chapter, numbers.questions].every(isBooks)) wakePython();
  if (current?.begun) setTimeout(restartIfOutdated, PATIENCE, current);
  carryOn();
}

export function afterReset(cell) {
  passedOver.delete(cell);
  carryOn();
}

// The questions are never left behind, since they are quick and a mark depends on them.
export function stop(note = "Stopped.") {
  const job = current;
  const { at } = job;
  for (const cell of [at, ...pressed.map((each) => each.cell)]) {
    if (cell) cell.note = at && at !== cell ? `${note} It was in ${at.name}.` : note;
  }
  for (const cell of cells) {
    if (!asksQuestion(cell)) passedOver.add(cell);
  }
  if (at) at.approved = null;
  // What a pressed cell has printed so far stays.
  if (job.into && pressed.includes(job) && !job.into.replacing) job.into = null;
  pressed = [];
  restart(job);
}
