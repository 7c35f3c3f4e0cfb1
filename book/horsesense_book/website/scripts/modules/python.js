// Python in a worker, as a page sees it.

import { nextEvent, savesData } from "./browser.js";
import { here } from "./places.js";

export const OUTDATED =
  "The book has been updated since this page was opened. Reload it: what you entered is kept.";

const WORKER = new URL("worker.js", here);
const PATIENCE = 3000; // milliseconds for the site to say whether it still has the worker

// `state` is "starting", "ready" or "failed". Once it has started, it answers in order.
export class Python extends EventTarget {
  state = "starting";
  progress = 0;
  waiting = false; // for a tap, because the reader wants to save data
  outdated = false; // it failed because a new edition has replaced this page's files
  #worker;
  #asked = [];

  // A `name` of "cells" gets the whole standard library before it starts.
  constructor(name) {
    super();
    this.name = name;
    addEventListener("online", () => {
      if (this.state === "failed") this.start();
    });
  }

  // Start at once, unless that would spend data that the reader has asked to save.
  async startForTapIn(place) {
    if (savesData() && !(await window.caches?.match(new URL("horsesense.zip", here)))) {
      this.waiting = true;
      this.#become("starting", 0);
      const touches = ["click", "input"].map((kind) => nextEvent(place, kind, { capture: true }));
      await Promise.race(touches);
      this.waiting = false;
    }
    if (!this.#worker) this.start();
  }

  start() {
    if (this.#worker) {
      this.#worker.terminate();
      this.#worker.onmessage = null;
    }
    this.#asked = []; // what an ended worker was asked is never answered
    this.#become("starting", 0);
    const name = savesData() ? `${this.name} light` : this.name;
    try {
      this.#worker = new Worker(WORKER, { type: "module", name });
      this.#worker.onerror = ({ message }) => this.#heard("error", message ?? "no worker");
      this.#worker.onmessage = ({ data }) => this.#heard(data.kind, data.value);
    } catch (error) {
      this.#heard("error", error);
    }
  }

  async started() {
    while (this.state !== "ready") await nextEvent(this, "change");
  }

  // worker.js describes the messages. `news` hears those that come before the reply.
  ask(request, news) {
    this.#worker.postMessage(JSON.stringify(request));
    return new Promise((resolve, reject) => this.#asked.push({ resolve, reject, news }));
  }

  #heard(kind, value) {
    if (kind === "progress") this.#progressed(value);
    else if (kind === "ready") this.#become("ready");
    else if (kind === "kept") this.dispatchEvent(new Event("kept"));
    else if (this.state !== "ready") this.#failedToStart(value);
    else if (kind === "error") this.#asked.shift()?.reject(new Error(value));
    else if (kind === "reply") this.#asked.shift().resolve(JSON.parse(value));
    else this.#asked[0].news(kind, value);
  }

  #progressed(share) {
    if (this.state === "starting") this.#become("starting", share);
  }

  async #failedToStart(reason) {
    console.warn(reason);
    this.#worker?.terminate();
    const signal = AbortSignal.timeout(PATIENCE);
    const reply = await fetch(WORKER, { cache: "reload", signal }).catch(() => null);
    this.outdated = reply?.status === 404;
    this.#become("failed");
  }

  #become(state, progress = 1) {
    this.state = state;
    this.progress = progress;
    this.dispatchEvent(new Event("change"));
  }
}
