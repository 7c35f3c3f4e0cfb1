// The numbers that a chapter's questions are asked with, and the line above them that says so.

import { keepVisit, linkLeft, visit } from "./address.js";
import { otherNumbers, showEarlierWork } from "./earlier.js";
import { Notice, button } from "./notice.js";
import {
  described,
  inWords,
  isBooks,
  isRead,
  numbers,
  proposed,
  queryOf,
  same,
  textsOf,
} from "./numbers.js";
import { catchUp, coming, progress, trouble, watch } from "./running.js";
import { withRole } from "./steps.js";

let refusal = ""; // why the numbers that were to be asked are not

export const questionsComing = () => withRole("exercise", "help").some(coming);
export const numbersOnScreen = () => withRole("exercise")[0].numbers;

// A link's own texts may be untidy, so the visit keeps them as Python has read them.
function askWith(query) {
  const set = proposed(textsOf(query));
  numbers.questions = set;
  visit.asked = query;
  refusal = "";
  keepVisit();
  if (isRead(set)) return;
  set.whenRead = ({ texts, refused }) => {
    if (numbers.questions !== set) return;
    const [reason] = Object.values(refused);
    if (reason) {
      refusal = `They could not be asked with ${inWords(textsOf(query))}: ${reason}`;
      return;
    }
    if (visit.link === query) visit.link = queryOf(texts);
    visit.asked = queryOf(texts);
    keepVisit();
  };
}

// `mine` is the chapter's numbers. Both are as in an address, where the book's are empty.
function labelFor(query, mine) {
  if (query && query === visit.link) return "Ask with the link’s numbers";
  if (query && query === mine) return "Ask with my numbers";
  return `Ask with ${described(textsOf(query))}`;
}

function askButton(query, mine) {
  return button(labelFor(query, mine), () => {
    askWith(query);
    catchUp({ edits: false });
  });
}

// What the questions are for, and the other numbers that they could be asked with: the chapter's,
// the link's, and `others` that the reader has answers for.
function choices(others) {
  const { chapter } = numbers;
  const shown = numbersOnScreen();
  const asked = queryOf(shown.texts);
  const mine = isRead(chapter) ? queryOf(chapter.texts) : asked;
  const link = linkLeft();
  const sentences = [];
  if (mine !== asked) sentences.push(`The chapter above has ${described(chapter.texts)}.`);
  if (link) sentences.push(`Your link has ${described(textsOf(link))}.`);
  for (const query of others) {
    sentences.push(`Your answers for ${described(textsOf(query))} are kept.`);
  }
  if (sentences.length || refusal || !isBooks(shown)) {
    sentences.unshift(`These questions are for ${described(shown.texts)}.`, refusal);
  }
  const offered = new Set([mine, link || asked, ...others]);
  offered.delete(asked);
  return { sentences, buttons: [...offered].map((query) => askButton(query, mine)) };
}

function standing(others) {
  const wanted = described(numbers.questions.texts);
  if (questionsComing()) {
    return { sentences: [`The questions for ${wanted} are on their way.`, progress()] };
  }
  const shown = numbersOnScreen();
  if (same(shown, numbers.questions)) return choices(others);
  return {
    sentences: [`These questions have ${described(shown.texts)}, and not ${wanted}.`, trouble()],
    buttons: [button("Try again", () => catchUp({ edits: true }))],
  };
}

export function startQuestions() {
  const [first] = withRole("exercise");
  if (!first) {
    keepVisit();
    return;
  }
  askWith(visit.asked);
  const notice = new Notice("hs-asking");
  first.root.before(notice.root);
  let shown = null; // the numbers for which the reader's other work was last looked up
  let others = [];
  watch(() => {
    const waiting = questionsComing();
    for (const { root } of withRole("exercise", "help", "answer", "attempt")) {
      root.toggleAttribute("data-coming", waiting);
    }
    if (!waiting && shown !== numbersOnScreen()) {
      shown = numbersOnScreen();
      others = otherNumbers();
      showEarlierWork();
    }
    notice.show(standing(others));
  });
}
