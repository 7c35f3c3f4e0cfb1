// The numbers that a chapter's questions are asked with, and the line above them that says so.

import { keepVisit, linkLeft, visit } from "./address.js";
import { otherNumbers, showEarlierWork } from "./earlier.js";
import { Notice, button } from "./notice.js";
import { described, inWords, isBooks, isRead, numbers, proposed, queryOf, same, textsOf } from "./numbers.js";
import { catchUp, coming, progress, trouble, watch } from "./running.js";
import { withRole } from "./steps.js";

let refusal = ""; // why the numbers that were to be asked are not

export const questionsComing = () => withRole("exercise", "help").some(coming);
export const numbersOnScreen = () => withRole("exercise")[0].numbers;

// A link's own texts may be untidy, so the visit keeps them as Python has read them.
function askWith(query) {
  const set = (numbers.questions = proposed(textsOf(query)));
  [visit.asked, refusal] = [query, ""];
  keepVisit();
  if (isRead(set)) return;
  set.whenRead = ({ texts, refused }) => {
    if (numbers.questions !== set) return;
    const [reason] = Object.values(refused);
    if (reason) return (refusal = `They could not be asked with ${inWords(textsOf(query))}: ${reason}`);
    if (visit.link === query) visit.link = queryOf(texts);
    visit.asked = queryOf(texts);
    keepVisit();
  };
}

function asker(label, query) {
  return button(label, () => {
    askWith(query);
    catchUp({ edits: false });
  });
}

function standing(others) {
  const [{ chapter, questions }, shown] = [numbers, numbersOnScreen()];
  if (questionsComing()) return [[`The questions for ${described(questions.texts)} are on their way.`, progress()]];
  if (!same(shown, questions)) {
    const again = button("Try again", () => catchUp({ edits: true }));
    return [[`These questions have ${described(shown.texts)}, and not ${described(questions.texts)}.`, trouble()], [again]];
  }
  const asked = queryOf(shown.texts);
  const mine = isRead(chapter) ? queryOf(chapter.texts) : asked;
  const link = linkLeft();
  const words = mine === asked ? [] : [`The chapter above has ${described(chapter.texts)}.`];
  if (link) words.push(`Your link has ${described(textsOf(link))}.`);
  words.push(...others.map((query) => `Your answers for ${described(textsOf(query))} are kept.`));
  const label = (query) => {
    if (query && query === visit.link) return "Ask with the link’s numbers";
    return query && query === mine ? "Ask with my numbers" : `Ask with ${described(textsOf(query))}`;
  };
  const offered = new Set([mine, link || asked, ...others]);
  offered.delete(asked);
  const buttons = [...offered].map((query) => asker(label(query), query));
  if (words.length || refusal || !isBooks(shown)) words.unshift(`These questions are for ${described(shown.texts)}.`, refusal);
  return [words, buttons];
}

export function startQuestions() {
  const [first] = withRole("exercise");
  if (!first) return keepVisit();
  askWith(visit.asked);
  const notice = new Notice("hs-asking");
  first.root.before(notice.root);
  let [shown, others] = [null, []];
  watch(() => {
    const waiting = questionsComing();
    for (const { root } of withRole("exercise", "help", "answer", "attempt")) root.toggleAttribute("data-coming", waiting);
    if (!waiting && shown !== numbersOnScreen()) {
      [shown, others] = [numbersOnScreen(), otherNumbers()];
      showEarlierWork();
    }
    notice.show(...standing(others));
  });
}
