// Where the offline copy is kept, and under which addresses. offline.py puts this file into the
// service worker too, so it imports nothing.
//
// One cache outlasts all editions. An address that carries a version never changes its contents,
// and any other file is kept with its checksum, so a new edition costs only what has changed.

export const cacheNames = (site) => ({
  family: `horsesense-site ${site} `,
  files: `horsesense-site ${site} files`,
  images: `horsesense-python ${site}_static/live/`, // of Python's memory
});

const VERSIONED = [
  /\?/, // Sphinx puts a checksum in the query
  /\/_images\//,
  /\/_static\/(live|vendor|pyodide-[\d.]+)\//,
  /\/pyodide\/v/, // on its CDN
];
export const isVersioned = (address) => VERSIONED.some((pattern) => pattern.test(address));

// One address for a page, with or without the ".html" that some hosts redirect away.
export const pageKey = (address) =>
  address
    .replace(/[?#].*/, "")
    .replace(/\.html$/, "")
    .replace(/\/index$/, "/");

// The service worker leaves alone a request with this Accept header, which accepts anything.
export const DIRECT = "*/*;q=0.9";
