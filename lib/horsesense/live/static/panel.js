// The front end of every panel. Python draws the controls and the result; this file sends events
// to it, one at a time and in order, and patches its answers into the page. `model` is an
// anywidget model in Jupyter, and a stand-in for one on the site.

import { Projector, wantsCalm } from "./replay.js";

const FILE_LIMIT = 1_000_000;
const DOUBLE_TAP = { pixels: 30, again: 350, other: 700 }; // milliseconds, by what is under the finger
const STILL_A_TAP = 3; // pixels that a pointer may stray
const BATCH_GAP = 110; // milliseconds between batches of games, so that a tally is seen to grow
const TYPED = ":is(textarea, [type=text], [type=number])[name]";

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// Change `old` to look like `fresh`, keeping its elements, so that focus and folds stay as they are.
// While a game is `replaying`, what would tell how it ends is left as it was.
function patch(old, fresh, replaying) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    const there = old.childNodes[index];
    if (!there) old.append(node);
    else if (there.nodeName !== node.nodeName) there.replaceWith(node);
    else if (node.nodeType !== Node.ELEMENT_NODE) {
      if (there.nodeValue !== node.nodeValue) there.nodeValue = node.nodeValue;
    } else if (!(replaying && node.matches("[data-after]") && there.matches("[data-after]"))) {
      patchElement(there, node, replaying);
    }
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function patchElement(old, fresh, replaying) {
  if (fresh.matches("[data-needed]") && !old.matches("[data-needed]")) old.open = true;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patch(old, fresh, replaying);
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

// Make a field show the value that Python drew it with.
function reset(field) {
  if (field.type === "checkbox") field.checked = field.defaultChecked;
  else if (field.tagName === "SELECT") {
    const drawn = [...field.options].findIndex((option) => option.defaultSelected);
    if (field.selectedIndex !== drawn) field.selectedIndex = drawn;
  } else if (field.value !== field.defaultValue) field.value = field.defaultValue;
}

// A part of a panel that is `data-about` one thing says so in the name of each of its events.
const eventName = (control, name = control.name) => (control.closest("[data-about]")?.dataset.about ?? "") + name;

// Where a field's text goes: in the `entry` of its form, or in one of its own.
function addressOf(field) {
  const form = field.closest("[data-form]");
  if (!form) return { key: eventName(field), entry: eventName(field) };
  const entry = eventName(form, form.dataset.form);
  return { key: `${entry}:${field.name}`, entry, part: field.name, submit: form.querySelector("[data-submit]") };
}

function render({ model, el }) {
  const root = el.matches("[data-panel]") ? el : el.appendChild(document.createElement("div"));
  root.classList.add("hs", "hs-panel");
  root.dataset.panel = model.get("_name");
  root.setAttribute("role", "group");
  root.setAttribute("aria-label", model.get("_title"));
  const body = root.querySelector(".hs-body") ?? root.appendChild(document.createElement("div"));
  body.className = "hs-body";

  const waiting = [...(model.get("_early") ?? [])];
  // What was typed and Python has not taken, by its address. A draft is `sent` once it is on its way.
  // If it is refused it stays in its field, with its own `reason` or an empty one for another field's,
  // until its form is typed in again. `over` is the value that it was typed over.
  const drafts = new Map();
  const fields = () => [...body.querySelectorAll(":is(input, select, textarea)[name]")];
  let opener = null; // what had the focus before a question took it
  let sent = null;
  let held = null; // a link or download that waits for the answers
  let working = false;
  const projector = new Projector(root);
  let take; // that of the latest film
  let ending = null; // the latest answer that was drawn
  let nextBatch = null; // a timer, while games are still to be played
  let askedAt = 0;

  // While there is a slow answer to come and no event waits, Python is given spells of work.
  function work() {
    if (working || sent || !body.querySelector("[data-more]")) return;
    working = true;
    model.send({});
  }

  function worked({ done }) {
    working = false;
    if (done && !sent) body.querySelector("[data-more]")?.setAttribute("value", done);
    work();
  }

  function next() {
    sent = waiting.shift() ?? null;
    root.toggleAttribute("data-busy", sent !== null || nextBatch !== null);
    askedAt = performance.now();
    if (sent) model.send({ id: sent.id, name: sent.name, value: sent.value });
  }

  function count() {
    model.remember?.(sent ? [sent, ...waiting] : []);
    root.style.setProperty("--hs-waiting", `"${waiting.length + 1}"`);
  }

  function send(name, value, { sliding } = {}) {
    // Of the places that a slider passes while Python is busy, only the last matters.
    if (sliding && waiting.at(-1)?.name === name) waiting.pop();
    waiting.push({ id: Math.random().toString(36).slice(2), name, value });
    if (!sent) next();
    count();
  }

  function keepDraft(field) {
    const address = addressOf(field);
    drafts.set(address.key, { ...address, value: field.value });
  }

  // Send all the drafts of these entries, so that each form is judged whole.
  function sendEntries(entries) {
    const typed = {};
    for (const draft of drafts.values()) {
      if (!entries.includes(draft.entry)) continue;
      draft.sent = true;
      typed[draft.entry] = draft.part ? { ...typed[draft.entry], [draft.part]: draft.value } : draft.value;
    }
    send("typed", typed);
  }

  // A phone does not always leave a field when something else is tapped, so every control calls this.
  function sendTyped(wanted = (draft) => !draft.sent) {
    const ready = [...drafts.values()].filter((draft) => !draft.submit && wanted(draft));
    if (ready.length) sendEntries(ready.map(({ entry }) => entry));
  }

  function submitForm(control) {
    const form = control.closest("[data-form]");
    form.querySelectorAll(TYPED).forEach(keepDraft);
    sendEntries([eventName(form, form.dataset.form)]);
  }

  function putBack({ key, entry }) {
    drafts.delete(key);
    sendEntries([entry]);
  }

  // Settle the drafts that an answer was for. The result is those that were refused.
  function settle({ name, value: typed }, refused) {
    for (const draft of drafts.values()) if (draft.submit) draft.reason = undefined;
    if (name !== "typed") return [];
    const wasSent = ({ entry, part, value }) => value === (part ? typed[entry]?.[part] : typed[entry]);
    const answered = [...drafts.values()].filter(wasSent);
    for (const draft of answered) {
      draft.reason = refused[draft.key] ?? refused.typed;
      if (draft.reason === undefined) drafts.delete(draft.key);
    }
    return answered.filter(({ reason }) => reason);
  }

  // A draft goes with its field. A refused one also goes once the field is given another value,
  // and then the rest of its form has nothing more to wait for.
  function dropOutdated() {
    const drawn = new Map(fields().map((field) => [addressOf(field).key, field.defaultValue]));
    const freed = [];
    for (const draft of drafts.values()) {
      if (draft.reason !== undefined) draft.over ??= drawn.get(draft.key);
      if (drawn.has(draft.key) && [undefined, drawn.get(draft.key)].includes(draft.over)) continue;
      drafts.delete(draft.key);
      if (draft.reason) freed.push(draft.entry);
    }
    sendTyped(({ entry }) => freed.includes(entry));
  }

  function showMistake(field, draft, isNew) {
    const others = [...drafts.values()].some(({ entry, reason }) => entry === draft.entry && reason === "");
    const words = draft.reason + (others ? " The dashed fields wait for this one." : "");
    const note = element("p", { className: "hs-mistake" }, element("span", {}, words));
    if (!draft.submit) note.append(element("button", { type: "button", onclick: () => putBack(draft) }, "Put it back"));
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-description", words);
    const line = field.closest(".hs-shot, .hs-row, .hs-naming, .hs-wins");
    if (line) line.append(note);
    else field.closest("label").after(note);
    if (!isNew) return;
    note.setAttribute("role", "alert");
    field.closest("details")?.setAttribute("open", "");
    note.scrollIntoView({ block: "nearest" });
  }

  function showDrafts(justRefused) {
    for (const field of fields()) {
      const draft = drafts.get(addressOf(field).key);
      if (!draft) {
        if (!sent) reset(field);
        continue;
      }
      if (field.value !== draft.value) field.value = draft.value;
      field.toggleAttribute("data-waits", draft.reason === "");
      if (draft.reason) showMistake(field, draft, justRefused.includes(draft));
    }
  }

  // A question takes the focus when it comes, and gives it back when it goes.
  function moveFocus(before, focused) {
    const wanted = body.querySelector("[data-wanted]");
    if (wanted && wanted !== before) {
      opener = focused;
      wanted.focus();
      wanted.select?.();
    } else if (before && !wanted && document.activeElement === document.body) opener?.focus({ preventScroll: true });
  }

  function parsed(html) {
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    for (const link of fresh.content.querySelectorAll("a[data-page]")) {
      link.href = new URL(link.dataset.page, model.get("_site"));
      if (root !== el) link.target = "_blank"; // Jupyter must keep its tab
    }
    return fresh.content;
  }

  function askForBatch() {
    nextBatch = null;
    if (!sent) send("more", "");
  }

  // Put an answer in the page. One with a new film replays it, and shows its ending after that.
  function draw(html, failed) {
    const fresh = parsed(html);
    const more = failed ? null : fresh.querySelector("[data-to-play]");
    clearTimeout(nextBatch);
    nextBatch = more && setTimeout(askForBatch, wantsCalm() ? 0 : askedAt + BATCH_GAP - performance.now());
    if (more && wantsCalm()) return;
    const latest = fresh.querySelector("[data-take]")?.dataset.take;
    const isNew = latest !== take;
    if (isNew) projector.finish();
    // A film that was there before this view was opened is not played again.
    const starts = isNew && latest !== undefined && ending !== null;
    take = latest;
    ending = html;
    for (const note of body.querySelectorAll(".hs-mistake, .hs-link")) note.remove();
    patch(body, fresh, starts || projector.running);
    const picture = body.querySelector("[data-film]");
    if (starts) projector.play(picture, JSON.parse(picture.dataset.film), showEnding);
    else projector.redraw();
  }

  function showEnding() {
    const parts = parsed(ending).querySelectorAll("[data-after]");
    body.querySelectorAll("[data-after]").forEach((old, index) => patchElement(old, parts[index]));
  }

  function show() {
    const { html, answered, refused } = model.get("_view");
    const wanted = body.querySelector("[data-wanted]");
    const focused = document.activeElement;
    draw(html, refused?.more);
    const event = sent?.id === answered ? sent : null;
    const justRefused = event ? settle(event, refused) : [];
    if (event) {
      next();
      count();
    }
    dropOutdated();
    showDrafts(justRefused);
    if (event) moveFocus(wanted, focused);
    if (held && !sent) {
      const link = held;
      held = null;
      link.click();
    }
    queueMicrotask(work);
  }

  // JupyterLab would take Enter and the arrow keys for itself. It keeps those that run a cell.
  body.addEventListener("keydown", (event) => {
    const forJupyter = event.key === "Escape" || (event.key === "Enter" && event.shiftKey);
    if (!forJupyter && !event.metaKey && !event.ctrlKey) event.stopPropagation();
    if (event.key === "Enter" && !forJupyter && event.target.matches("[type=text], [type=number], [data-line]")) {
      event.preventDefault(); // a text area with `data-line` is one line, which wraps
      const { entry, submit } = addressOf(event.target);
      if (submit) submitForm(submit);
      else sendTyped((draft) => draft.entry === entry);
      if (event.target.enterKeyHint === "next") fields()[fields().indexOf(event.target) + 1].focus();
    }
  });
  body.addEventListener("input", ({ target }) => {
    if (target.type === "range") send(eventName(target), target.value, { sliding: true });
    else if (target.matches(TYPED)) keepDraft(target);
    if (target.matches("[data-key-by-key]")) sendTyped();
  });
  // The reason for an earlier refusal floats, and would be in the way of typing.
  body.addEventListener("focusin", ({ target }) => target.matches(TYPED) && body.querySelector(".hs-refusal").replaceChildren());
  // A count is typed over, so that a 3 in place of a 2 does not make 23.
  body.addEventListener("focusin", ({ target }) => target.matches("[data-count]") && target.select());
  // Typing a field back to what it held is no change to the browser, but it is to a refused draft.
  body.addEventListener("focusout", ({ target }) => target.matches(TYPED) && document.hasFocus() && sendTyped());
  body.addEventListener("change", async ({ target }) => {
    sendTyped();
    if (target.type === "file") {
      const [file] = target.files;
      if (file) send(eventName(target), file.size > FILE_LIMIT ? null : await inBase64(file));
    } else if (target.type !== "range" && !target.matches(TYPED)) {
      send(eventName(target), target.type === "checkbox" ? target.checked : target.value);
    }
  });
  // A grip is dragged along its parent, and sends where its middle is, from 0 to 1. It is wider than
  // it looks, so a tap on it sends where the tap was.
  let grip = null;
  function sendPlace(target, x) {
    const { left, width } = target.parentElement.getBoundingClientRect();
    send(target.dataset.drag, String((x - left) / width), { sliding: true });
  }
  body.addEventListener("pointerdown", ({ target, pointerId, clientX }) => {
    if (!target.dataset.drag) return;
    const { left, width } = target.getBoundingClientRect();
    grip = { from: clientX, middle: left + width / 2, dragged: false };
    target.setPointerCapture(pointerId);
  });
  body.addEventListener("pointermove", ({ target, pointerId, clientX }) => {
    if (!target.dataset.drag || !target.hasPointerCapture(pointerId)) return;
    grip.dragged ||= Math.abs(clientX - grip.from) > STILL_A_TAP;
    if (grip.dragged) sendPlace(target, grip.middle + clientX - grip.from);
  });
  body.addEventListener("pointerup", ({ target, pointerId, clientX }) => {
    if (target.dataset.drag && target.hasPointerCapture(pointerId) && !grip.dragged) sendPlace(target, clientX);
  });
  // The second half of a double tap does nothing, whatever has come under the finger by then.
  let lastTap = null;
  function isSecondHalf({ target, pageX, pageY, timeStamp, detail }) {
    const button = target.closest("button:not([data-repeats], [aria-disabled])");
    const tap = { button, does: `${button?.name}=${button?.value}`, pageX, pageY, timeStamp };
    if (!detail) return false; // a key
    const near = lastTap && (button === lastTap.button || Math.hypot(pageX - lastTap.pageX, pageY - lastTap.pageY) < DOUBLE_TAP.pixels);
    if (near && timeStamp - lastTap.timeStamp < DOUBLE_TAP[tap.does === lastTap.does ? "again" : "other"]) return true;
    lastTap = button && tap;
    return false;
  }
  body.addEventListener("click", (event) => isSecondHalf(event) && (event.preventDefault(), event.stopPropagation()), true);
  body.addEventListener("click", (event) => {
    const target = event.target.closest("button, [data-pick], [data-event], a[href]");
    if (!target) return;
    sendTyped();
    if (target.dataset.first && event.isTrusted) send(target.dataset.first, "");
    // These must not go ahead with less than what is on the screen.
    if (target.matches("a, [data-copy], [data-waits-for-fields]")) {
      const mistake = [...body.querySelectorAll("[aria-invalid]")].find((field) => !addressOf(field).submit);
      if (sent || mistake || target.dataset.first) {
        event.preventDefault();
        if (sent) held = target;
        else if (mistake) {
          mistake.closest("details")?.setAttribute("open", "");
          mistake.focus();
          const note = body.querySelector(".hs-mistake:has(button) span");
          if (!note.querySelector("b")) note.prepend(element("b", {}, "That was not done, because of this. "));
        }
        return;
      }
    }
    if (target.dataset.pick) {
      const box = target.getBoundingClientRect();
      const across = (event.clientX - box.left) / box.width;
      send(target.dataset.pick, `${across},${(box.bottom - event.clientY) / box.height}`);
    } else if (target.dataset.event) send(target.dataset.event, target.dataset.value);
    else if (target.dataset.copy) {
      const address = new URL(target.dataset.copy, model.get("_site")).href;
      const box = element("input", { type: "text", readOnly: true, value: address });
      const said = element("span", { role: "status" }, "The link, to copy:");
      body.querySelector(".hs-link")?.remove();
      target.parentElement.after(element("label", { className: "hs-field hs-link" }, said, box));
      box.select();
      navigator.clipboard?.writeText(address).then(() => (said.textContent = "Copied. Paste it into a message."), console.warn);
    } else if (target.matches("[data-submit]")) submitForm(target);
    else if (target.name) send(eventName(target), target.value);
    // This button removes a reason for refusing, so what was refused gets another try.
    if (target.matches("[data-retries]")) sendTyped(() => true);
  });

  model.on("change:_view", show);
  model.on("msg:custom", worked);
  show();
  if (waiting.length) {
    next();
    count();
  }
  return () => {
    clearTimeout(nextBatch);
    model.off("change:_view", show);
    model.off("msg:custom", worked);
  };
}

export default { render };
