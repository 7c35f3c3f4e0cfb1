// Replays the films that kit/film.py describes, and knows nothing of what they show.

export const wantsCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// Numbers become CSS variables of an element, and strings the words of its parts.
export function setValues(element, values) {
  for (const [name, value] of Object.entries(values)) {
    if (typeof value === "number") element.style.setProperty(`--${name}`, value);
    else for (const part of element.querySelectorAll(`[data-says="${name}"]`)) part.textContent = value;
  }
}

// It shows one film at a time inside `root`, which has `data-replaying` meanwhile.
export class Projector {
  #root;
  #film = null;

  constructor(root) {
    this.#root = root;
    root.addEventListener("click", ({ target }) => target.closest("[data-skip]") && this.finish());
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
    picture.getBoundingClientRect(); // so that the parts jump to the opening, and do not glide there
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

  #advance(now) {
    const film = this.#film;
    const changes = {};
    while (film.frames.length && film.time + film.frames[0][0] <= now) {
      const [wait, values] = film.frames.shift();
      film.time += wait;
      Object.assign(changes, values);
    }
    Object.assign(film.scene, changes);
    setValues(film.picture, changes);
  }
}
