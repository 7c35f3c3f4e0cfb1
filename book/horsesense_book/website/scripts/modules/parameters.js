// The form for a chapter's parameters, which parameter_form.py makes, and the line under it.

import { textsInAddress, watchAddress, writeAddress } from "./address.js";
import { filesIn, keepFile, outlastsReload, readFile, saveFile } from "./files.js";
import { Notice, button } from "./notice.js";
import {
  described,
  inWords,
  isBooks,
  isRead,
  numbers,
  picked,
  proposed,
  queryOf,
  same,
} from "./numbers.js";
import {
  askInTurn,
  catchUp,
  following,
  progress,
  refreshAll,
  trouble,
  warmUpEarly,
  watch,
} from "./running.js";
import { withRole } from "./steps.js";

// The cell's `root` and `id`, and its `fields` by name.
export const form = { fields: {} };
let latest = null; // the name that was changed last
let unknown = {}; // what the link sets that is no parameter, with what it may have meant
let said = ""; // a remark that lasts until the next change

export const isParameter = (name) => Object.hasOwn(form.fields, name);
const fields = () => Object.values(form.fields);
const unfold = () => form.root.querySelector("details").setAttribute("open", "");
export const booksTexts = (names) =>
  Object.fromEntries(names.map((name) => [name, form.fields[name].dataset.usual]));

// A menu that lacks the text gets it as an option, for as long as it is chosen.
function put(field, text = field.dataset.usual) {
  if (field.value === text) return;
  field.querySelector("[data-unlisted]")?.remove();
  if (field.options && ![...field.options].some(({ value }) => value === text)) {
    field.add(new Option(text));
    field.lastChild.dataset.unlisted = "";
  }
  field.value = text;
}

function fill(texts) {
  for (const field of fields()) put(field, texts[field.name]);
  showMistakes({});
}

// Python blames the later of two values that conflict.
function typedTexts() {
  const changed = fields().filter((field) => field.value !== field.dataset.usual);
  const earlier = changed.filter(({ name }) => name !== latest);
  const last = changed.filter(({ name }) => name === latest);
  return Object.fromEntries([...earlier, ...last].map(({ name, value }) => [name, value]));
}

function showMistakes(refused) {
  for (const field of fields()) {
    field.ariaInvalid = field.name in refused ? "true" : null;
    document.getElementById(`${field.id}-mistake`).textContent = refused[field.name] ?? "";
  }
  if (Object.keys(refused).length) unfold();
}

// Make some texts the chapter's parameters. Unless later ones overtake them, `heard` is told what
// Python made of them, and whether they were taken.
function propose(texts, heard) {
  const set = proposed(texts, numbers.chapter);
  numbers.chapter = set;
  said = "";
  if (isRead(set)) {
    heard({ texts, refused: {}, unknown: {} }, true);
  } else {
    set.whenRead = (report, taken) => {
      if (numbers.chapter === set) heard(report, taken);
    };
  }
}

// The result puts Python's report in the form: its mistakes, or its texts as Python has tidied
// them. A field that has been typed in since Python was asked is left alone.
function tidier() {
  const before = new Map(fields().map((field) => [field, field.value]));
  return (report, taken) => {
    showMistakes(report.refused);
    if (!taken) return;
    for (const field of fields()) {
      if (field.value === before.get(field)) put(field, report.texts[field.name]);
    }
  };
}

function useForm(whenTaken = () => {}) {
  const tidy = tidier();
  propose(typedTexts(), (report, taken) => {
    tidy(report, taken);
    if (!taken) return;
    unknown = {};
    writeAddress(report.texts);
    whenTaken();
  });
  catchUp({ edits: true });
}

// Use some texts that were not typed in the form. If they are refused, `refusedFor` is told why.
export function useTexts(texts, refusedFor = () => {}) {
  propose(texts, (report, taken) => {
    if (!taken) {
      refusedFor(Object.values(report.refused)[0]);
      return;
    }
    fill(report.texts);
    unknown = {};
    writeAddress(report.texts);
  });
  catchUp({ edits: true });
}

function useAddress() {
  const isForPanel = (name) => withRole("panel").some((cell) => cell.hasAlone(name));
  const texts = picked(textsInAddress(), (name) => !isForPanel(name));
  fill(texts);
  const tidy = tidier();
  propose(texts, (report, taken) => {
    tidy(report, taken);
    unknown = report.unknown;
  });
}

