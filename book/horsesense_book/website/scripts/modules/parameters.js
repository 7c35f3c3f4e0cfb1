// A chapter's parameters: those that its address brings, and what the page says of the reader's.

import { filesIn } from "./files.js";
import { element } from "./panel.js";
import { storageFor } from "./storage.js";

// The panel writes its sliders into the address too. So that a reload does not take those for a
// class link, the tab remembers the address that it left, the link that it came by, and the
// parameters that were last run.
const tab = storageFor("cell", "sessionStorage");
const left = JSON.parse(tab.get("visit") ?? "null");
export const resumed = left?.search === location.search;
export const visit = resumed ? left : { link: location.search, settled: null };
const remember = () => tab.set("visit", JSON.stringify({ ...visit, search: location.search }));
addEventListener("pagehide", remember);
addEventListener("visibilitychange", remember);

// A link's text only ever becomes a number, a list of numbers, a constant or a string.
function literal(text, usual) {
  const number = (each) => /^-?(0|[1-9]\d{0,15})(\.\d{1,20})?$/.test(each);
  const entries = text.split(",");
  if (number(text)) return text;
  if (!/^\d/.test(usual) && entries.every(number)) return `[${entries.join(", ")}]`;
  return new Map([["true", "True"], ["false", "False"], ["none", "None"]]).get(text.toLowerCase()) ?? JSON.stringify(text);
}

// The parameters' cell, which has a `name = value  # meaning` to a line, with the link's values.
export function linked({ source }) {
  const given = new URLSearchParams(visit.link);
  return source.replace(/^(\w+) = (.*?)(?= {2}#|$)/gm, (line, name, usual) =>
    given.has(name) ? `${name} = ${literal(given.get(name), usual)}` : line,
  );
}

export const listed = (things) => things.flatMap((thing, index) => [index ? (index < things.length - 1 ? ", " : " and ") : "", thing]);
const inCode = (texts) => listed(texts.map((text) => element("code", {}, text)));
const valuesOf = (changed, side) => Object.entries(changed).map(([name, pair]) => `${name} = ${pair[side].slice(0, 60)}`);

export function leaveLink() {
  const forget = () => Object.assign(visit, { link: "", settled: null });
  return element("a", { href: location.pathname, onclick: forget }, "Leave the link’s parameters");
}

// What is said under the parameters once they have run.
export function summary({ changed, unknown, query }, source, fromLink) {
  const parts = [];
  if (Object.keys(changed).length) {
    const link = element("a", { href: `${location.pathname}?${query}` }, "Link to these parameters");
    const share = filesIn(source).length ? "A link cannot carry your file." : link;
    const answer = () => {
      document.querySelector(".tag_hide-output details")?.setAttribute("open", "");
      [...document.querySelectorAll(".hs-answer")].find((each) => each.offsetParent)?.scrollIntoView({ block: "center" });
    };
    const there = element("a", { href: "#", onclick: (event) => (event.preventDefault(), answer()) }, "The answer");
    const words = [". ", there, ", the questions and the cells follow that. The text and the figures do not. "];
    parts.push(element("p", {}, fromLink ? "This link sets " : "You have set ", ...inCode(valuesOf(changed, 1)), ...words, fromLink ? leaveLink() : share));
  }
  if (unknown.length) parts.push(element("p", {}, "This chapter has no parameter called ", ...inCode(unknown), "."));
  return parts;
}

// Put a line above an output that says whose parameters it has, or with no `changed` take it off.
export function markAsBooks(root, changed) {
  const words = Object.keys(changed ?? {}).length ? `The book’s, for ${listed(valuesOf(changed, 0)).join("")}:` : "";
  const old = root.querySelector(".hs-books");
  if ((old?.textContent ?? "") === words) return;
  old?.remove();
  if (words) root.querySelector(":is(:scope, details) > .cell_output").before(element("p", { className: "hs hs-books" }, words));
}
