// A chapter's address holds its parameters and nothing else. Beside it, each entry in the browser's
// history holds the `visit`: the `search` that it began with, the numbers of that `link`, and those
// that are `asked`. So a reload or Back opens no link, and leaves the questions as they were.

import { picked, queryOf, textsOf } from "./numbers.js";
import { site } from "./places.js";
import { storageFor } from "./storage.js";

// What a search, a newsletter or a class's site adds to a link.
const NOT_OURS = /^(highlight|utm|utm_\w+|\w+clid|authuser)$/;

export const textsInAddress = () =>
  picked(textsOf(location.search), (name) => !NOT_OURS.test(name));

const kept = storageFor("visit");

// The book's own menus name no numbers, so by those a reader comes back to the questions they had.
function newVisit() {
  const link = queryOf(textsInAddress());
  const fromTheBook = !link && document.referrer.startsWith(site.href);
  const last = fromTheBook ? JSON.parse(kept.get("last")) : null;
  return last ?? { search: location.search, link, asked: link };
}

// A browser keeps an entry's state when the link that is already open is opened again.
const earlier = history.state?.visit;
const [navigation] = performance.getEntriesByType("navigation");
const openedAgain = navigation?.type === "navigate" && earlier?.search === location.search;
export const resumed = Boolean(earlier) && !openedAgain;
export const visit = resumed ? earlier : newVisit();

// The numbers of the link, if the questions have since been asked with others.
export const linkLeft = () => (visit.link === visit.asked ? "" : visit.link);

export function keepVisit() {
  history.replaceState({ visit }, "");
  kept.set("last", JSON.stringify(visit));
}

let seen = location.search;

export function writeAddress(texts) {
  const address = new URL(location.pathname, location);
  address.search = queryOf(texts);
  if (address.search !== location.search) history.pushState({ visit }, "", address);
  seen = location.search;
}

// Call `follow` whenever Back or Forward brings other parameters.
export function watchAddress(follow) {
  addEventListener("popstate", () => {
    keepVisit();
    if (location.search === seen) return;
    seen = location.search;
    follow();
  });
}
