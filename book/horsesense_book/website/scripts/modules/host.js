// Runs the panels of a static page: a stand-in for each widget's model passes its events to
// Python, and keeps what a panel asks to have stored.

import "./book.js";
import "./from-disk.js";
import { keepOffline, savedAlready } from "./keep.js";
import panel from "./panel.js";
import { site } from "./places.js";
import { OUTDATED, Python } from "./python.js";
import { storageFor } from "./storage.js";

const SAYS = {
  starting: "Starting Python… taps will count.",
  opening: "Starting Python, to open your game or settings…",
  failed: "Python could not start. Check the connection, or use a current browser. Your taps are kept.",
  waiting: "To save data, Python waits for a tap on a control (about 15 MB).",
  outdated: OUTDATED,
  live: "Live.",
  saving: "Live. Saving a copy for use offline…",
  saved: "Live, and ready to use offline.",
  unsaved: "Live, but not saved for use offline.",
  noStorage: "This browser is not saving your changes, so a reload will lose them.",
  crashed: "Python failed on that input; nothing was changed.",
};

export const hosted = new Map(); // by its element, how a chapter reaches each of its panels

function host(root, python) {
  const name = root.dataset.panel;
  const status = root.querySelector(".hs-status");
  const keys = root.dataset.stores?.split(" ");
  const storage = keys && storageFor(name);
  const known = {}; // each stored text as this page last read or wrote it
  let params = JSON.parse(root.dataset.params);
  const listeners = {};
  let last = Promise.resolve();
  let copy = "live";
  let trouble = null;

  function report() {
    if (root.dataset.state !== "ready") root.dataset.state = python.state === "failed" ? "failed" : "starting";
    const opening = root.dataset.state === "starting" && root.hasAttribute("data-stale");
    const before = python.waiting ? "waiting" : opening ? "opening" : python.outdated ? "outdated" : root.dataset.state;
    const text = SAYS[root.dataset.state === "ready" ? (trouble ?? copy) : before];
    status.style.setProperty("--hs-progress", python.progress);
    status.toggleAttribute("data-trouble", Boolean(trouble) || root.dataset.state === "failed");
    if (status.firstChild?.nodeValue === text) return;
    status.textContent = text;
    if (root.dataset.state === "failed" || python.waiting) {
      const again = () => (python.outdated ? location.reload() : python.start());
      const retry = python.waiting ? { textContent: "Start" } : { textContent: python.outdated ? "Reload" : "Try again", onclick: again };
      status.append(Object.assign(document.createElement("button"), retry));
    }
  }

  // Taps that wait for Python outlast a reload. They belong to this tab alone.
  const early = storageFor(name, "sessionStorage");

  // Until Python starts, a saved game is shown as it was last drawn. If there is no true picture
  // of what a tap would act on, there is nothing to tap.
  const [page, lender, lent] = root.dataset.borrows?.split(":") ?? [];
  const borrowed = () => page && storageFor(lender, "localStorage", new URL(page, site).pathname).get(lent);
  const drawn = (borrowed() ?? null) === storage?.get("drawn-with") ? storage.get("drawn") : null;
  const elsewhere = Boolean(storage) && location.hash.startsWith("#game=");
  root.toggleAttribute("data-stale", elsewhere || Boolean((storage?.get(keys[0]) || borrowed()) && !drawn));
  const state = {
    _name: name,
    _title: root.getAttribute("aria-label"),
    _site: site.href,
    _early: JSON.parse(early.get("early") ?? "[]"),
    _view: { html: drawn ?? root.querySelector(".hs-body").innerHTML },
  };

  function keep(reply, events) {
    // What could not be restored is set aside, so that the next move does not write over it.
    for (const { name, value } of events) {
      if (name.startsWith("restore:") && name in reply.refused) storage.set(`unread-${name.slice(8)}`, value);
    }
    if (events.every(({ name }) => name.startsWith("restore:"))) return;
    for (const [key, text] of Object.entries(reply.store)) {
      if (storage.set(key, text)) known[key] = text;
      else trouble = "noStorage";
    }
    if (!events.some(({ name }) => name in reply.refused) && !storage.set("drawn", reply.html)) storage.remove("drawn");
    if (known.borrowed) storage.set("drawn-with", known.borrowed);
  }

  // During a game the browser is asked not to clear what is saved, and to keep the screen on. It
  // takes that lock back whenever the page is hidden.
  let kept;
  let awake = Promise.resolve();
  function stayAwake() {
    awake = awake
      .then((lock) => {
        if (!root.querySelector("[data-playing]") || document.hidden) return lock?.release();
        kept ??= navigator.storage?.persist?.().catch(console.warn);
        return lock && !lock.released ? lock : navigator.wakeLock?.request("screen");
      })
      .catch(() => {}); // as when the battery is low
  }

  // Another tab may have moved the game on, and a page that was asleep is not told. So every
  // request starts from what is stored now.
  function catchUp() {
    const texts = [...(keys ?? []).map((key) => [key, storage.get(key)]), ["borrowed", borrowed()]];
    const changed = texts.filter(([key, text]) => (text ?? known[key]) !== known[key]);
    return changed.map(([key, text]) => ({ name: `restore:${key}`, value: (known[key] = text) }));
  }

  const inChapter = Boolean(root.closest("[data-cell]"));

  // Events are answered in order, even if some are still only `promised`.
  function apply(promised, answered) {
    last = last.then(async () => {
      const fresh = await promised;
      await python.started();
      const events = [...catchUp(), ...fresh];
      try {
        const reply = await python.ask({ kind: "events", panel: name, params, events, in_chapter: inChapter });
        params = reply.params;
        state._view = { html: reply.html, answered, refused: reply.refused };
        trouble = null;
        if (storage) keep(reply, events);
        root.dispatchEvent(new CustomEvent("shown", { detail: reply }));
      } catch (error) {
        console.warn(error);
        for (const key in known) delete known[key];
        trouble = "crashed";
        state._view = { ...state._view, answered, refused: Object.fromEntries(fresh.map(({ name }) => [name, SAYS.crashed])) };
      }
      root.dataset.state = "ready";
      root.removeAttribute("data-stale");
      report();
      listeners["change:_view"]();
      stayAwake();
    });
  }

  function work() {
    last = last.then(async () => {
      const error = root.querySelector(".hs-refusal").textContent;
      const reply = await python.ask({ kind: "work", panel: name, params, error }).catch(console.warn);
      if (!reply) {
        trouble = "crashed";
        return report();
      }
      if (reply.html) {
        state._view = { ...state._view, html: reply.html };
        listeners["change:_view"]();
      }
      listeners["msg:custom"](reply);
    });
  }

  function linked() {
    const code = location.hash.match(/^#game=(.*)/)?.[1];
    if (code === undefined) return [];
    // Once it is open the game is the saved one, and a reload must not wind it back.
    last.then(() => last).then(() => {
      if (root.dataset.state === "ready") history.replaceState(null, "", location.pathname + location.search);
    });
    return [{ name: "link", value: code }];
  }

  // A chapter may `expect` to change the panel, must `open` it, and can then `set` it at any time.
  function openedByChapter() {
    const asEvents = (settings) => (Object.keys(settings).length ? [{ name: "settings", value: settings }] : []);
    const expect = () => {
      root.setAttribute("data-stale", "");
      report();
    };
    return new Promise((resolve) => {
      const open = (settings) => {
        if (asEvents(settings).length) expect();
        resolve([...asEvents(settings), ...(storage ? linked() : [])]);
      };
      hosted.set(root, { expect, open, apply, set: (settings) => apply(asEvents(settings)) });
    });
  }

  python.addEventListener("change", report);
  report();
  if (inChapter) apply(openedByChapter());
  else apply(storage ? linked() : []);
  panel.render({
    el: root,
    model: {
      get: (key) => state[key],
      on: (event, callback) => (listeners[event] = callback),
      send: ({ id, name, value }) => (name ? apply([{ name, value }], id) : work()),
      remember(events) {
        if (!events.length) early.remove("early");
        else if (root.dataset.state !== "ready" || early.get("early")) early.set("early", JSON.stringify(events));
      },
    },
  });
  if (storage) {
    addEventListener("visibilitychange", stayAwake);
    addEventListener("hashchange", () => apply(linked()));
    addEventListener("pageshow", ({ persisted }) => persisted && apply([]));
    addEventListener("storage", ({ key }) => keys.some((own) => key === storage.prefix + own) && apply([]));
  }
  // The offline copy waits for Python, so that the two do not download the same files.
  const app = Boolean(root.closest(".hs-app"));
  python.addEventListener("kept", async () => {
    copy = (await savedAlready({ python: true })) ? "saved" : app ? "saving" : "live";
    report();
    copy = (await keepOffline({ python: true }))?.saved ? "saved" : app ? "unsaved" : "live";
    root.dataset.offline = copy;
    report();
  });
}

let panelsPython;

// This element ends each panel's markup.
customElements.define(
  "hs-start",
  class extends HTMLElement {
    connectedCallback() {
      const root = this.parentElement;
      if (location.protocol === "file:") return;
      if (!panelsPython) (panelsPython = new Python("panels")).startForTapIn(root);
      host(root, panelsPython);
    }
  },
);
