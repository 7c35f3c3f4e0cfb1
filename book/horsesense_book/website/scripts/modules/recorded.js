// The front page's race, which needs no Python: front.py played it when the site was built.
// Each visit starts at a place of its own in the recording, and uses no race twice.

import "./book.js";
import { pause, say } from "./browser.js";
import { Projector, setValues, wantsCalm } from "./replay.js";

const BATCHES = 4; // in which many races are counted, so that the tally is seen to grow
const BATCH_GAP = 110; // milliseconds

// The items of a list, from anywhere in it and round to there again.
function cut(items) {
  const start = Math.floor(Math.random() * items.length);
  return [...items.slice(start), ...items.slice(0, start)];
}

async function loadRecording(address) {
  const { body } = await fetch(address);
  const unpacked = new Response(body.pipeThrough(new DecompressionStream("gzip")));
  const { films, winners } = await unpacked.json();
  return { films: cut(films), winners: cut(winners) };
}

const filled = (sentence, facts) => sentence.replace(/{(\w+)}/g, (_, name) => facts[name]);
const figure = (count) => count.toLocaleString("en-US");

class RecordedRace {
  wins = {};
  played = 0;
  winner = null;
  backed = null; // the horse that was picked before the race that was watched
  tallying = false;
  pressed = Promise.resolve(); // the latest press, which the next one waits for

  constructor(root) {
    this.root = root;
    this.projector = new Projector(root);
    this.picture = this.part(".hs-chart");
    this.menu = this.part("[name=horse]");
    this.exact = this.part("[name=exact]");
    this.said = this.part(".hs-said > [data-after]");
    const { sentences, chances, opening } = JSON.parse(root.dataset.recorded);
    this.sentences = sentences;
    this.chances = chances;
    this.opening = opening;
    this.recording = loadRecording(root.dataset.races);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  listen() {
    // After Back, the browser has put the controls as they were.
    addEventListener("pageshow", () => this.draw());
    this.root.addEventListener("change", () => this.draw());
    this.root.addEventListener("click", ({ target }) => {
      const control = target.closest("button, [data-event]");
      if (control) this.press(control);
    });
  }

  press({ name, value, dataset }) {
    if (name === "play") {
      this.pressed = this.pressed.then(() => this.play(Number(value)));
    } else if (name === "again") {
      this.pressed = this.pressed.then(() => this.startAgain());
    } else if (dataset.event) {
      this.menu.value = dataset.value; // a horse was tapped
      this.draw();
    }
  }

  draw() {
    const mine = this.menu.value;
    setValues(this.part("[data-mine]"), { mine: Number(mine) });
    if (this.projector.running || this.tallying) return;
    this.drawTally();
    const facts = {
      mine,
      winner: this.winner,
      played: figure(this.played),
      wins: figure(this.wins[mine] ?? 0),
      chance: this.chances[mine],
    };
    const words = this.sentencesFor(mine).map((name) => filled(this.sentences[name], facts));
    say(this.said, words.join(" "));
  }

  drawTally() {
    const values = { played: this.played, most: Math.max(0, ...Object.values(this.wins)) };
    for (const horse in this.chances) {
      const wins = this.wins[horse] ?? 0;
      values[`wins${horse}`] = wins;
      values[`count${horse}`] = figure(wins);
    }
    setValues(this.part("[data-tally]"), values);
    this.part("[data-exact]").dataset.exact = this.exact.checked ? "shown" : "hidden";
    const again = this.part("[name=again]");
    if (this.played) again.removeAttribute("aria-disabled");
    else again.setAttribute("aria-disabled", "true");
  }

  // The names of the sentences to say. `mine` is the reader's horse, or is empty.
  sentencesFor(mine) {
    const names = [];
    if (this.played) {
      if (this.backed === mine) names.push(this.fate(mine));
      names.push("won");
      if (mine) names.push("mine");
    } else {
      names.push(mine ? "picked" : "waiting");
    }
    if (mine && this.exact.checked) names.push("chance");
    return names;
  }

  fate(horse) {
    if (Number(horse) === this.winner) return "cheer";
    return this.picture.style.getPropertyValue(`--out${horse}`) === "1" ? "scratched" : "beaten";
  }

  count(horse) {
    if (!this.played) this.exact.checked = true;
    this.wins[horse] = (this.wins[horse] ?? 0) + 1;
    this.played += 1;
    this.winner = horse;
  }

  async tally(winners) {
    this.tallying = true;
    this.said.innerHTML = '<span aria-hidden="true">Playing…</span>';
    setValues(this.picture, { ...this.opening, call: "" });
    const batch = Math.ceil(winners.length / BATCHES);
    while (winners.length) {
      for (const horse of winners.splice(0, batch)) this.count(horse);
      if (wantsCalm()) continue;
      this.drawTally();
      await pause(BATCH_GAP);
    }
    this.tallying = false;
  }

  // The last race of a press is one with a film, so that the board can show how it ended.
  async play(races) {
    const { films, winners } = await this.recording;
    this.projector.finish();
    if (!films.length || winners.length < races - 1) {
      this.said.textContent = this.sentences.spent;
      return;
    }
    const [horse, frames] = films.pop();
    this.backed = races === 1 && this.menu.value ? this.menu.value : null;
    if (races > 1) await this.tally(winners.splice(0, races - 1));
    this.projector.play(this.picture, frames, () => {
      this.count(horse);
      this.draw();
    });
    if (races === 1) return;
    this.projector.finish();
    setValues(this.picture, { call: filled(this.sentences.last, { winner: this.winner }) });
  }

  startAgain() {
    this.projector.finish();
    this.wins = {};
    this.played = 0;
    setValues(this.picture, this.opening);
    this.draw();
  }
}

// This element ends the race's markup, so the buttons work as soon as they can be seen.
customElements.define(
  "hs-replay",
  class extends HTMLElement {
    connectedCallback() {
      new RecordedRace(this.parentElement).listen();
    }
  },
);
