"""Tell a chapter's page which of its cells Python can run there, and what each is for."""

import json
import symtable
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.writers.html5 import HTML5Translator

from horsesense._display.markup import Html, tag
from horsesense_book.chapters.cells import role, tags
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.sources import PublishError
from horsesense_book.website.notebook_links import for_download
from horsesense_book.website.outputs import parts
from horsesense_book.website.parameter_form import parameter_form

_FOLDED = {"parameters": "Parameters", "checks": "Set-up"}
# A control stands in place of their code.
_REPLACED = ("panel", "exercise", "help")


def _with_help(cells: list[Any]) -> list[Any]:
    """The cells, with each exercise's hint and solution after its box."""
    found = []
    for cell in cells:
        found.append(cell)
        if role(cell) in ("answer", "attempt"):
            before_check, _, _ = cell.source.rpartition(".check(")
            name = before_check.splitlines()[-1]  # the call begins its line, as in q1.check(
            found.append(nbformat.v4.new_code_cell(f"{name}.help()", id=f"help-{name}"))
    return found


def _check_questions(cells: list[Any]) -> None:
    """The page asks a question with only the opening cells run, so that edits cannot change it."""
    opening = {name for cell in cells if role(cell) in _FOLDED for name in _made_by(cell)}
    later = {name for cell in cells if role(cell) == "code" for name in _made_by(cell)}
    for cell in cells:
        if role(cell) != "exercise":
            continue
        used = symtable.symtable(cell.source, "cell", "exec").get_identifiers()
        if missing := sorted(later.intersection(used) - opening):
            raise PublishError(f"{cell.source} uses {missing[0]}, so set that in the checks cell")


def fit_to_site(notebook: Any) -> None:
    """Tag each cell with its role, for the page's styles, and say how its code is shown."""
    _check_questions(notebook.cells)
    notebook.cells = _with_help(notebook.cells)
    for cell in notebook.cells:
        its_role = role(cell)
        if not its_role:
            continue
        added = {its_role}
        if its_role in _REPLACED:
            added.add("remove-input")
        elif title := _FOLDED.get(its_role):
            added.add("hide-input")
            prompts = {"code_prompt_show": title, "code_prompt_hide": f"Hide the {title.lower()}"}
            cell.metadata.mystnb = prompts
        cell.metadata.tags = sorted(tags(cell) | added)


def _made_by(cell: Any) -> list[str]:
    """The names that a cell sets."""
    symbols = symtable.symtable(cell.source, "cell", "exec").get_symbols()
    return [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]


def chapter_data(chapter: Chapter) -> Html:
    """The notebook to hand in, and the table with which saved.js migrates a reader's work.

    The notebook travels with the page, so that the two are always of one edition.
    """
    notebook = for_download(chapter)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
    old_keys = json.loads(Path(__file__).with_name("cell-keys-v1.json").read_bytes())
    data = json.dumps({"notebook": notebook, "oldKeys": old_keys.get(chapter.name, {})})
    script = Html(data.replace("<", r"\u003c"))  # so that nothing in it can end the element
    return tag("script", script, type="application/json", id="hs-chapter")


class LiveCell(nodes.container):
    """A cell that the page can run. `chapter.js` makes what it needs from the cell's `about`."""


def mark(node: nodes.container, chapter: Chapter, cell: Any, above: list[Any]) -> None:
    """Make a cell's node a `LiveCell`, if it has a role."""
    its_role = role(cell)
    if not its_role:
        return
    about = {"id": cell.id, "role": its_role}
    if its_role == "answer":
        asked = [each for each in above if role(each) == "exercise"][-1]
        about["argument"] = asked.outputs[-1].metadata.exercise.argument
    if its_role == "help":
        about["source"] = cell.source
    if its_role == "parameters":
        (code,) = parts(node, "cell_code_source")
        code["classes"] = []
        code[:] = [nodes.raw("", parameter_form(chapter), format="html")]
    if "heavy" in tags(cell):
        about["makes"] = _made_by(cell)
    node.parent.replace(node, LiveCell("", *node.children, about=about, **node.attributes))


def open_live_cell(writer: HTML5Translator, node: LiveCell) -> None:
    """Write its opening tag."""
    attributes: dict[str, Any] = {
        "CLASS": "docutils container",
        "data-cell": json.dumps(node["about"]),
    }
    if node["about"]["role"] == "parameters":
        attributes["data-parameters"] = ""
    elif node["about"]["role"] not in (*_REPLACED, "wording", "answer"):
        attributes["data-live-cell"] = ""
    writer.body.append(writer.starttag(node, "div", **attributes))


def close_live_cell(writer: HTML5Translator, _: LiveCell) -> None:
    """Write its closing tag."""
    writer.body.append("</div>\n")
