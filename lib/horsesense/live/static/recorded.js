// The front page's race, which needs no Python: live/front.py played it when the site was built.
// Each visit starts at a place of its own in the recording, and uses no race twice.

async function unpacked(address) {
  const { body } = await fetch(address);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// The items of a list, from anywhere in it and round to there again.
function cut(items) {
  const start = Math.floor(Math.random() * items.length);
  return [...items.slice(start), ...items.slice(0, start)];
}

function replayRecorded(root) {
  const projector = new Projector(root);
  const part = (selector) => root.querySelector(selector);
  const [picture, menu, exact] = [part(".hs-chart"), part("[name=horse]"), part("[name=exact]")];
  const { sentences, chances, opening } = JSON.parse(root.dataset.recorded);
  const stock = unpacked(root.dataset.races).then(({ films, winners }) => ({ films: cut(films), winners: cut(winners) }));
  const figure = (count) => count.toLocaleString("en-US");
  let wins = {};
  let played = 0;
  let winner = null;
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

  function say(words) {
    const place = part(".hs-said > [data-after]");
    if (place.textContent !== words) place.textContent = words;
  }

  function draw() {
    const mine = menu.value;
    setValues(part("[data-mine]"), { mine: Number(mine) });
    if (projector.running) return;
    drawTally();
    const wanted = played ? ["won", mine && "mine"] : [mine ? "picked" : "waiting"];
    if (mine && exact.checked) wanted.push("chance");
    const facts = { mine, winner, played: figure(played), wins: figure(wins[mine] ?? 0), chance: chances[mine] };
    const words = wanted.filter(Boolean).map((name) => sentences[name]);
    say(words.join(" ").replace(/{(\w+)}/g, (_, name) => facts[name]));
  }

  function count(horse) {
    if (!played) exact.checked = true;
    wins[horse] = (wins[horse] ?? 0) + 1;
    played += 1;
    winner = horse;
  }

  // The last race of a press is one with a film, so that the board can show how it ended.
  async function play(races) {
    const { films, winners } = await stock;
    projector.finish();
    if (!films.length || winners.length < races - 1) return say(sentences.spent);
    const [horse, frames] = films.pop();
    const batch = Math.ceil(races / 6);
    for (let left = races - 1; left > 0; left -= batch) {
      for (const each of winners.splice(-Math.min(batch, left))) count(each);
      if (wantsCalm()) continue;
      drawTally();
      await new Promise((go) => setTimeout(go, 80));
    }
    projector.play(picture, frames, () => {
      count(horse);
      draw();
    });
    if (races > 1) projector.finish();
  }

  function startAgain() {
    projector.finish();
    wins = {};
    played = 0;
    setValues(picture, opening);
    draw();
  }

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
