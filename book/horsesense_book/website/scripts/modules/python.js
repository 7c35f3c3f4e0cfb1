// Python in a worker, as a page sees it.

import { here } from "./places.js";

export const OUTDATED = "The book has been updated since this page was opened. Reload it: what you entered is kept.";

// `state` is "starting", "ready" or "failed". Once it has started, it answers in order.
export class Python extends EventTarget {
  state = "starting";
  progress = 0;
  #worker;
  waiting = false; // for a tap, because the reader wants to save data
  outdated = false; // it failed because a new edition has replaced this page's files
  #asked = [];

  // A `name` of "cells" gets the whole standard library before it starts.
  constructor(name) {
    super();
    this.name = name;
    addEventListener("online", () => this.state === "failed" && this.start());
  }

  // Start at once, unless that would spend data that the reader has asked to save.
  async startForTapIn(place) {
    if (navigator.connection?.saveData && !(await window.caches?.match(new URL("horsesense.zip", here)))) {
      this.waiting = true;
      this.#become("starting", 0);
      await new Promise((go) => ["click", "input"].forEach((kind) => place.addEventListener(kind, go, { once: true, capture: true })));
      this.waiting = false;
    }
    if (!this.#worker) this.start();
  }

  start() {
    this.#worker?.terminate();
    if (this.#worker) this.#worker.onmessage = null;
    this.#asked = []; // what an ended worker was asked is never answered
    this.#become("starting", 0);
    try {
      this.#worker = new Worker(new URL("worker.js", here), { type: "module", name: this.name + (navigator.connection?.saveData ? " light" : "") });
      this.#worker.onerror = (event) => this.#heard({ kind: "error", value: event.message ?? "no worker" });
      this.#worker.onmessage = ({ data }) => this.#heard(data);
    } catch (error) {
      this.#heard({ kind: "error", value: error });
    }
  }

  async started() {
    while (this.state !== "ready") await new Promise((go) => this.addEventListener("change", go, { once: true }));
  }

  // worker.js describes the messages. `news` hears those that come before the reply.
  ask(request, news) {
    this.#worker.postMessage(JSON.stringify(request));
    return new Promise((resolve, reject) => this.#asked.push({ resolve, reject, news }));
  }

  #heard({ kind, value }) {
    if (kind === "progress") {
      if (this.state === "starting") this.#become("starting", value);
    } else if (kind === "ready") this.#become("ready");
    else if (kind === "kept") this.dispatchEvent(new Event("kept"));
    else if (this.state !== "ready") {
      console.warn(value);
      this.#worker?.terminate();
      const asked = fetch(new URL("worker.js", here), { cache: "reload", signal: AbortSignal.timeout(3000) });
      asked.catch(() => ({})).then(({ status }) => {
        this.outdated = status === 404;
        this.#become("failed");
      });
    } else if (kind === "error") this.#asked.shift()?.reject(new Error(value));
    else if (kind === "reply") this.#asked.shift().resolve(JSON.parse(value));
    else this.#asked[0].news(kind, value);
  }

  #become(state, progress = 1) {
    Object.assign(this, { state, progress });
    this.dispatchEvent(new Event("change"));
  }
}
