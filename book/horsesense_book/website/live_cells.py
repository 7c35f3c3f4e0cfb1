"""Tell a chapter's page which of its cells Python can run there, and what each is for."""

import json
import re
import symtable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.writers.html5 import HTML5Translator

from horsesense._display.markup import Html, tag
from horsesense_book.chapters.chapter import Chapter, tags
from horsesense_book.chapters.solutions import take_solutions

_ROLES = ("parameters", "checks", "panel", "exercise", "answer", "attempt", "spare")
_DRAWS = re.compile(r"\bmatplotlib\b|\.plots\.|\bnb\.figure\(")


def role(cell: Any) -> str | None:
    """One of `_ROLES`, or else "code" or "wording". None if the site cannot run the cell."""
    if "remove-cell" in tags(cell) or _DRAWS.search(cell.source):
        return None
    plain = "wording" if "remove-input" in tags(cell) else "code"
    return next((tag for tag in _ROLES if tag in tags(cell)), plain)


def made_by(cell: Any) -> list[str]:
    """The names that a cell sets."""
    symbols = symtable.symtable(cell.source, "cell", "exec").get_symbols()
    return [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]


def chapter_data(chapter: Chapter) -> Html:
    """The notebook to hand in, and the table with which saved.js migrates a reader's work.

    The notebook travels with the page, so that the two are always of one edition.
    """
    notebook = chapter.read()
    take_solutions(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    old_keys = json.loads(Path(__file__).with_name("cell-keys-v1.json").read_bytes())
    data = json.dumps({"notebook": notebook, "oldKeys": old_keys.get(chapter.name, {})})
    script = Html(data.replace("<", r"\u003c"))
    return tag("script", script, type="application/json", id="hs-chapter")


class LiveCell(nodes.container):
    """A cell that the page can run. `chapter.js` makes what it needs from the cell's `about`."""


def mark(node: nodes.container, chapter: Chapter, cell: Any, before: Any) -> None:
    """Make a cell's node a `LiveCell`, if it has a role. `before` is the cell above it."""
    if not (its_role := role(cell)):
        return
    about = {"id": cell.id, "role": its_role}
    if its_role == "answer" and before.outputs[-1].metadata.exercise.answer is None:
        about["argument"] = True
    if its_role == "parameters":
        about["files"] = chapter.marked("files")
    if "heavy" in tags(cell):
        about["makes"] = made_by(cell)
    node.parent.replace(node, LiveCell("", *node.children, about=about, **node.attributes))


def open_live_cell(writer: HTML5Translator, node: LiveCell) -> None:
    """Write its opening tag."""
    attributes: dict[str, Any] = {
        "CLASS": "docutils container",
        "data-cell": json.dumps(node["about"]),
    }
    if node["about"]["role"] not in ("panel", "wording", "answer"):
        attributes["data-live-cell"] = ""
    writer.body.append(writer.starttag(node, "div", **attributes))


def close_live_cell(writer: HTML5Translator, _: LiveCell) -> None:
    """Write its closing tag."""
    writer.body.append("</div>\n")
