// A download straight from the network, which tells how it is going and fails if it hangs.

import { DIRECT } from "./copies.js";

const STALL = 30_000; // milliseconds without a byte, before a download counts as cut off

// The result is a Blob. `progress` hears the bytes so far, and how many the host has promised.
export async function received(address, { cache, signal, progress }) {
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", stop);
  let timer = setTimeout(stop, STALL);
  try {
    const headers = { Accept: DIRECT };
    const response = await fetch(address, { cache, headers, signal: stopping.signal });
    if (response.status !== 200) throw new Error(`${response.status} for ${address}`);
    const reader = response.body.getReader();
    const parts = [];
    let bytes = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(stop, STALL);
      parts.push(part.value);
      bytes += part.value.length;
      progress?.(bytes, Number(response.headers.get("Content-Length")));
    }
    return new Blob(parts, { type: response.headers.get("Content-Type") ?? "" });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}
