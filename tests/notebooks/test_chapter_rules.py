"""Every rule that a chapter must follow, as "Adding a chapter" states them."""

import re

import pytest

from horsesense._core.checks import nearest
from horsesense._core.words import slug
from horsesense_book.chapters.chapter import Chapter, answer_cells, chapter_names, tags
from horsesense_book.chapters.solutions import take_solutions, task_in

TAGS = (
    *("parameters", "checks", "heavy", "panel", "rules", "workings", "book-only"),
    *("exercise", "answer", "attempt", "spare", "handout"),
    *("hide-input", "hide-output", "remove-input", "remove-cell", "skip-execution"),
)
LISTS = ("files", "overriding", "overridden", "said")
OPENING_LINES = 15


def figure_names(notebook):
    sources = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return [slug(name) for name in re.findall(r'\bname="([^"]+)"', sources)]


def tag_faults(cells):
    for number, (cell, following) in enumerate(zip(cells, [*cells[1:], None], strict=True), 1):
        has, code = tags(cell), cell.source if cell.cell_type == "code" else ""
        for tag in has - set(TAGS):
            yield f"cell {number} has the unknown tag {tag}; {nearest(tag, TAGS)}"
        for tag in has & {"exercise", "answer", "attempt", "spare"}:
            if "book-only" not in has:
                yield f"cell {number}, tagged {tag}, also needs book-only"
        if ("nb.exercise(" in code) != ("exercise" in has):
            yield f"cell {number} needs both a call of nb.exercise and the tag exercise"
        boxed = following and tags(following) & {"answer", "attempt"}
        if "exercise" in has and "answer=" in code and not boxed:
            yield f"cell {number} is an exercise, so the next needs the tag answer or attempt"
        if "alt=" in code and "hide-input" not in has:
            yield f"cell {number} holds a caption and alt text, so it needs the tag hide-input"
        if "nb.figure(" in code and "name=" not in code:
            yield f"cell {number} shows a figure that has no name"


def order_faults(cells):
    if not cells[0].source.startswith("# "):
        yield "the first cell must be Markdown that begins with # and the title"
    for number, tag in ((2, "parameters"), (3, "checks")):
        if tag not in tags(cells[number - 1]):
            yield f"cell {number} must have the tag {tag}"
    for tag in ("rules", "exercise"):
        if not any(tag in tags(cell) for cell in cells):
            yield f"no cell has the tag {tag}, which a worksheet needs"
    if sum("spare" in tags(cell) for cell in cells) != 1:
        yield "just one cell must have the tag spare"
    if not (answers := answer_cells(cells)):
        yield "no cell's output is from nb.answer; call it, and run make refresh"
        return
    code = [cell for cell in cells[2:] if cell.cell_type == "code"]
    first = next(cell for cell in code if cell.outputs)
    if first is answers[0]:
        yield "something to try or to look at must come before the answer"
    before = "\n".join(cell.source for cell in code[: code.index(first)])
    if (lines := len([line for line in before.splitlines() if line])) > OPENING_LINES:
        yield f"{lines} lines of code come before anything is shown; the most is {OPENING_LINES}"


def metadata_faults(about, parameters):
    if len(about.get("question", ())) != 1 or isinstance(about["question"], str):
        yield 'the metadata needs "horsesense": {"question": ["What a worksheet asks?"]}'
    if not about.get("vary") or set(about["vary"]) - set(parameters):
        yield 'the metadata needs "vary": {"a parameter": [the values that a class may get]}'
    for key in about.keys() - {"question", "vary"}:
        if key not in LISTS:
            yield f"the metadata has the unknown key {key}; {nearest(key, LISTS)}"
        for name in set(about[key]) - set(parameters) if key in LISTS else ():
            yield f"the metadata lists {name} under {key}, and there is no such parameter"


def faults(notebook, parameters, other_figures=()):
    cells, names = list(notebook.cells), figure_names(notebook)
    yield from tag_faults(cells)
    yield from order_faults(cells)
    yield from metadata_faults(notebook.metadata.get("horsesense", {}), parameters)
    for name in {name for name in names if names.count(name) > 1 or name in other_figures}:
        yield f"two figures or tables in the book are called {name}"
    solutions = take_solutions(notebook)
    if any("book-only" not in tags(cell) for cell in cells[len(notebook.cells) :]):
        yield "every cell from Solutions on needs the tag book-only"
    for task in {*map(task_in, notebook.cells), *solutions} - {""}:
        if len(solutions.get(task, ())) != 2 or task not in map(task_in, notebook.cells):
            yield f"{task} must be set, and have ### {task}, **Hint.** and **Solution.** at the end"


@pytest.mark.parametrize("name", chapter_names())
def test_a_chapter_follows_the_rules(name):
    others = [
        n for each in chapter_names() if each != name for n in figure_names(Chapter(each).read())
    ]
    found = list(faults(Chapter(name).read(), Chapter(name).parameters, others))
    assert not found, "\n".join([f"In notebooks/{name}.ipynb:", *found])


def retag(old, *new):
    def change(notebook):
        cell = next(cell for cell in notebook.cells if old in tags(cell))
        cell.metadata.tags = [*(tags(cell) - {old}), *new]

    return change


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (retag("rules", "rule"), "unknown tag rule; did you mean 'rules'"),
        (retag("answer"), "the next needs the tag answer"),
        (retag("checks"), "cell 3 must have the tag checks"),
        (lambda notebook: notebook.cells.pop(4), "must come before the answer"),
        (lambda notebook: notebook.cells.pop(-2), "Exercise 7 must be set"),
        (lambda notebook: notebook.metadata.horsesense.update(said=["q"]), "no such parameter"),
        (lambda notebook: notebook.metadata.horsesense.pop("question"), "What a worksheet asks"),
    ],
)
def test_a_broken_rule_is_named(spoil, said):
    spoil(notebook := Chapter("best-of").read())
    assert said in "\n".join(faults(notebook, Chapter("best-of").parameters))
