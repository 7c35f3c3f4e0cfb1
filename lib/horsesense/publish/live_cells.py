"""Tell a chapter's page which of its cells Python can run there, and what each is for."""

import json
import re
from itertools import pairwise
from typing import Any

from horsesense._display.markup import Html, tag
from horsesense.publish.chapters import Chapter, tags
from horsesense.publish.solutions import take_solutions
from horsesense.publish.sources import STATIC

_ROLES = ("parameters", "checks", "panel", "exercise", "answer", "attempt", "spare")


def role(cell: Any) -> str | None:
    """One of `_ROLES`, or else "code" or "wording". None if only the book can run the cell."""
    plain = "wording" if "remove-input" in tags(cell) else "code"
    return next(
        (tag for tag in _ROLES if tag in tags(cell)), plain if "live" in tags(cell) else None
    )


def _data(chapter: Chapter) -> Html:
    """The notebook to hand in, and the table with which saved.js migrates a reader's work.

    The notebook travels with the page, so that the two are always of one edition.
    """
    notebook = chapter.read()
    take_solutions(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    old_keys = json.loads((STATIC / "cell-keys-v1.json").read_text(encoding="utf-8"))
    data = json.dumps({"notebook": notebook, "oldKeys": old_keys.get(chapter.name, {})})
    script = Html(data.replace("<", r"\u003c"))
    return tag("script", script, type="application/json", id="hs-chapter")


def with_roles(body: str, chapter: Chapter) -> str:
    """The page's body, with `data-cell` on each such cell. cells.js does the rest."""
    code = [cell for cell in chapter.read().cells if cell.cell_type == "code"]
    arguments = {
        box.id
        for asking, box in pairwise(code)
        if role(box) == "answer" and asking.outputs[-1].metadata.exercise.answer is None
    }
    cells = (cell for cell in code if "remove-cell" not in tags(cell))

    def marked(opening: re.Match[str]) -> str:
        cell = next(cells)
        if not role(cell):
            return opening[0]
        about = {"id": cell.id, "role": role(cell)}
        if cell.id in arguments:
            about["argument"] = True
        if about["role"] == "parameters":
            about["idle"] = chapter.marked("reports_only")
        editable = about["role"] not in ("panel", "wording", "answer")
        div = tag("div", data_live_cell=editable, data_cell=json.dumps(about))
        return div.removesuffix("></div>") + opening[1]

    return re.sub(r'<div( class="cell )', marked, body) + _data(chapter)
