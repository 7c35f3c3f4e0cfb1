// Runs the panels of a static page. A host stands in for a widget's model: it passes the panel's
// events to Python, and keeps what the panel asks to have stored.

import "./book.js";
import "./from-disk.js";
import { keepOffline, savedAlready } from "./keep.js";
import panel from "./panel.js";
import { site } from "./places.js";
import { Python } from "./python.js";
import { SAYS, Status } from "./status.js";
import { storageFor } from "./storage.js";
import { Stored } from "./stored.js";

const GAME_LINK = "#game=";

export const hosted = new Map(); // the host of each of a chapter's panels, by its element

function settingEvents(settings) {
  return Object.keys(settings).length ? [{ name: "settings", value: settings }] : [];
}

class Host {
  #queue = Promise.resolve(); // the latest request, which the next one waits for
  #wakeLock = Promise.resolve();
  #askedToPersist = false;
  #listeners = {};
  #opened; // takes the events with which a chapter opens the panel
  #root;
  #name;
  #params;
  #inChapter;
  #python;
  #status;
  #stored;
  #tab; // has the taps that wait for Python, which outlast a reload and belong to this tab alone
  #state; // what a widget's model would hold

  constructor(root, python) {
    this.#root = root;
    this.#name = root.dataset.panel;
    this.#params = JSON.parse(root.dataset.params);
    this.#inChapter = Boolean(root.closest("[data-cell]"));
    this.#python = python;
    this.#status = new Status(root, python);
    this.#stored = new Stored(root.dataset);
    this.#tab = storageFor(this.#name, "sessionStorage");
    this.#state = {
      _name: this.#name,
      _title: root.getAttribute("aria-label"),
      _site: site.href,
      _early: JSON.parse(this.#tab.get("early") ?? "[]"),
      // Until Python starts, a saved game is shown as it was last drawn.
      _view: { html: this.#stored.drawn ?? root.querySelector(".hs-body").innerHTML },
    };
  }

  start() {
    const stored = this.#stored;
    // If there is no true picture of what a tap would act on, there is nothing to tap.
    const linked = stored.inUse && location.hash.startsWith(GAME_LINK);
    this.#root.toggleAttribute("data-stale", linked || (stored.hasGame && !stored.drawn));
    this.#python.addEventListener("change", () => this.#status.show());
    this.#status.show();
    if (this.#inChapter) {
      hosted.set(this.#root, this);
      this.apply(new Promise((resolve) => (this.#opened = resolve)));
    } else {
      this.apply(this.#linkEvents());
    }
    panel.render({ el: this.#root, model: this.#model() });
    if (stored.inUse) this.#watchGame();
    // The offline copy waits for Python, so that the two do not download the same files.
    this.#python.addEventListener("kept", () => this.#keepOffline());
  }

  // A chapter may `expect` to change the panel, must `open` it, and can then `set` it at any time.
  expect() {
    this.#root.setAttribute("data-stale", "");
    this.#status.show();
  }

  open(settings) {
    const events = settingEvents(settings);
    if (events.length) this.expect();
    this.#opened([...events, ...this.#linkEvents()]);
  }

  set(settings) {
    this.apply(settingEvents(settings));
  }

  // Events are answered in order, even if some are still only `promised`. `answered` is the id
  // under which the panel is waiting for the answer, if it is.
  apply(promised, answered) {
    this.#queue = this.#queue.then(async () => {
      const fresh = await promised;
      await this.#python.started();
      const events = [...this.#stored.catchUp(), ...fresh];
      try {
        const reply = await this.#ask({ kind: "events", events, in_chapter: this.#inChapter });
        this.#takeReply(reply, events, answered);
      } catch (error) {
        console.warn(error);
        this.#refuseAll(fresh, answered);
      }
      this.#root.dataset.state = "ready";
      this.#root.removeAttribute("data-stale");
      this.#status.show();
      this.#listeners["change:_view"]();
      this.#stayAwake();
    });
  }

  #ask(request) {
    return this.#python.ask({ ...request, panel: this.#name, params: this.#params });
  }

  #takeReply(reply, events, answered) {
    this.#params = reply.params;
    this.#state._view = { html: reply.html, answered, refused: reply.refused };
    const kept = this.#stored.keep(reply, events);
    this.#status.trouble = kept ? null : "noStorage";
    this.#root.dispatchEvent(new CustomEvent("shown", { detail: reply }));
  }

  #refuseAll(events, answered) {
    this.#stored.startOver();
    this.#status.trouble = "crashed";
    const refused = Object.fromEntries(events.map(({ name }) => [name, SAYS.crashed]));
    this.#state._view = { ...this.#state._view, answered, refused };
  }

  // Give Python a spell of work on a slow answer.
  #work() {
    this.#queue = this.#queue.then(async () => {
      const error = this.#root.querySelector(".hs-refusal").textContent;
      const reply = await this.#ask({ kind: "work", error }).catch(console.warn);
      if (!reply) {
        this.#status.trouble = "crashed";
        this.#status.show();
        return;
      }
      if (reply.html) {
        this.#state._view = { ...this.#state._view, html: reply.html };
        this.#listeners["change:_view"]();
      }
      this.#listeners["msg:custom"](reply);
    });
  }

  #model() {
    return {
      get: (key) => this.#state[key],
      on: (event, callback) => (this.#listeners[event] = callback),
      send: ({ id, name, value }) => (name ? this.apply([{ name, value }], id) : this.#work()),
      remember: (events) => this.#rememberEarly(events),
    };
  }

  #rememberEarly(unanswered) {
    if (!unanswered.length) {
      this.#tab.remove("early");
    } else if (this.#root.dataset.state !== "ready" || this.#tab.get("early")) {
      this.#tab.set("early", JSON.stringify(unanswered));
    }
  }

  // The event that opens the game in the page's address, if there is one.
  #linkEvents() {
    if (!this.#stored.inUse || !location.hash.startsWith(GAME_LINK)) return [];
    this.#dropLinkOnceOpen();
    return [{ name: "link", value: location.hash.slice(GAME_LINK.length) }];
  }

  // Once it is open the game is the saved one, and a reload must not wind it back.
  async #dropLinkOnceOpen() {
    await this.#queue; // by when the link's own request has joined the queue
    await this.#queue;
    if (this.#root.dataset.state !== "ready") return;
    history.replaceState(null, "", location.pathname + location.search);
  }

  #watchGame() {
    addEventListener("visibilitychange", () => this.#stayAwake());
    addEventListener("hashchange", () => this.apply(this.#linkEvents()));
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) this.apply([]);
    });
    addEventListener("storage", ({ key }) => {
      if (this.#stored.owns(key)) this.apply([]);
    });
  }

  // During a game the browser is asked not to clear what is saved, and to keep the screen on. It
  // takes that lock back whenever the page is hidden.
  #stayAwake() {
    this.#wakeLock = this.#wakeLock
      .then((lock) => {
        if (!this.#root.querySelector("[data-playing]") || document.hidden) return lock?.release();
        if (!this.#askedToPersist) navigator.storage?.persist?.().catch(console.warn);
        this.#askedToPersist = true;
        return lock && !lock.released ? lock : navigator.wakeLock?.request("screen");
      })
      .catch(() => {}); // as when the battery is low
  }

  async #keepOffline() {
    this.#tellOfCopy((await savedAlready({ python: true })) ? "saved" : "saving");
    const result = await keepOffline({ python: true });
    this.#tellOfCopy(result?.saved ? "saved" : "unsaved");
    this.#root.dataset.offline = this.#status.copy;
  }

  // Only a page that can be installed speaks of a copy that it does not have.
  #tellOfCopy(standing) {
    const worthSaying = standing === "saved" || this.#root.closest(".hs-app");
    this.#status.copy = worthSaying ? standing : "live";
    this.#status.show();
  }
}

let panelsPython; // which all the page's panels share

// This element ends each panel's markup.
customElements.define(
  "hs-start",
  class extends HTMLElement {
    connectedCallback() {
      if (location.protocol === "file:") return;
      const root = this.parentElement;
      if (!panelsPython) {
        panelsPython = new Python("panels");
        panelsPython.startForTapIn(root);
      }
      new Host(root, panelsPython).start();
    }
  },
);
