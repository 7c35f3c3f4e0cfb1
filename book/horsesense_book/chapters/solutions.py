"""A chapter's closing section, "Solutions", which the site and a key put beside each task."""

import re
from typing import Any

import nbformat

from horsesense_book.chapters.chapter import tags

_FOLDS = """<div class="hs hs-help"><details class="hs-hint"><summary>Hint</summary>\n\n{}\n
</details><details class="hs-solution"><summary>Solution</summary><p class="hs-is"></p>\n\n{}\n
</details></div>"""


def _markdown(cell: Any) -> str:
    if cell.cell_type == "markdown":
        return str(cell.source)
    if re.search(r"\ncheck_\w+\(\w+\)$", cell.source):  # the verdict on it is no part of it
        return f"```python\n{cell.source.rpartition('check_')[0].strip()}\n```"
    shown = "".join(out.get("text") or out.data["text/plain"] for out in cell.outputs)
    return f"```python\n{cell.source}\n```\n\n```text\n{shown}\n```"


def take_solutions(notebook: Any) -> dict[str, list[str]]:
    """Remove the section. The result is each task's hint and solution in Markdown, by its title."""
    sources = [cell.source for cell in notebook.cells] + ["## Solutions"]
    start = sources.index("## Solutions")
    text, notebook.cells = (
        "\n\n".join(map(_markdown, notebook.cells[start:])),
        notebook.cells[:start],
    )
    tasks = (task.split("\n", 1) for task in re.split(r"(?m)^### ", text)[1:])
    return {title: re.split(r"\*\*(?:Hint|Solution)\.\*\* ", body)[1:] for title, body in tasks}


def task_in(cell: Any) -> str:
    """The title of the task that a cell sets, if it sets one."""
    found = re.search(r"nb\.exercise\(\s*(\d+)|\*\*(Your turn \d+)\.", cell.source)
    return (found[2] or f"Exercise {found[1]}") if found else ""


def fold_solutions(notebook: Any) -> None:
    """Move each hint and solution to a fold under its task and its answer box."""
    solutions, cells = take_solutions(notebook), notebook.cells
    for index, cell in reversed(list(enumerate(cells))):
        if parts := solutions.get(task_in(cell)):
            boxed = bool(tags(cells[index + 1]) & {"answer", "attempt"})
            cells.insert(index + 1 + boxed, nbformat.v4.new_markdown_cell(_FOLDS.format(*parts)))
