// Each page of each copy of the book has its own saved things.

export function storageFor(name, kind = "localStorage", page = location.pathname) {
  const prefix = `horsesense:${page.replace(/\.html$/, "")}:${name}:`;
  const guarded = (action, fallback) => (key, value) => {
    try {
      return action(prefix + key, value);
    } catch {
      return fallback; // storage is switched off, or full
    }
  };
  return {
    prefix,
    keys: guarded(() => Object.keys(window[kind]).flatMap((key) => (key.startsWith(prefix) ? [key.slice(prefix.length)] : [])), []),
    get: guarded((key) => window[kind].getItem(key), null),
    set: guarded((key, value) => (window[kind].setItem(key, value), true), false),
    remove: guarded((key) => window[kind].removeItem(key)),
  };
}
