// What the browser keeps for one panel, such as a game. Beside the panel's own keys there are
// these:
//
//   drawn       the panel's latest answer, to show until Python has started
//   drawn-with  the text that it had borrowed from another panel when it drew that
//   unread-KEY  a text that Python could not restore

import { site } from "./places.js";
import { storageFor } from "./storage.js";

const RESTORE = "restore:";
const restores = ({ name }) => name.startsWith(RESTORE);

export class Stored {
  #known = {}; // each text as this page last read or wrote it
  #keys;
  #storage;
  #borrows;

  constructor({ panel, stores, borrows }) {
    this.#keys = stores?.split(" ") ?? [];
    this.#storage = storageFor(panel);
    this.#borrows = borrows;
  }

  // Most panels store nothing.
  get inUse() {
    return this.#keys.length > 0;
  }

  // Whether one of the browser's own keys is this panel's.
  owns(fullKey) {
    return this.#keys.some((key) => fullKey === this.#storage.prefix + key);
  }

  get #borrowed() {
    if (!this.#borrows) return null;
    const [page, lender, key] = this.#borrows.split(":");
    return storageFor(lender, "localStorage", new URL(page, site).pathname).get(key);
  }

  get hasGame() {
    const own = this.inUse && this.#storage.get(this.#keys[0]);
    return Boolean(own || this.#borrowed);
  }

  // The game as it was last drawn, or null if there is no true picture of it.
  get drawn() {
    if (!this.inUse || this.#borrowed !== this.#storage.get("drawn-with")) return null;
    return this.#storage.get("drawn");
  }

  // The events that bring Python up to date. Another tab may have moved the game on, and a page
  // that was asleep is not told. So every request starts from what is stored now.
  catchUp() {
    const own = this.#keys.map((key) => [key, this.#storage.get(key)]);
    const events = [];
    for (const [key, text] of [...own, ["borrowed", this.#borrowed]]) {
      if (text === null || text === this.#known[key]) continue;
      this.#known[key] = text;
      events.push({ name: RESTORE + key, value: text });
    }
    return events;
  }

  // After Python has failed, it must be told everything again.
  startOver() {
    this.#known = {};
  }

  // Save Python's reply to some events. The result is false if the browser would not keep the game.
  keep(reply, events) {
    if (!this.inUse) return true;
    const refused = events.filter(({ name }) => name in reply.refused);
    // What could not be restored is set aside, so that the next move does not write over it.
    for (const { name, value } of refused.filter(restores)) {
      this.#storage.set(`unread-${name.slice(RESTORE.length)}`, value);
    }
    if (events.every(restores)) return true;
    let kept = true;
    for (const [key, text] of Object.entries(reply.store)) {
      if (this.#storage.set(key, text)) this.#known[key] = text;
      else kept = false;
    }
    if (!refused.length) this.#keepDrawn(reply.html);
    if (this.#known.borrowed) this.#storage.set("drawn-with", this.#known.borrowed);
    return kept;
  }

  // If there is no room for it, the picture from before must not pass for it.
  #keepDrawn(html) {
    if (!this.#storage.set("drawn", html)) this.#storage.remove("drawn");
  }
}
