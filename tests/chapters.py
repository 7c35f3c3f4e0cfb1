"""Chapters as the tests read them."""

import re

from horsesense_book.chapters.chapter import Chapter, tags
from horsesense_book.chapters.solutions import take_solutions
from horsesense_book.website.live_cells import role


def code_cells(name):
    return [cell for cell in Chapter(name).read().cells if cell.cell_type == "code"]


def live_cells(name):
    """Those that the site runs as they are. A panel's call and an empty answer show nothing."""
    return [cell for cell in _on_site(name) if role(cell) not in (None, "panel", "answer")]


def with_role(name, *roles):
    return [cell for cell in _on_site(name) if role(cell) in roles]


def _on_site(name):
    take_solutions(notebook := Chapter(name).read())
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def kind(cell):
    """What the site does with a cell's code."""
    if tags(cell) & {"remove-input", "remove-cell"}:
        return "removed"
    return "folded" if "hide-input" in tags(cell) else "visible"


def lines(name, wanted):
    sources = [cell.source for cell in code_cells(name) if kind(cell) == wanted]
    return sum(bool(line.strip()) for source in sources for line in source.splitlines())


def plain_output(cell):
    """A cell's stored output as text."""
    texts = (out.get("text") or out.data["text/plain"] for out in cell.outputs)
    return "\n".join(text.rstrip("\n") for text in texts)


def assert_the_checks_agree(text):
    ours, theirs = (re.findall(rf"{who}: ([-\d. ]*\d)", text) for who in ("by hand", "package"))
    assert len(ours) == len(theirs)
    assert ours or "Errors apart" in text
    for first, second in zip(" ".join(ours).split(), " ".join(theirs).split(), strict=True):
        assert abs(float(first) - float(second)) < 1.5 * 10 ** -len(first.partition(".")[2])
    assert "more than noise" not in text
