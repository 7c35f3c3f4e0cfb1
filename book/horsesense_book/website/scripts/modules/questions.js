// The numbers that a chapter's questions are asked with, and the line above them that says so.

import { keepVisit, visit } from "./address.js";
import { otherNumbers, showEarlierWork } from "./earlier.js";
import { Notice, button } from "./notice.js";
import { inWords, isBooks, isRead, numbers, proposed, queryOf, same, textsOf } from "./numbers.js";
import { catchUp, coming, progress, trouble, watch } from "./running.js";
import { withRole } from "./steps.js";

let refusal = ""; // why the numbers that were to be asked are not

export const questionsComing = () => withRole("exercise", "help").some(coming);
export const numbersOnScreen = () => withRole("exercise")[0].numbers;
export const described = (texts) => (isBooks({ texts }) ? "the book’s numbers" : inWords(texts));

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
  const [asked, mine] = [queryOf(shown.texts), queryOf(chapter.texts)];
  const [words, buttons] = [[], []];
  if (isRead(chapter) && mine !== asked) {
    words.push(`The chapter above has ${described(chapter.texts)}.`);
    buttons.push(asker(isBooks(chapter) ? "Ask with the book’s numbers" : "Ask with my numbers", mine));
  }
  const link = visit.link && visit.link !== visit.asked ? [visit.link] : [];
  for (const query of new Set([...link, ...others])) {
    const texts = described(textsOf(query));
    words.push(others.includes(query) ? `Your answers for ${texts} are kept.` : `Your link has ${texts}.`);
    if (query !== mine) buttons.push(asker(`Ask with ${texts}`, query));
  }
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
