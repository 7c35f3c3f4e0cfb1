// A chapter's panel. It starts from the chapter's parameters, and is then the reader's to explore
// with. page/exploring.py says what its `start` is, and what it `shows`.

import { resumed, textsInAddress } from "./address.js";
import { Cell } from "./cell.js";
import { keepFile } from "./files.js";
import { hosted } from "./host.js";
import { Notice, button } from "./notice.js";
import { inWords, listed, numbers, picked } from "./numbers.js";
import { isParameter, useTexts } from "./parameters.js";
import { coming, refreshAll } from "./running.js";
import { storageFor } from "./storage.js";

const equal = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isFile = (shown) => typeof shown === "object";

export class PanelCell extends Cell {
  start = null; // the latest that the panel was given
  texts = {}; // the chapter's, for that start
  shows = null; // what it says that it shows, or null while it has yet to say
  refusal = ""; // why the chapter could not use that
  goingBack = false; // the reader has asked for it to be put back

  constructor(root, about) {
    super(root, about);
    this.panel = root.querySelector("[data-panel]");
    this.params = JSON.parse(this.panel.dataset.params);
    this.stores = "stores" in this.panel.dataset;
    this.unstored = this.panel.dataset.unstored?.split(" ") ?? [];
    this.tab = storageFor(this.panel.dataset.panel, "sessionStorage");
    this.notice = new Notice("hs-exploring");
    this.panel.after(this.notice.root);
    this.panel.addEventListener("shown", ({ detail }) => this.heard(detail));
  }

  has(name) {
    return Object.hasOwn(this.params, name) && !name.startsWith("_");
  }

  // A link from before 1.2 may set what the panel has and the chapter has not.
  hasAlone(name) {
    return this.has(name) && !isParameter(name);
  }

  // A panel that stores nothing keeps what is being explored for as long as the tab is open.
  heard({ params, shows }) {
    this.shows = shows;
    this.refusal = "";
    if (!this.stores) {
      const explored = { from: this.start, params: picked(params, (name) => this.has(name)) };
      this.tab.set("explored", JSON.stringify(explored));
    }
    refreshAll();
  }

  get shownNames() {
    return Object.keys(this.shows ?? {});
  }

  // The names of the chapter's parameters for which the panel shows something else.
  differing(start = this.start) {
    const differs = (name) => !equal(this.shows[name], start.shows[name]);
    return this.shownNames.filter(isParameter).filter(differs);
  }

  onlyUnstored(settings) {
    return picked(settings, (name) => this.unstored.includes(name));
  }

  // What a new start sets. If it changes nothing that the panel stores, that is left as the reader
  // had it.
  settingsAfter(before, { settings }) {
    if (!this.unstored.length) return settings;
    const stored = Object.keys(settings).filter((name) => !this.unstored.includes(name));
    const changesStored = stored.some((name) => !equal(settings[name], before.settings[name]));
    return changesStored ? settings : this.onlyUnstored(settings);
  }

  // What the panel is set to when the page opens. A saved game is disturbed only by a new link.
  opening(start) {
    const books = JSON.parse(this.panel.dataset.start);
    const settings = equal(start, books) ? {} : this.settingsAfter(books, start);
    if (this.stores) return resumed ? this.onlyUnstored(settings) : settings;
    const explored = resumed ? JSON.parse(this.tab.get("explored")) : null;
    if (explored && equal(explored.from, start)) {
      const started = { ...this.params, ...settings };
      const moved = (name) => this.has(name) && !equal(explored.params[name], started[name]);
      return { ...settings, ...picked(explored.params, moved) };
    }
    return { ...settings, ...picked(textsInAddress(), (name) => this.hasAlone(name)) };
  }

  // What has been typed in a panel, as a file's contents or as data that it stores, may exist
  // nowhere else. It is replaced only if the reader says so.
  get typed() {
    const isData = (name) => this.unstored.length > 0 && !this.unstored.includes(name);
    return this.differing().filter((name) => isFile(this.shows[name]) || isData(name));
  }

  // Once that has been used in the chapter, it is a file with the name that the panel gave it.
  get used() {
    const stem = (name) => this.shows[name].name.replace(/\.\w+$/, "");
    const files = this.shownNames.filter((name) => isFile(this.shows[name]));
    return files.filter((name) => this.texts[name]?.startsWith(stem(name)));
  }

  // Go to a new start, unless that would replace the reader's own data, or disturb a stored game
  // that already agrees with it.
  follow(start) {
    const isOtherFile = (name) =>
      isFile(start.shows[name]) && !equal(start.shows[name], this.shows[name]);
    if ([...this.typed, ...this.used].some(isOtherFile)) return;
    if (this.stores && !this.differing(start).length) return;
    this.set(this.settingsAfter(this.start, start));
  }

  set(settings) {
    this.shows = null;
    hosted.get(this.panel)?.set(settings);
  }

  // An exact answer that has been revealed stays so.
  putBack() {
    this.goingBack = false;
    const books = picked(this.params, (name) => name in this.start.shows && name !== "exact");
    this.set({ ...books, ...this.start.settings });
  }

  goBack(wanted = true) {
    this.goingBack = wanted;
    this.refresh();
  }

  useInChapter() {
    const texts = {};
    for (const [name, shown] of Object.entries(picked(this.shows, isParameter))) {
      texts[name] = isFile(shown) ? keepFile(shown) : shown;
    }
    useTexts({ ...numbers.chapter.texts, ...texts }, (reason) => {
      this.refusal = `The chapter cannot use that. ${reason}`;
    });
  }

  described(names) {
    const files = names.filter(
      (name) => isFile(this.shows[name]) || isFile(this.start.shows[name]),
    );
    const texts = inWords(
      picked(this.shows, (name) => names.includes(name) && !files.includes(name)),
    );
    const phrases = files.map((name) => `other ${name}`);
    if (texts) phrases.push(texts);
    return phrases.join(", with ");
  }

  // Give the panel the chapter's start, if that is new.
  deliver() {
    const holder = this.ranAs ? this.body.querySelector("[data-start]") : this.panel;
    const start = JSON.parse(holder.dataset.start);
    // A panel that stores must first say what the new start would replace.
    if (this.start && this.stores && !this.shows) return;
    if (!this.start) hosted.get(this.panel)?.open(this.opening(start));
    else if (!equal(start, this.start)) this.follow(start);
    this.start = start;
    this.texts = numbers.chapter.texts;
    if (this.goingBack && this.shows && !this.typed.length) this.putBack();
  }

  // What the notice says, when the panel differs from the chapter in these parameters.
  standing(names) {
    if (!names.length) return {};
    if (this.goingBack) {
      return {
        sentences: [
          `The panel has your own ${listed(this.typed)}. Replace them with the chapter’s?`,
        ],
        buttons: [
          button("Replace them", () => this.putBack()),
          button("Keep mine", () => this.goBack(false)),
        ],
      };
    }
    return {
      sentences: [
        `You are exploring ${this.described(names)}. The rest of the chapter has not changed.`,
        this.refusal,
      ],
      buttons: [
        button("Use in the chapter", () => this.useInChapter()),
        button("Put the panel back", () => this.goBack()),
      ],
    };
  }

  refresh() {
    const waiting = coming(this);
    if (this.failed && !waiting) this.forget();
    if (!waiting) this.deliver();
    else if (!this.start) hosted.get(this.panel)?.expect();
    const names = waiting ? [] : this.differing();
    this.panel.toggleAttribute("data-behind", waiting);
    this.panel.toggleAttribute("data-exploring", names.length > 0);
    this.notice.show(this.standing(names));
  }
}