// Put in the form what a parameters' cell from an earlier edition sets.
export function takeCode(source, whenTaken) {
  askInTurn({ kind: "texts", source, names: Object.keys(form.fields) }, (texts) => {
    unfold();
    if (texts) {
      fill(texts);
      useForm(whenTaken);
    } else {
      said = "That code stops with an error, so type its values in the form.";
    }
  });
}

function offerFile(field) {
  const input = field.parentElement.querySelector("[type=file]");
  input.previousElementSibling.onclick = () => input.click();
  input.onchange = async (event) => {
    event.stopPropagation();
    if (!input.files.length) return;
    try {
      field.value = keepFile(await readFile(input.files[0]));
      latest = field.name;
      useForm();
    } catch (error) {
      showMistakes({ [field.name]: error.message });
    }
    input.value = ""; // so that the same file can be chosen again, once it has been mended
  };
}

function showAnswer() {
  document.querySelector(".tag_hide-output details")?.setAttribute("open", "");
  const visible = [...document.querySelectorAll(".hs-answer")].find((each) => each.offsetParent);
  visible?.scrollIntoView({ block: "center" });
}

async function copyLink() {
  const address = new URL(`${location.pathname}?${queryOf(numbers.chapter.texts)}`, location).href;
  const copied = await navigator.clipboard?.writeText(address).then(() => true, console.warn);
  const exploring = withRole("panel").some((cell) => cell.differing().length);
  said = `${copied ? "Copied:" : "The link is"} ${address}`;
  if (exploring) {
    said = `The panel shows something else, which is not in the link until you press “Use in the chapter”. ${said}`;
  }
  refreshAll();
}

function backToTheBook() {
  useTexts({});
  for (const cell of withRole("panel")) cell.goBack();
}

function aboutFiles(files) {
  if (!files.length) return [];
  const sentences = ["A link cannot carry your file, so send that with it."];
  if (!files.every(outlastsReload)) {
    sentences.push("This browser has no room to keep it, so choose it again after a reload.");
  }
  return sentences;
}

function misspelt([name, meant]) {
  const cure = meant ? `Did it mean ${meant}?` : "";
  return `The link sets “${name.slice(0, 40)}”, but this chapter has no such parameter. ${cure}`;
}

// What the chapter is using.
function sentencesOnNumbers(mistaken) {
  const { chapter } = numbers;
  if (mistaken) return [`A value was refused, so the chapter keeps ${described(chapter.texts)}.`];
  if (!isRead(chapter)) {
    return [trouble() || `Working the chapter out for ${inWords(chapter.texts)}…`];
  }
  if (isBooks(chapter)) return [];
  return [
    `This chapter is using ${inWords(chapter.texts)}.`,
    ...aboutFiles(filesIn(chapter.texts)),
  ];
}

// What can be done about it.
function buttonsOnNumbers(mistaken) {
  const { chapter, questions } = numbers;
  const buttons = [];
  if (!isBooks(chapter) && !mistaken) {
    if (document.querySelector(".hs-answer")) buttons.push(button("Go to the answer", showAnswer));
    buttons.push(button("Copy a link", copyLink));
    for (const file of filesIn(chapter.texts)) {
      buttons.push(button(`Download ${file.name}`, () => saveFile(file)));
    }
  }
  if (isRead(chapter) && !isBooks(questions) && !same(questions, chapter)) {
    buttons.push(button("Back to the questions’ numbers", () => useTexts(numbers.questions.texts)));
  }
  if (mistaken || !isBooks(chapter)) {
    buttons.push(button("Back to the book’s numbers", backToTheBook));
  }
  return buttons;
}

function standing() {
  const mistaken = fields().some(({ ariaInvalid }) => ariaInvalid);
  return {
    sentences: [...Object.entries(unknown).map(misspelt), ...sentencesOnNumbers(mistaken), said],
    buttons: buttonsOnNumbers(mistaken),
  };
}

export function startForm(root, id) {
  const element = root.querySelector("form");
  form.root = root;
  form.id = id;
  for (const field of element.querySelectorAll("[name]")) {
    form.fields[field.name] = field;
    if (field.nextElementSibling) offerFile(field);
  }
  element.addEventListener("focusin", warmUpEarly);
  element.addEventListener("change", ({ target }) => {
    latest = target.name;
    useForm();
  });
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    useForm();
  });
  const notice = new Notice("hs-using");
  root.append(notice.root);
  watch(() => {
    element.querySelector("[role=status]").textContent = following() ? progress() : "";
    notice.show(standing());
  });
  watchAddress(() => {
    useAddress();
    catchUp({ edits: false });
  });
  useAddress();
}
