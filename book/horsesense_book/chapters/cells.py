"""What a chapter's cell is for: by its tags, or else by what it says."""

import re
from typing import Any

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
    """One of those above, or else "code" or "wording". None if the site cannot run the cell."""
    if cell.cell_type != "code" or "remove-cell" in tags(cell) or _DRAWS.search(cell.source):
        return None
    found = [name for name in _TAGGED if name in tags(cell)]
    found += [name for name, sign in _SIGNS.items() if sign.search(cell.source)]
    if found:
        return found[0]
    return "wording" if "remove-input" in tags(cell) else "code"


def for_reports(cells: list[Any]) -> list[Any]:
    """The cells less those that belong only in the book, as its section of exercises does."""
    kept, in_exercises = [], False
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            in_exercises = cell.source.startswith("## Exercises")
        asks = role(cell) in ("exercise", "answer", "attempt", "spare")
        if not (in_exercises or asks or tags(cell) & {"book-only", "remove-cell"}):
            kept.append(cell)
    return kept


def answer_outputs(cells: list[Any]) -> list[Any]:
    """The outputs that are the chapter's answer."""
    outputs = (output for cell in cells for output in cell.get("outputs", ()))
    return [output for output in outputs if "horsesense" in output.get("metadata", {})]
