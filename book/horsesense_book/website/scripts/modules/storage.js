// Each page of each copy of the book has its own saved things.

// Storage may be switched off, or full.
function guarded(action, fallback) {
  try {
    return action();
  } catch {
    return fallback;
  }
}

export function storageFor(name, kind = "localStorage", page = location.pathname) {
  const prefix = `horsesense:${page.replace(/\.html$/, "")}:${name}:`;
  return {
    prefix,

    keys() {
      const all = guarded(() => Object.keys(window[kind]), []);
      return all.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
    },

    get(key) {
      return guarded(() => window[kind].getItem(prefix + key), null);
    },

    // The result is whether it was saved.
    set(key, value) {
      return guarded(() => {
        window[kind].setItem(prefix + key, value);
        return true;
      }, false);
    },

    remove(key) {
      guarded(() => window[kind].removeItem(prefix + key));
    },
  };
}
