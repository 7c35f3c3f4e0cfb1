"""A chapter's question, rules and exercises on paper, with room to write or with the solutions."""

import io
import re
import threading
from contextlib import redirect_stdout
from typing import Any

import nbformat

from horsesense._display.markup import Html, table, tag
from horsesense._display.output import caught, plain_text
from horsesense_book.chapters.chapter import Chapter, answer_cells, tags
from horsesense_book.chapters.solutions import take_solutions, task_in
from horsesense_book.reports.parameter_files import Values
from horsesense_book.reports.render import markdown
from horsesense_book.reports.standalone import answer_of

_ONE_AT_A_TIME = threading.Lock()  # output is caught for the whole process
_ON_PAPER = {"rules", "exercise", "handout"}
_RUN_SIZE = ("games", "draws", "seed")
_COMPUTER = "These need a computer. Do them in the chapter, which marks your number or program."


def _needed(cells: list[Any]) -> list[Any]:
    """The code as far as the answer, less panels and figures, and then what goes on paper."""
    code = [cell for cell in cells if cell.cell_type == "code" and "panel" not in tags(cell)]
    code = [c for c in code if not any("image/png" in out.get("data", ()) for out in c.outputs)]
    opening = 1 + code.index(answer_cells(code)[-1])
    return code[:opening] + [cell for cell in code[opening:] if tags(cell) & _ON_PAPER]


def _output(markup: str, metadata: dict[str, Any]) -> Any:
    data = {"text/html": str(markup), "text/plain": plain_text(markup)}
    return nbformat.v4.new_output("display_data", data, metadata=metadata)


def _shown(markup: Html) -> Any:
    return nbformat.v4.new_code_cell(outputs=[_output(markup, {})])


def run(chapter: Chapter, values: Values) -> Any:
    """The chapter with just those cells run. They draw nothing, so no kernel is started."""
    notebook, namespace = chapter.read(), dict[str, Any]()
    with _ONE_AT_A_TIME, redirect_stdout(io.StringIO()):
        for cell in _needed(notebook.cells):
            cell.outputs = []
            with caught(lambda *shown, to=cell.outputs: to.append(_output(*shown))):
                exec(cell.source, namespace)
            if "parameters" in tags(cell):
                namespace |= values
    return notebook


def exercises_of(notebook: Any) -> list[Any]:
    """Each exercise's `label`, and its `answer` as a number and as it is `shown`."""
    cells = (cell for cell in notebook.cells if "exercise" in tags(cell))
    return [cell.outputs[-1].metadata.exercise for cell in cells]


def _room(lines: int) -> Html:
    return tag("div", (tag("div") for _ in range(lines)), class_="hs-room")


def _needs_computer(cell: Any) -> bool:
    about = cell.outputs[-1].metadata.exercise
    return bool(about.shown and not about.working)


def _exercise(cell: Any, worked: list[str]) -> Any:
    """The question, and then its `worked` hint and solution, or room to write."""
    question, *facts = map(Html, re.findall(r"(?s)<p>.*?</p>", cell.outputs[-1].data["text/html"]))
    if not worked:
        return _shown(
            tag("div", question, _room(0 if _needs_computer(cell) else 3), class_="hs hs-task")
        )
    solution = tag(
        "div",
        markdown("*Hint:* {} *Solution:* {}".format(*map(str.strip, worked))),
        tag("b", facts),
        class_="hs-worked",
    )
    return _shown(tag("div", question, solution, class_="hs hs-task"))


def _given(value: str) -> str:
    return {"true": "yes", "false": "no"}.get(value, value)


def lay_out(chapter: Chapter, values: Values, notebook: Any, *, key: bool) -> None:
    """Leave in a notebook from `run` only what belongs on the sheet."""
    solutions, cells = take_solutions(notebook), notebook.cells
    rows = [
        (re.split(r"[;:]", chapter.parameters[name].meaning)[0], _given(chapter.shown(name, value)))
        for name, value in chapter.settings(values).items()
        if value is not None and name not in (*_RUN_SIZE, *chapter.marked("said"))
    ]
    guess = tag(
        "div", tag("p", "Your best guess, before the exercises:"), _room(1), class_="hs-task"
    )
    working = tag("p", answer_of(notebook).get("working"), class_="hs-worked")
    asked = [cell for cell in cells if "exercise" in tags(cell)]
    tasks = [_exercise(cell, solutions[task_in(cell)] if key else []) for cell in asked]
    if computed := sum(map(_needs_computer, asked)):
        tasks.insert(-computed, _shown(tag("p", tag("i", _COMPUTER), class_="hs-next")))
    handout = (out.data["text/html"] for c in cells if "handout" in tags(c) for out in c.outputs)
    notebook.cells = [
        cells[0],
        *(cell for cell in cells if "rules" in tags(cell)),
        nbformat.v4.new_markdown_cell("## The question"),
        _shown(tag("div", table(("Given", "Value"), rows, words=2) if rows else None, class_="hs")),
        _shown(tag("p", chapter.marked("question"))),
        *([*answer_cells(cells), _shown(working)] if key else [_shown(guess)]),
        nbformat.v4.new_markdown_cell("## Exercises"),
        *tasks,
        _shown(tag("div", map(Html, () if key else handout), class_="hs-handout")),
    ]
