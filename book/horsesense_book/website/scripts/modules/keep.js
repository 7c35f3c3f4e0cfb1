// Every page asks the service worker to keep it. The front page also offers to keep the whole book.

import { site } from "./places.js";

const wish = `horsesense:${site.pathname}:whole-book`; // kept apart, since a cache may be wiped
const attempt = (action) => Promise.resolve().then(action).catch(() => null);

const loaded = new Promise((go) => addEventListener("load", go));
let asked;

async function newest() {
  const registration = await attempt(() => navigator.serviceWorker.register(new URL("offline.js", site)));
  await attempt(() => registration.update());
  const worker = registration?.installing ?? registration?.waiting ?? registration?.active;
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    if (worker.state === "installed") worker.postMessage("take over");
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
  return registration?.active;
}

// The result says whether the `book` is kept, whether this page is `saved` with its Python, the
// `size` of the rest of the book, and any `error`. It is null in a browser that keeps nothing.
export async function keepOffline(more = {}, progress = () => {}) {
  const worker = await (asked ??= loaded.then(newest));
  if (!worker) return null;
  const book = Boolean(await attempt(() => localStorage.getItem(wish)));
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ page: location.href, light: Boolean(navigator.connection?.saveData), book, ...more }, [port2]);
  const result = await new Promise((go) => (port1.onmessage = ({ data }) => ("done" in data ? progress(data.done) : go(data))));
  if (result.book) await attempt(() => localStorage.setItem(wish, "yes"));
  const { dataset } = document.documentElement;
  if (!result.error) dataset.kept = [dataset.kept ?? "page", ...Object.keys(more)].join(" ");
  return result;
}

function offer(place, { book, size }, trouble = "") {
  const said = Object.assign(document.createElement("span"), { role: "status", textContent: book ? "The whole book is saved on this device, and works offline." : trouble });
  const button = Object.assign(document.createElement("button"), { textContent: `Save the whole book for use offline (${Math.ceil(size / 1e6)}\u00a0MB)` });
  place.replaceChildren(book ? "" : button, said);
  button.onclick = async () => {
    button.disabled = true;
    said.textContent = "Saving… Python comes first, and is the largest part.";
    navigator.storage?.persist?.();
    const result = await keepOffline({ book: true }, (done) => (said.textContent = `Saving… ${Math.round(100 * done)}%`));
    offer(place, { size, ...result }, /quota/i.test(result.error) ? "There is not enough room on this device." : "It was not all saved. Check the connection, and try again.");
  };
}

// A page with a panel asks once Python has started, so that the two do not compete for the network.
loaded.then(async () => {
  const panel = document.querySelector("[data-panel]");
  for (let waited = 0; panel?.dataset.state === "starting" && !navigator.connection?.saveData && waited < 60; waited++) await new Promise((go) => setTimeout(go, 500));
  const [result, place] = [await keepOffline(), document.querySelector("#whole-book")];
  if (result?.size !== undefined && place) offer(place, result);
});
