// A chapter's sets of numbers. A set has `texts`, by name, for the parameters that are not the
// book's. Once Python has read those, it also has the `source` of the parameters' cell.
//
// The form, the address and every output go by the `chapter`'s set, and a panel starts from it. The
// `questions` have a set of their own, which no change of the chapter's touches.

const book = { texts: {}, source: "" };
export const numbers = { book, chapter: book, questions: book };

export const isBooks = ({ texts }) => Object.keys(texts).length === 0;
export const isRead = ({ source }) => source !== undefined;
export const same = (one, other) => one === other || (isRead(one) && one.source === other.source);

// A set that is yet to be read. If it is refused it becomes the one that it was to follow.
export function proposed(texts, before = book) {
  if (isBooks({ texts })) return book;
  return { texts, instead: isRead(before) ? before : before.instead };
}

// `report` is what parameters.py makes of the set, or nothing if Python failed on it.
export function settle(set, report) {
  const taken = Boolean(report) && Object.keys(report.refused).length === 0;
  const { texts, source } = taken ? report : set.instead;
  set.texts = texts;
  set.source = source;
  if (report) set.whenRead?.(report, taken);
}

const LIST = /^[\d.%]+(, [\d.%]+){2,}$/; // of three numbers or more

// Some texts as they go in an address, where a list is easier to read with bare commas.
export function queryOf(texts) {
  const tight = (text) => (LIST.test(text) ? text.replaceAll(" ", "") : text);
  const pairs = Object.entries(texts).map(([name, text]) => [name, tight(text)]);
  return String(new URLSearchParams(pairs)).replaceAll("%2C", ",");
}

export const textsOf = (query) => Object.fromEntries(new URLSearchParams(query));

// An object with only the entries whose names are `wanted`.
export function picked(all, wanted) {
  return Object.fromEntries(Object.entries(all).filter(([name]) => wanted(name)));
}

const LISTS = new Intl.ListFormat("en-GB");
export const listed = (words) => LISTS.format(words);

const LONGEST = 48; // characters of a text that a phrase has room for

function shortened(text) {
  if (!text) return "none";
  return text.length > LONGEST ? `${text.slice(0, LONGEST - 3)}…` : text;
}

// Some texts as a phrase, such as "p = 0.35 and of = 5".
export function inWords(texts) {
  const equation = ([name, text]) => `${name}\u00a0=\u00a0${shortened(text)}`;
  return listed(Object.entries(texts).map(equation));
}

export const described = (texts) => (isBooks({ texts }) ? "the book’s numbers" : inWords(texts));
