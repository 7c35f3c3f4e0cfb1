// The front end of every panel. Python draws the controls and the result; this file sends events
// to it, one at a time and in order, and patches its answers into the page. `model` is an
// anywidget model in Jupyter, and the stand-in from host.js on the site.

const FILE_LIMIT = 1_000_000;
const DOUBLE_TAP = { pixels: 30, again: 350, other: 700 }; // milliseconds, by what is under the finger
const STILL_A_TAP = 3; // pixels that a pointer may stray
const BATCH_GAP = 110; // milliseconds between batches of games, so that a tally is seen to grow
const RENAMES = "edit:name:"; // and then the name that the thing has now
const TYPED = ":is(textarea, [type=text], [type=number])[name]";

function element(name, properties, ...children) {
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
function inBase64(file) {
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

function render({ model, el }) {
  const root = el.matches("[data-panel]") ? el : el.appendChild(document.createElement("div"));
  root.classList.add("hs", "hs-panel");
  root.dataset.panel = model.get("_name");
  root.setAttribute("role", "group");
  root.setAttribute("aria-label", model.get("_title"));
  const body = root.querySelector(".hs-body") ?? root.appendChild(document.createElement("div"));
  body.className = "hs-body";

  const waiting = [...(model.get("_early") ?? [])];
  // What was typed and Python has not taken, by the field's name. A draft is `sent` once it is on its
  // way. If it came back it is `refused`, for its own `reason` or another field's, and is tried again
  // after every change. `over` is the value that it was typed over.
  const drafts = new Map();
  const fields = () => [...body.querySelectorAll(":is(input, select, textarea)[name]")];
  const inForm = (field) => field.closest("[data-form]");
  const valuesOf = (wanted) => Object.fromEntries([...drafts].filter(([, draft]) => wanted(draft)).map(([name, { value }]) => [name, value]));
  const anyRefused = () => [...drafts.values()].some(({ refused }) => refused);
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
    if (sent?.name === "typed") sent.value = { ...valuesOf(({ refused }) => refused), ...sent.value };
    root.toggleAttribute("data-busy", sent !== null || nextBatch !== null);
    askedAt = performance.now();
    if (sent) model.send({ id: sent.id, name: sent.name, value: sent.value });
  }

  function count() {
    model.remember?.(sent ? [sent, ...waiting] : []);
    root.style.setProperty("--hs-waiting", `"${waiting.length + 1}"`);
  }

  const eventOf = (name, value, more) => ({ id: Math.random().toString(36).slice(2), name, value, ...more });

  function send(name, value, more = {}) {
    // Of the places that a slider passes while Python is busy, only the last matters.
    if (more.sliding && waiting.at(-1)?.name === name) waiting.pop();
    waiting.push(eventOf(name, value, more));
    if (!sent) next();
    count();
  }

  // A phone does not always leave a field when something else is tapped.
  function sendTyped(again = false) {
    const fresh = valuesOf((draft) => !draft.sent && !draft.inForm);
    const names = Object.keys(fresh);
    for (const name of names) drafts.get(name).sent = true;
    if (names.length || (again && anyRefused())) send("typed", fresh, { aloud: fresh });
  }

  // What waits for a thing follows it to its new name. `renamed` has pairs of old and new.
  function follow(renamed) {
    const moved = (name) => {
      const [old, now] = renamed.find(([old]) => name.endsWith(`:${old}`)) ?? [];
      return old === undefined ? name : name.slice(0, -old.length) + now;
    };
    const rekeyed = (entries) => entries.map(([name, value]) => [moved(name), value]);
    for (const event of waiting) {
      if (event.name === "typed") event.value = Object.fromEntries(rekeyed(Object.entries(event.value)));
      else event.name = moved(event.name);
    }
    const all = rekeyed([...drafts]);
    drafts.clear();
    for (const [name, draft] of all) drafts.set(name, draft);
  }

  // Settle the drafts that an answer was for. The result is whether anything was taken.
  function settle({ name, value, form }, refused) {
    if (name !== "typed") {
      if (form && !(name in refused)) for (const field in value) drafts.delete(field);
      return !(name in refused);
    }
    const reason = (field) => refused[field] ?? refused.typed;
    const taken = Object.keys(value).filter((field) => reason(field) === undefined);
    for (const field in value) {
      if (drafts.get(field)?.value !== value[field]) continue; // it has been typed in since
      if (taken.includes(field)) drafts.delete(field);
      else Object.assign(drafts.get(field), { refused: true, reason: reason(field) });
    }
    follow(taken.filter((field) => field.startsWith(RENAMES)).map((field) => [field.slice(RENAMES.length), value[field].trim()]));
    return taken.length > 0;
  }

  // A refused draft goes once its field has gone, or has been given another value.
  function dropOutdated() {
    const drawn = new Map(fields().map((field) => [field.name, field.defaultValue]));
    for (const [name, draft] of drafts) {
      if (!draft.refused) continue;
      draft.over ??= drawn.get(name);
      if (!drawn.has(name) || draft.over !== drawn.get(name) || draft.value === draft.over) drafts.delete(name);
    }
  }

  function putBack(name) {
    drafts.delete(name);
    send("typed", {});
  }

  function showDrafts(aloud) {
    for (const field of fields()) {
      const draft = drafts.get(field.name);
      if (!draft) {
        if (!sent) reset(field);
        continue;
      }
      if (field.value !== draft.value) field.value = draft.value;
      field.toggleAttribute("data-waits", draft.reason === "");
      if (!draft.reason) continue;
      const others = [...drafts.values()].some(({ reason }) => reason === "");
      const words = draft.reason + (others ? " The dashed fields wait for this one." : "");
      const back = element("button", { type: "button", onclick: () => putBack(field.name) }, "Put it back");
      const note = element("p", { className: "hs-mistake" }, element("span", {}, words), back);
      field.setAttribute("aria-invalid", "true");
      field.setAttribute("aria-description", words);
      const line = field.closest(".hs-shot, .hs-row");
      if (line) line.append(note);
      else field.closest("label").after(note);
      if (!aloud) continue;
      note.setAttribute("role", "alert");
      field.closest("details")?.setAttribute("open", "");
      if (field.name in aloud) note.scrollIntoView({ block: "nearest" });
    }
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
    draw(html, refused?.more);
    const event = sent?.id === answered ? sent : null;
    const taken = event && settle(event, refused);
    const before = drafts.size;
    dropOutdated();
    if (event) {
      if ((taken || drafts.size < before) && anyRefused()) waiting.unshift(eventOf("typed", {}));
      next();
      count();
      if (!wanted) body.querySelector("[data-wanted]")?.focus();
    }
    showDrafts(event?.aloud);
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
      sendTyped(true);
    }
  });
  body.addEventListener("input", ({ target }) => {
    if (target.type === "range") send(target.name, target.value, { sliding: true });
    else if (target.matches(TYPED)) drafts.set(target.name, { value: target.value, inForm: inForm(target) });
  });
  // Typing a field back to what it held is no change to the browser, but it is to a refused draft.
  body.addEventListener("focusout", ({ target }) => target.matches(TYPED) && document.hasFocus() && sendTyped());
  body.addEventListener("change", async ({ target }) => {
    if (inForm(target)) return; // it waits for its button
    sendTyped();
    if (target.type === "file") {
      const [file] = target.files;
      if (file) send(target.name, file.size > FILE_LIMIT ? null : await inBase64(file));
    } else if (target.type !== "range" && !target.matches(TYPED)) {
      send(target.name, target.type === "checkbox" ? target.checked : target.value);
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
    // These must not go ahead with less than what is on the screen.
    if (target.matches("a, [data-copy], [data-waits-for-fields]")) {
      const mistake = body.querySelector("[aria-invalid]");
      if (sent || mistake) {
        event.preventDefault();
        if (sent) held = target;
        else {
          mistake.closest("details")?.setAttribute("open", "");
          mistake.focus();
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
    } else if (target.name && inForm(target)) {
      const entries = [...inForm(target).querySelectorAll("input, textarea")].map(({ name, value }) => [name, value]);
      send(target.name, Object.fromEntries(entries), { form: true });
    } else if (target.name) send(target.name, target.value);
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
