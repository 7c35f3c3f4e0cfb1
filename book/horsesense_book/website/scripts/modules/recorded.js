// The front page's race, which needs no Python: front.py played it when the site was built.
// Each visit starts at a place of its own in the recording, and uses no race twice.

import "./book.js";
import { Projector, setValues, wantsCalm } from "./replay.js";

async function unpacked(address) {
  const { body } = await fetch(address);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// The items of a list, from anywhere in it and round to there again.
function cut(items) {
  const start = Math.floor(Math.random() * items.length);
  return [...items.slice(start), ...items.slice(0, start)];
}

const filled = (sentence, facts) => sentence.replace(/{(\w+)}/g, (_, name) => facts[name]);

function replayRecorded(root) {
  const projector = new Projector(root);
  const part = (selector) => root.querySelector(selector);
  const [picture, menu, exact] = [part(".hs-chart"), part("[name=horse]"), part("[name=exact]")];
  const said = part(".hs-said > [data-after]");
  const { sentences, chances, opening } = JSON.parse(root.dataset.recorded);
  const stock = unpacked(root.dataset.races).then(({ films, winners }) => ({ films: cut(films), winners: cut(winners) }));
  const figure = (count) => count.toLocaleString("en-US");
  let wins = {};
  let played = 0;
  let winner = null;
  let backed = null; // the horse that was picked before the race that was watched
  let tallying = false;
  let pressed = Promise.resolve();

  function drawTally() {
    const values = { played, most: Math.max(0, ...Object.values(wins)) };
    for (const horse in chances) {
      values[`wins${horse}`] = wins[horse] ?? 0;
      values[`count${horse}`] = figure(wins[horse] ?? 0);
    }
    setValues(part("[data-tally]"), values);
    part("[data-exact]").dataset.exact = exact.checked ? "shown" : "hidden";
    if (played) part("[name=again]").removeAttribute("aria-disabled");
    else part("[name=again]").setAttribute("aria-disabled", "true");
  }

  function draw() {
    const mine = menu.value;
    setValues(part("[data-mine]"), { mine: Number(mine) });
    if (projector.running || tallying) return;
    drawTally();
    const wanted = played ? [backed === mine && fate(mine), "won", mine && "mine"] : [mine ? "picked" : "waiting"];
    if (mine && exact.checked) wanted.push("chance");
    const facts = { mine, winner, played: figure(played), wins: figure(wins[mine] ?? 0), chance: chances[mine] };
    const words = wanted.filter(Boolean).map((name) => filled(sentences[name], facts));
    if (said.textContent !== words.join(" ")) said.textContent = words.join(" ");
  }

  function fate(horse) {
    if (Number(horse) === winner) return "cheer";
    return picture.style.getPropertyValue(`--out${horse}`) === "1" ? "scratched" : "beaten";
  }

  function count(horse) {
    if (!played) exact.checked = true;
    wins[horse] = (wins[horse] ?? 0) + 1;
    played += 1;
    winner = horse;
  }

  async function tally(winners) {
    tallying = true;
    said.innerHTML = '<span aria-hidden="true">Playing…</span>';
    setValues(picture, { ...opening, call: "" });
    for (const batch = Math.ceil(winners.length / 4); winners.length; ) {
      winners.splice(0, batch).forEach(count);
      if (wantsCalm()) continue;
      drawTally();
      await new Promise((go) => setTimeout(go, 110));
    }
    tallying = false;
  }

  // The last race of a press is one with a film, so that the board can show how it ended.
  async function play(races) {
    const { films, winners } = await stock;
    projector.finish();
    if (!films.length || winners.length < races - 1) {
      said.textContent = sentences.spent;
      return;
    }
    const [horse, frames] = films.pop();
    backed = races === 1 && menu.value ? menu.value : null;
    if (races > 1) await tally(winners.splice(0, races - 1));
    projector.play(picture, frames, () => {
      count(horse);
      draw();
    });
    if (races === 1) return;
    projector.finish();
    setValues(picture, { call: filled(sentences.last, { winner }) });
  }

  function startAgain() {
    projector.finish();
    wins = {};
    played = 0;
    setValues(picture, opening);
    draw();
  }

  addEventListener("pageshow", draw); // after Back, the browser has put the controls as they were
  root.addEventListener("change", draw);
  root.addEventListener("click", ({ target }) => {
    const { name, value, dataset } = target.closest("button, [data-event]") ?? {};
    if (name === "play") pressed = pressed.then(() => play(Number(value)));
    else if (name === "again") pressed = pressed.then(startAgain);
    else if (dataset?.event) {
      menu.value = dataset.value;
      draw();
    }
  });
}

// This element ends the race's markup, so the buttons work as soon as they can be seen.
customElements.define(
  "hs-replay",
  class extends HTMLElement {
    connectedCallback() {
      replayRecorded(this.parentElement);
    }
  },
);
