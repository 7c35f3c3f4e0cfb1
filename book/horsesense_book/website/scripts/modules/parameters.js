// A chapter's parameters: those that its address brings, and what the page says of the reader's.

import { element } from "./panel.js";
import { site } from "./places.js";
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
export function linked({ source, idle }) {
  const given = new URLSearchParams(visit.link);
  return source.replace(/^(\w+) = (.*?)(?= {2}#|$)/gm, (line, name, usual) =>
    given.has(name) && !idle.includes(name) ? `${name} = ${literal(given.get(name), usual)}` : line,
  );
}

export const listed = (things) => things.flatMap((thing, index) => [index ? (index < things.length - 1 ? ", " : " and ") : "", thing]);
const inCode = (texts) => listed(texts.map((text) => element("code", {}, text)));
const valuesOf = (changed, side) => Object.entries(changed).map(([name, pair]) => `${name} = ${pair[side].slice(0, 60)}`);

export function idleNote(names) {
  const verb = names.length > 1 ? " change nothing on this page. They are" : " changes nothing on this page. It is";
  const link = element("a", { href: new URL("book/reports.html", site) }, "reports");
  return element("p", { className: "hs hs-aside" }, ...inCode(names), `${verb} for Jupyter and `, link, ".");
}

export function leaveLink() {
  const forget = () => Object.assign(visit, { link: "", settled: null });
  return element("a", { href: location.pathname, onclick: forget }, "Leave the link’s parameters");
}

// What is said under the parameters once they have run.
export function summary({ changed, unknown, query }, idle, fromLink) {
  const parts = [];
  const active = Object.fromEntries(Object.entries(changed).filter(([name]) => !idle.includes(name)));
  if (Object.keys(active).length) {
    const share = element("a", { href: `${location.pathname}?${query}` }, "Link to these parameters");
    const answer = () => {
      document.querySelector(".tag_hide-output details")?.setAttribute("open", "");
      [...document.querySelectorAll(".hs-answer")].find((each) => each.offsetParent).scrollIntoView({ block: "center" });
    };
    const there = element("a", { href: "#", onclick: (event) => (event.preventDefault(), answer()) }, "The answer");
    const words = [". ", there, ", the questions and the cells that run here now use that. The text and the figures do not. "];
    parts.push(element("p", {}, fromLink ? "This link sets " : "You have set ", ...inCode(valuesOf(active, 1)), ...words, fromLink ? leaveLink() : share));
  }
  const unused = idle.filter((name) => name in changed);
  if (unused.length) parts.push(idleNote(unused));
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
