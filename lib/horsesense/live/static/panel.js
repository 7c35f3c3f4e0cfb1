// The front end of every panel. Python draws the controls and the result; this file sends events
// to it, one at a time and in order, and patches its answers into the page. `model` is an
// anywidget model in Jupyter, and a stand-in for one on the site.
//
// An `Outbox` sends the events, `Drafts` keeps what has been typed, and a `Stage` draws the
// answers. A `Panel` joins the three, and listens to the reader.

import { Projector, wantsCalm } from "./replay.js";

const FILE_LIMIT = 1_000_000; // bytes
const DOUBLE_TAP_PIXELS = 30;
const DOUBLE_TAP_TIME = { again: 350, other: 700 }; // milliseconds, by what is under the finger
const STILL_A_TAP = 3; // pixels that a pointer may stray
const BATCH_GAP = 110; // milliseconds between batches of games, so that a tally is seen to grow
const TYPED = ":is(textarea, [type=text], [type=number])[name]";
// A text area with `data-line` is one line, which wraps.
const ONE_LINE = "[type=text], [type=number], [data-line]";

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// A file goes to Python as its bytes, in Base64.
export function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

// Change what is in `old` to look like what is in `fresh`. Its elements are kept, so that focus and
// folds stay as they are. While a game is `replaying`, what would tell how it ends is left alone.
function patchChildren(old, fresh, replaying) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    const there = old.childNodes[index];
    if (there) patchNode(there, node, replaying);
    else old.append(node);
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function patchNode(old, fresh, replaying) {
  if (old.nodeName !== fresh.nodeName) {
    old.replaceWith(fresh);
  } else if (fresh.nodeType === Node.ELEMENT_NODE) {
    const spoils = replaying && fresh.matches("[data-after]") && old.matches("[data-after]");
    if (!spoils) patchElement(old, fresh, replaying);
  } else if (old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
}

function patchElement(old, fresh, replaying) {
  if (fresh.matches("[data-needed]") && !old.matches("[data-needed]")) old.open = true;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh, replaying);
}

const fieldsIn = (body) => [...body.querySelectorAll(":is(input, select, textarea)[name]")];
const unfoldAround = (field) => field.closest("details")?.setAttribute("open", "");

// Make a field show the value that Python drew it with.
function reset(field) {
  if (field.type === "checkbox") {
    field.checked = field.defaultChecked;
  } else if (field.tagName === "SELECT") {
    const drawn = [...field.options].findIndex((option) => option.defaultSelected);
    if (field.selectedIndex !== drawn) field.selectedIndex = drawn;
  } else if (field.value !== field.defaultValue) {
    field.value = field.defaultValue;
  }
}

// A part of a panel that is `data-about` one thing says so in the name of each of its events.
function eventName(control, name = control.name) {
  const about = control.closest("[data-about]")?.dataset.about ?? "";
  return about + name;
}

// Where a field's text goes. A field in a form is a `part` of that form's `entry`, and the form may
// have a button to `submit` it. Any other field is an entry by itself. The `key` is the field's
// own.
function addressOf(field) {
  const form = field.closest("[data-form]");
  if (!form) return { key: eventName(field), entry: eventName(field) };
  const entry = eventName(form, form.dataset.form);
  const submit = form.querySelector("[data-submit]");
  return { key: `${entry}:${field.name}`, entry, part: field.name, submit };
}

// All that is asked of Python: the reader's events, batches of games, and spells of slow work.
class Outbox {
  sent = null; // the event that Python is answering
  #waiting; // those that come after it
  #askedAt = 0;
  #nextBatch = null; // a timer, while games are still to be played
  #working = false;
  #model;
  #root;

  constructor(model, root) {
    this.#model = model;
    this.#root = root;
    this.#waiting = [...(model.get("_early") ?? [])];
  }

