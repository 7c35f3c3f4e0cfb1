// Small things that many modules ask of the browser.

// Whether the reader has asked the browser to save data.
export const savesData = () => Boolean(navigator.connection?.saveData);

// The result of an action that the page can do without, or null if it fails in any way.
export const quietly = (action) =>
  Promise.resolve()
    .then(action)
    .catch(() => null);

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function nextEvent(target, kind, options) {
  return new Promise((resolve) =>
    target.addEventListener(kind, resolve, { once: true, ...options }),
  );
}

// Words that are there already are left alone, or a screen reader would announce them again.
export function say(place, words) {
  if (place.textContent !== words) place.textContent = words;
}
