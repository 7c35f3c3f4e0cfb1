// Python in a worker, as a page sees it. The build joins the page's scripts into one ordinary
// script, which runs before the page is drawn and so misses no tap.

const here = new URL(".", document.currentScript.src);
const site = new URL("../../../", here);

const FROM_FILE =
  "Python cannot run on a page opened as a file. Run “horsesense serve” and open the address " +
  "that it prints, or put the site on a web server.";

// `state` is "starting", "ready" or "failed". Once it has started, it answers in order.
class Python extends EventTarget {
  state = "starting";
  progress = 0;
  #worker;
  #asked = [];

  constructor() {
    super();
    addEventListener("online", () => this.state === "failed" && this.start());
  }

  start() {
    this.#worker?.terminate();
    if (this.#worker) this.#worker.onmessage = null;
    this.#asked = []; // what an ended worker was asked is never answered
    this.#become("starting", 0);
    try {
      this.#worker = new Worker(new URL("worker.js", here), { type: "module" });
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
    else if (this.state !== "ready") {
      console.warn(value);
      this.#worker?.terminate();
      this.#become("failed");
    } else if (kind === "error") this.#asked.shift()?.reject(new Error(value));
    else if (kind === "reply") this.#asked.shift().resolve(JSON.parse(value));
    else this.#asked[0].news(kind, value);
  }

  #become(state, progress = 1) {
    Object.assign(this, { state, progress });
    this.dispatchEvent(new Event("change"));
  }
}

// Each page of each copy of the book has its own saved things.
function storageFor(name, kind = "localStorage", page = location.pathname) {
  const prefix = `horsesense:${page.replace(/\.html$/, "")}:${name}:`;
  const guarded = (action, fallback) => (key, value) => {
    try {
      return action(prefix + key, value);
    } catch {
      return fallback; // storage is switched off, or full
    }
  };
  return {
    prefix,
    keys: guarded(() => Object.keys(window[kind]).flatMap((key) => (key.startsWith(prefix) ? [key.slice(prefix.length)] : [])), []),
    get: guarded((key) => window[kind].getItem(key), null),
    set: guarded((key, value) => (window[kind].setItem(key, value), true), false),
    remove: guarded((key) => window[kind].removeItem(key)),
  };
}

// Whether this build of the site is now saved for use without a network.
async function savedOffline() {
  const complete = async () => Boolean(await caches.match(new URL("complete", here)));
  const registration = await navigator.serviceWorker.register(new URL("offline.js", site)).catch(() => null);
  if (!(await complete())) await registration?.update().catch(() => {});
  const worker = registration?.installing ?? registration?.waiting ?? registration?.active;
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
  return complete();
}
