// Runs a chapter's cells. They have a Python of their own, so stopping it disturbs no panel. It is
// not loaded until a cell is touched or there are numbers to read, and no edit runs without a press.
//
// Only presses wait in a queue. Any other job is found when its turn comes, by looking for a set of
// numbers that is not yet read, or a cell whose output is behind the set that it should have.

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
const notice = element("div", { className: "hs hs-run hs-busy" }, doing, element("button", { onclick: () => stop() }, "Stop"));

// A reader who wants to save data has not asked for Python just by touching a field.
export const warmUpEarly = () => navigator.connection?.saveData || warmUp();

function warmUp(unasked) {
  if (python || location.protocol === "file:") return;
  python = new Python("cells");
  python.addEventListener("change", () => {
    sent.clear();
    carryOn();
  });
  python.addEventListener("kept", () => keepOffline({ python: true, cells: true }), { once: true });
  document.body.append(notice);
  if (unasked) python.startForTapIn(document);
  else python.start();
}

// Why nothing can run, if that is so.
export function trouble() {
  if (python?.state !== "failed") return document.documentElement.dataset.fromDisk ?? "";
  return python.outdated ? OUTDATED : "Python could not start. Check the connection, and try again.";
}

const asksQuestion = ({ role }) => role === "exercise" || role === "help";
const approved = (step) => unedited(step) || step.source === step.cell.approved;
const isDue = (cell) => cell.behind && !passedOver.has(cell) && stepsTo(cell).every(approved);

export const running = (cell) => current?.at === cell;
export const asked = (cell) => pressed.some((job) => job.cell === cell);
export const busyWith = (cell) => running(cell) || asked(cell);
export const following = () => Boolean(current) && !pressed.includes(current);
// Whether a cell is to get an output for its numbers, with no more being asked of the reader.
export const coming = (cell) => current?.cell === cell || (isDue(cell) && !trouble());

export function progress(cell) {
  if (python.waiting) return "To save data, Python waits. Tap here to start it (about 15 MB).";
  if (python.state === "starting") return `Starting Python… ${Math.round(100 * python.progress)}%`;
  const { at, working } = current ?? {};
  if (working) return working;
  return cell && at?.bar && at !== cell && at.role !== "checks" ? `Waiting for ${at.name}…` : "Running…";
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
    if (kind !== "working") return news(kind, value);
    job.working = value;
    refreshAll();
  });
}

async function read(job) {
  const { set } = job;
  const checks = withRole("checks").map(({ original }) => original).join("\n");
  await sendFiles(set);
  settle(set, await request(job, { kind: "parameters", book: numbers.book.source, checks, texts: set.texts }));
}

// The cells above a program run with its question's numbers, so their own outputs are left alone.
function showsIn(job, step) {
  const { cell } = step;
  return cell === job.cell || (!job.cell.exercise && (cell.role === "code" || !unedited(step)));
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
      const step = steps[value - 1];
      Object.assign(job, { at: step.cell, into: showsIn(job, step) ? step.cell : null, working: "" });
      job.into?.begin(steps.slice(0, value), set);
      refreshAll();
    }
  });
  job.into?.clear();
  return passed;
}

function reportFailure(job, set, steps) {
  const { cell, at: failed } = job;
  if (job.into) job.into.failed = true;
  // What builds on a failure would only fail too.
  for (const other of job.into ? cells : [cell]) {
    if (other === cell || needed(stepsTo(other)).some((step) => step.cell === failed)) passedOver.add(other);
  }
  if (failed.makes || failed !== cell) failed.unfold?.();
  if (failed === cell) return cell.judge?.(false, "Not yet: this cell stopped with an error.");
  if (!pressed.includes(job)) return;
  const { mark } = cell; // it was not run, so it keeps the mark that it had
  cell.begin(steps, set);
  cell.keep?.(mark);
  cell.body.append(element("p", { className: "hs hs-aside" }, `This could not run, because of an error in ${failed.name}:`));
  cell.add("shown", job.last);
}

async function runCell(job) {
  const [set, steps] = [job.cell.wanted, needed(stepsTo(job.cell))];
  if (!(await runSteps(job, set, steps))) reportFailure(job, set, steps);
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

async function work(job) {
  try {
    await job.work(job);
  } catch (error) {
    console.warn(error);
    if (job.set) settle(job.set, null);
    passedOver.add(job.cell);
    const deep = /stack|recursion/i.test(error.message);
    return stop(deep ? "The recursion is too deep for a browser. Use a loop." : "Python gave up on this code, and has been restarted.");
  }
  pressed = pressed.filter((other) => other !== job);
  current = null;
  carryOn();
}

// Start the next job, if there is one and Python is free. Until Python is ready, one only waits.
export function carryOn() {
  if (!current?.begun) {
    current = nextJob();
    if (current) warmUp(true);
    if (trouble()) {
      for (const { cell } of pressed.splice(0)) if (cell) cell.note = trouble();
      current = null;
    } else if (current && python.state === "ready") {
      current.begun = true;
      work(current);
    }
  }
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
export const askInTurn = (wanted, answered) => enqueue({ work: async (job) => answered(await request(job, wanted)) });

function restart(job) {
  job.into?.forget(); // half an output is none
  current = null;
  python.start();
}

// Bring every output into line with its numbers. If the reader asked for that, their edits run too.
export function catchUp({ edits }) {
  passedOver.clear();
  for (const cell of cells) {
    if (cell.failed && !isBooks(cell.wanted)) cell.forget();
    if (edits && cell.role !== "spare") cell.approved = cell.source;
  }
  if (edits && ![numbers.chapter, numbers.questions].every(isBooks)) wakePython();
  const job = current;
  const outdated = () => current === job && job.into?.behind && !asked(job.cell) && !/NumPy/.test(job.working);
  if (job?.begun) setTimeout(() => outdated() && restart(job), PATIENCE);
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
  for (const cell of cells) if (!asksQuestion(cell)) passedOver.add(cell);
  if (at) at.approved = null;
  if (job.into && pressed.includes(job) && !job.into.replacing) job.into = null; // what it printed stays
  pressed = [];
  restart(job);
}
