// Replays the films that kit/film.py describes, and knows nothing of what they show.

export const wantsCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// Numbers become CSS variables of an element, and strings the words of its parts.
export function setValues(element, values) {
  for (const [name, value] of Object.entries(values)) {
    if (typeof value === "number") {
      element.style.setProperty(`--${name}`, value);
    } else {
      const parts = element.querySelectorAll(`[data-says="${name}"]`);
      for (const part of parts) part.textContent = value;
    }
  }
}

// It shows one film at a time inside `root`, which has `data-replaying` meanwhile.
export class Projector {
  #root;
  #film = null;

  constructor(root) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => {
      if (target.closest("[data-skip]")) this.finish();
    });
    addEventListener("beforeprint", () => this.finish());
  }

  get running() {
    return this.#film !== null;
  }

  play(picture, frames, ended) {
    this.finish();
    const film = { picture, frames: [...frames], ended, scene: {}, time: performance.now() };
    this.#film = film;
    if (wantsCalm()) return this.finish();
    this.#advance(film.time);
    // Laying the picture out now makes its parts jump to the opening, and not glide there.
    picture.getBoundingClientRect();
    this.#root.toggleAttribute("data-replaying", true);
    this.redraw();
    const tick = (now) => {
      if (this.#film !== film) return;
      this.#advance(now);
      if (film.frames.length) requestAnimationFrame(tick);
      else this.finish();
    };
    requestAnimationFrame(tick);
  }

  // Put the present frame back, after the page has been drawn again.
  redraw() {
    if (this.#film) setValues(this.#film.picture, this.#film.scene);
    const skip = this.#root.querySelector("[data-skip]");
    if (this.#film) skip?.removeAttribute("aria-disabled");
    else skip?.setAttribute("aria-disabled", "true");
  }

  finish() {
    if (!this.#film) return;
    const { ended } = this.#film;
    this.#root.removeAttribute("data-replaying");
    this.#advance(Infinity);
    this.#film = null;
    this.redraw();
    ended();
  }

  // Show all the frames that are due. A frame is its wait after the one before, and its values.
  #advance(now) {
    const film = this.#film;
    const changes = {};
    while (film.frames.length) {
      const [wait, values] = film.frames[0];
      if (film.time + wait > now) break;
      film.frames.shift();
      film.time += wait;
      Object.assign(changes, values);
    }
    Object.assign(film.scene, changes);
    setValues(film.picture, changes);
  }
}
