"""What a chapter's cell is for: by its tags, or else by what it says."""

import re
from typing import Any

# The roles that a tag gives, and then those that the source gives. The first that fits is taken.
_TAGGED = ("parameters", "checks", "spare")
_SIGNS = {
    "panel": re.compile(r"(?m)^panel\("),
    "exercise": re.compile(r"(?m)^q\d+ = .*\.ask\(\)$"),
    "answer": re.compile(r'\Aq\d+\.check\(""\)\s*\Z'),
    "attempt": re.compile(r"(?m)^q\d+\.check\("),
    "help": re.compile(r"\Aq\d+\.help\(\)\Z"),
}
_DRAWS = re.compile(r"\bmatplotlib\b|\bplt\.|\.plots\.|\bnb\.figure\(")


def tags(cell: Any) -> set[str]:
    """A cell's tags."""
    return set(cell.metadata.get("tags", ()))


def role(cell: Any) -> str | None:
    """What a cell is for, or None if the site cannot run it.

    A cell with none of the roles above is "wording" if its code is never shown, or else "code".
    """
    if cell.cell_type != "code" or "remove-cell" in tags(cell) or _DRAWS.search(cell.source):
        return None
    for name in _TAGGED:
        if name in tags(cell):
            return name
    for name, sign in _SIGNS.items():
        if sign.search(cell.source):
            return name
    return "wording" if "remove-input" in tags(cell) else "code"


def for_reports(cells: list[Any]) -> list[Any]:
    """The cells less those that belong only in the book, as its section of exercises does."""
    kept = []
    in_exercises = False
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            in_exercises = cell.source.startswith("## Exercises")
        is_for_reader = role(cell) in ("exercise", "answer", "attempt", "spare")
        is_left_out = tags(cell) & {"book-only", "remove-cell"}
        if not (in_exercises or is_for_reader or is_left_out):
            kept.append(cell)
    return kept


def answer_outputs(cells: list[Any]) -> list[Any]:
    """The outputs that are the chapter's answer."""
    outputs = (output for cell in cells for output in cell.get("outputs", ()))
    return [output for output in outputs if "horsesense" in output.get("metadata", {})]