  // Send any taps that were still waiting when the page was reloaded.
  resume() {
    if (this.#waiting.length) this.sendNext();
  }

  send(name, value, { sliding } = {}) {
    // Of the places that a slider passes while Python is busy, only the last matters.
    if (sliding && this.#waiting.at(-1)?.name === name) this.#waiting.pop();
    this.#waiting.push({ id: Math.random().toString(36).slice(2), name, value });
    if (this.sent) this.#noteUnanswered();
    else this.sendNext();
  }

  sendNext() {
    this.sent = this.#waiting.shift() ?? null;
    this.#root.toggleAttribute("data-busy", this.sent !== null || this.#nextBatch !== null);
    this.#askedAt = performance.now();
    if (this.sent) this.#model.send({ ...this.sent });
    this.#noteUnanswered();
  }

  #noteUnanswered() {
    this.#model.remember?.(this.sent ? [this.sent, ...this.#waiting] : []);
    this.#root.style.setProperty("--hs-waiting", `"${this.#waiting.length + 1}"`);
  }

  planBatch() {
    const delay = wantsCalm() ? 0 : this.#askedAt + BATCH_GAP - performance.now();
    this.#nextBatch = setTimeout(() => {
      this.#nextBatch = null;
      if (!this.sent) this.send("more", "");
    }, delay);
  }

  cancelBatch() {
    clearTimeout(this.#nextBatch);
    this.#nextBatch = null;
  }

  // While there is a slow answer to come and no event waits, Python is given spells of work.
  work() {
    if (this.#working || this.sent || !this.#root.querySelector("[data-more]")) return;
    this.#working = true;
    this.#model.send({});
  }

  // A spell has ended, with a share of the work `done`.
  worked({ done }) {
    this.#working = false;
    if (done && !this.sent) this.#root.querySelector("[data-more]")?.setAttribute("value", done);
    this.work();
  }
}

// What was typed and Python has not taken. A draft has its field's address, and these:
//
//   value   the text
//   sent    whether it is on its way
//   reason  why it was refused, which is empty if another field of its form is to blame
//   over    the value that a refused draft was typed over
//
// A refused draft stays in its field until its form is typed in again.
class Drafts {
  #byKey = new Map();
  #body;
  #outbox;

  constructor(body, outbox) {
    this.#body = body;
    this.#outbox = outbox;
  }

  get #all() {
    return [...this.#byKey.values()];
  }

  keep(field) {
    const address = addressOf(field);
    this.#byKey.set(address.key, { ...address, value: field.value });
  }

  // Send those that are `wanted`, unless their form has a button for that. A phone does not always
  // leave a field when something else is tapped, so every control calls this.
  send(wanted = (draft) => !draft.sent) {
    const ready = this.#all.filter((draft) => !draft.submit && wanted(draft));
    if (ready.length) this.#sendEntries(ready.map(({ entry }) => entry));
  }

  submitForm(button) {
    const form = button.closest("[data-form]");
    for (const field of form.querySelectorAll(TYPED)) this.keep(field);
    this.#sendEntries([eventName(form, form.dataset.form)]);
  }

  // Send all the drafts of these entries, so that each form is judged whole.
  #sendEntries(entries) {
    const typed = {};
    for (const draft of this.#all) {
      const { entry, part, value } = draft;
      if (!entries.includes(entry)) continue;
      draft.sent = true;
      typed[entry] = part ? { ...typed[entry], [part]: value } : value;
    }
    this.#outbox.send("typed", typed);
  }

  #putBack({ key, entry }) {
    this.#byKey.delete(key);
    this.#sendEntries([entry]);
  }

  // Settle the drafts that an event was for, now that it has been answered. The result is those
  // that were refused.
  settle({ name, value: typed }, refused) {
    for (const draft of this.#all) {
      if (draft.submit) draft.reason = undefined;
    }
    if (name !== "typed") return [];
    const sentFor = ({ entry, part }) => (part ? typed[entry]?.[part] : typed[entry]);
    const answered = this.#all.filter((draft) => draft.value === sentFor(draft));
    for (const draft of answered) {
      draft.reason = refused[draft.key] ?? refused.typed;
      if (draft.reason === undefined) this.#byKey.delete(draft.key);
    }
    return answered.filter(({ reason }) => reason);
  }

  // A draft goes with its field. A refused one also goes once the field is given another value,
  // and then the rest of its form has nothing more to wait for.
  dropOutdated() {
    const fields = fieldsIn(this.#body);
    const drawn = new Map(fields.map((field) => [addressOf(field).key, field.defaultValue]));
    const freed = [];
    for (const draft of this.#all) {
      const value = drawn.get(draft.key);
      if (draft.reason !== undefined) draft.over ??= value;
      const overtaken = draft.over !== undefined && draft.over !== value;
      if (drawn.has(draft.key) && !overtaken) continue;
      this.#byKey.delete(draft.key);
      if (draft.reason) freed.push(draft.entry);
    }
    this.send(({ entry }) => freed.includes(entry));
  }

  // Put the drafts in their fields, after those have been drawn again.
  show(justRefused) {
    for (const field of fieldsIn(this.#body)) {
      const draft = this.#byKey.get(addressOf(field).key);
      if (!draft) {
        if (!this.#outbox.sent) reset(field);
        continue;
      }
      if (field.value !== draft.value) field.value = draft.value;
      field.toggleAttribute("data-waits", draft.reason === "");
      if (draft.reason) this.#showMistake(field, draft, justRefused.includes(draft));
    }
  }

  #showMistake(field, draft, isNew) {
    const holdsUpOthers = this.#all.some(
      ({ entry, reason }) => entry === draft.entry && reason === "",
    );
    let words = draft.reason;
    if (holdsUpOthers) words += " The dashed fields wait for this one.";
    const note = element("p", { className: "hs-mistake" }, element("span", {}, words));
    if (!draft.submit) {
      const onclick = () => this.#putBack(draft);
      note.append(element("button", { type: "button", onclick }, "Put it back"));
    }
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-description", words);
    const line = field.closest(".hs-shot, .hs-row, .hs-naming, .hs-wins");
    if (line) line.append(note);
    else field.closest("label").after(note);
    if (!isNew) return;
    note.setAttribute("role", "alert");
    unfoldAround(field);
    note.scrollIntoView({ block: "nearest" });
  }

  // The first field that was refused, apart from those in a form with a button of its own.
  get mistakenField() {
    const fields = [...this.#body.querySelectorAll("[aria-invalid]")];
    return fields.find((field) => !addressOf(field).submit);
  }

  // Say that a field's mistake has held something up.
  blame(field) {
    unfoldAround(field);
    field.focus();
    const note = this.#body.querySelector(".hs-mistake:has(button) span");
    if (note.querySelector("b")) return;
    note.prepend(element("b", {}, "That was not done, because of this. "));
  }
}

// Puts answers in the page. One with a new film replays it, and shows its ending after that.
class Stage {
  #latest = null; // the answer that was drawn last, as HTML
  #take; // which film that had
  #body;
  #projector;
  #parse;

  constructor(root, body, parse) {
    this.#body = body;
    this.#projector = new Projector(root);
    this.#parse = parse;
  }

  // `fresh` is the `html`, parsed.
  draw(html, fresh) {
    const take = fresh.querySelector("[data-take]")?.dataset.take;
    const isNew = take !== this.#take;
    if (isNew) this.#projector.finish();
    // A film that was there before this view was opened is not played again.
    const starts = isNew && take !== undefined && this.#latest !== null;
    this.#take = take;
    this.#latest = html;
    for (const note of this.#body.querySelectorAll(".hs-mistake, .hs-link")) note.remove();
    patchChildren(this.#body, fresh, starts || this.#projector.running);
    if (starts) this.#replay();
    else this.#projector.redraw();
  }

  #replay() {
    const picture = this.#body.querySelector("[data-film]");
    this.#projector.play(picture, JSON.parse(picture.dataset.film), () => this.#showEnding());
  }

  #showEnding() {
    const shown = this.#body.querySelectorAll("[data-after]");
    const ending = this.#parse(this.#latest).querySelectorAll("[data-after]");
    shown.forEach((part, index) => patchElement(part, ending[index]));
  }
}

// A grip is dragged along its parent, and sends where its middle is, from 0 to 1. It is wider than
// it looks, so a tap on it sends where the tap was.
function listenForDrags(body, outbox) {
  let grip = null;
  const isHeld = (target, pointerId) => target.dataset.drag && target.hasPointerCapture(pointerId);

  function sendPlace(target, x) {
    const { left, width } = target.parentElement.getBoundingClientRect();
    outbox.send(target.dataset.drag, String((x - left) / width), { sliding: true });
  }

  body.addEventListener("pointerdown", ({ target, pointerId, clientX }) => {
    if (!target.dataset.drag) return;
    const { left, width } = target.getBoundingClientRect();
    grip = { from: clientX, middle: left + width / 2, dragged: false };
    target.setPointerCapture(pointerId);
  });
  body.addEventListener("pointermove", ({ target, pointerId, clientX }) => {
    if (!isHeld(target, pointerId)) return;
    grip.dragged ||= Math.abs(clientX - grip.from) > STILL_A_TAP;
    if (grip.dragged) sendPlace(target, grip.middle + clientX - grip.from);
  });
  body.addEventListener("pointerup", ({ target, pointerId, clientX }) => {
    if (isHeld(target, pointerId) && !grip.dragged) sendPlace(target, clientX);
  });
}

function isDoubleTap(first, second) {
  const distance = Math.hypot(second.pageX - first.pageX, second.pageY - first.pageY);
  const near = second.button === first.button || distance < DOUBLE_TAP_PIXELS;
  const limit = second.does === first.does ? DOUBLE_TAP_TIME.again : DOUBLE_TAP_TIME.other;
  return near && second.timeStamp - first.timeStamp < limit;
}

// The second half of a double tap does nothing, whatever has come under the finger by then.
function ignoreDoubleTaps(body) {
  let lastTap = null;

  function check(event) {
    const { target, pageX, pageY, timeStamp, detail: clicks } = event;
    if (!clicks) return; // it was a key
    const button = target.closest("button:not([data-repeats], [aria-disabled])");
    const tap = { button, does: `${button?.name}=${button?.value}`, pageX, pageY, timeStamp };
    if (lastTap && isDoubleTap(lastTap, tap)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      lastTap = button ? tap : null;
    }
  }

  body.addEventListener("click", check, { capture: true });
}

// Where a click was in an element: across and then up, each from 0 to 1.
function placeIn(target, { clientX, clientY }) {
  const { left, bottom, width, height } = target.getBoundingClientRect();
  return `${(clientX - left) / width},${(bottom - clientY) / height}`;
}

class Panel {
  #opener = null; // what had the focus before a question took it
  #held = null; // a link or download that waits for the answers
  #model;
  #inJupyter;
  #body;
  #drafts;
  #stage;

  constructor(model, el) {
    this.#model = model;
    this.#inJupyter = !el.matches("[data-panel]"); // the site's pages come with their panels drawn
    const root = this.#inJupyter ? el.appendChild(element("div")) : el;
    root.classList.add("hs", "hs-panel");
    root.dataset.panel = model.get("_name");
    root.setAttribute("role", "group");
    root.setAttribute("aria-label", model.get("_title"));
    this.#body = root.querySelector(".hs-body") ?? root.appendChild(element("div"));
    this.#body.className = "hs-body";
    this.outbox = new Outbox(model, root);
    this.#drafts = new Drafts(this.#body, this.outbox);
    this.#stage = new Stage(root, this.#body, (html) => this.#parse(html));
    this.#listen();
  }

  #listen() {
    const body = this.#body;
    body.addEventListener("keydown", (event) => this.#onKey(event));
    body.addEventListener("input", ({ target }) => this.#onInput(target));
    body.addEventListener("focusin", ({ target }) => this.#onFocus(target));
    body.addEventListener("focusout", ({ target }) => this.#onLeave(target));
    body.addEventListener("change", ({ target }) => this.#onChange(target));
    listenForDrags(body, this.outbox);
    ignoreDoubleTaps(body);
    body.addEventListener("click", (event) => this.#onClick(event));
  }

  // Show Python's latest answer, and go on with whatever was waiting for it.
  show() {
    const { html, answered, refused } = this.#model.get("_view");
    const question = this.#body.querySelector("[data-wanted]");
    const focused = document.activeElement;
    this.#draw(html, { batchFailed: refused?.more });
    const event = this.outbox.sent?.id === answered ? this.outbox.sent : null;
    let justRefused = [];
    if (event) {
      justRefused = this.#drafts.settle(event, refused);
      this.outbox.sendNext();
    }
    this.#drafts.dropOutdated();
    this.#drafts.show(justRefused);
    if (event) this.#moveFocus(question, focused);
    this.#releaseHeld();
    queueMicrotask(() => this.outbox.work());
  }

  #draw(html, { batchFailed }) {
    const fresh = this.#parse(html);
    this.outbox.cancelBatch();
    if (!batchFailed && fresh.querySelector("[data-to-play]")) {
      this.outbox.planBatch();
      if (wantsCalm()) return; // such a reader sees only the last batch
    }
    this.#stage.draw(html, fresh);
  }

  #parse(html) {
    const { content } = element("template", { innerHTML: html });
    for (const link of content.querySelectorAll("a[data-page]")) {
      link.href = new URL(link.dataset.page, this.#model.get("_site"));
      if (this.#inJupyter) link.target = "_blank"; // Jupyter must keep its tab
    }
    return content;
  }

  // A question takes the focus when it comes, and gives it back when it goes.
  #moveFocus(before, focused) {
    const question = this.#body.querySelector("[data-wanted]");
    if (question && question !== before) {
      this.#opener = focused;
      question.focus();
      question.select?.();
    } else if (before && !question && document.activeElement === document.body) {
      this.#opener?.focus({ preventScroll: true });
    }
  }

  #releaseHeld() {
    if (!this.#held || this.outbox.sent) return;
    const link = this.#held;
    this.#held = null;
    link.click();
  }

  // JupyterLab would take Enter and the arrow keys for itself. It keeps those that run a cell.
  #onKey(event) {
    const { key, target } = event;
    if (key === "Escape" || (key === "Enter" && event.shiftKey)) return;
    if (!event.metaKey && !event.ctrlKey) event.stopPropagation();
    if (key !== "Enter" || !target.matches(ONE_LINE)) return;
    event.preventDefault();
    const { entry, submit } = addressOf(target);
    if (submit) this.#drafts.submitForm(submit);
    else this.#drafts.send((draft) => draft.entry === entry);
    if (target.enterKeyHint === "next") {
      const fields = fieldsIn(this.#body);
      fields[fields.indexOf(target) + 1].focus();
    }
  }

  #onInput(field) {
    if (field.type === "range") this.outbox.send(eventName(field), field.value, { sliding: true });
    else if (field.matches(TYPED)) this.#drafts.keep(field);
    if (field.matches("[data-key-by-key]")) this.#drafts.send();
  }

  #onFocus(field) {
    // The reason for an earlier refusal floats, and would be in the way of typing.
    if (field.matches(TYPED)) this.#body.querySelector(".hs-refusal").replaceChildren();
    // A count is typed over, so that a 3 in place of a 2 does not make 23.
    if (field.matches("[data-count]")) field.select();
  }

  // Typing a field back to what it held is no change to the browser, but it is to a refused draft.
  #onLeave(field) {
    if (field.matches(TYPED) && document.hasFocus()) this.#drafts.send();
  }

  async #onChange(field) {
    this.#drafts.send();
    if (field.type === "range" || field.matches(TYPED)) return; // `onInput` has seen to those
    const name = eventName(field);
    if (field.type === "file") {
      const [file] = field.files;
      if (file) this.outbox.send(name, file.size > FILE_LIMIT ? null : await inBase64(file));
    } else {
      this.outbox.send(name, field.type === "checkbox" ? field.checked : field.value);
    }
  }

  #onClick(event) {
    const target = event.target.closest("button, [data-pick], [data-event], a[href]");
    if (!target) return;
    this.#drafts.send();
    if (target.dataset.first && event.isTrusted) this.outbox.send(target.dataset.first, "");
    if (this.#mustWait(target)) {
      event.preventDefault();
      this.#holdBack(target);
      return;
    }
    this.#press(target, event);
    // This button removes a reason for refusing, so what was refused gets another try.
    if (target.matches("[data-retries]")) this.#drafts.send(() => true);
  }

  // A link and its kind must not go ahead with less than what is on the screen.
  #mustWait(target) {
    if (!target.matches("a, [data-copy], [data-waits-for-fields]")) return false;
    return Boolean(this.outbox.sent || this.#drafts.mistakenField || target.dataset.first);
  }

  #holdBack(target) {
    const mistaken = this.#drafts.mistakenField;
    if (this.outbox.sent) this.#held = target;
    else if (mistaken) this.#drafts.blame(mistaken);
  }

  #press(target, click) {
    const { pick, event, value, copy } = target.dataset;
    if (pick) this.outbox.send(pick, placeIn(target, click));
    else if (event) this.outbox.send(event, value);
    else if (copy) this.#copyLink(target);
    else if (target.matches("[data-submit]")) this.#drafts.submitForm(target);
    else if (target.name) this.outbox.send(eventName(target), target.value);
  }

  // The link is shown too, since a browser may refuse the clipboard.
  #copyLink(button) {
    const address = new URL(button.dataset.copy, this.#model.get("_site")).href;
    const box = element("input", { type: "text", readOnly: true, value: address });
    const said = element("span", { role: "status" }, "The link, to copy:");
    this.#body.querySelector(".hs-link")?.remove();
    button.parentElement.after(element("label", { className: "hs-field hs-link" }, said, box));
    box.select();
    navigator.clipboard?.writeText(address).then(() => {
      said.textContent = "Copied. Paste it into a message.";
    }, console.warn);
  }
}

// The result takes the panel down again.
function render({ model, el }) {
  const panel = new Panel(model, el);
  const show = () => panel.show();
  const worked = (reply) => panel.outbox.worked(reply);
  model.on("change:_view", show);
  model.on("msg:custom", worked);
  show();
  panel.outbox.resume();
  return () => {
    panel.outbox.cancelBatch();
    model.off("change:_view", show);
    model.off("msg:custom", worked);
  };
}

export default { render };
