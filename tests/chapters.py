"""Chapters as the tests read them."""

import re

from horsesense._display.output import caught
from horsesense.notebook import Exercise
from horsesense_book.chapters.cells import role, tags
from horsesense_book.chapters.chapter import Chapter, chapter_names
from support import UNUSUAL

#: Those that are held to the book's own standards. Another needs only a title and parameters.
FULL_CHAPTERS = list(UNUSUAL)
WITH_EXERCISES = [name for name in chapter_names() if Chapter(name).has_exercises]


def code_cells(name):
    return [cell for cell in Chapter(name).read().cells if cell.cell_type == "code"]


def live_cells(name):
    """Those that the site runs as they are. A panel's call and an empty answer show nothing."""
    return [cell for cell in code_cells(name) if role(cell) not in (None, "panel", "answer")]


def with_role(name, *roles):
    return [cell for cell in code_cells(name) if role(cell) in roles]


def set_up(name, values):
    """The names that the parameters and the set-up leave."""
    names = {}
    for cell in with_role(name, "parameters", "checks"):
        exec(cell.source, names)
        if "parameters" in tags(cell):
            names |= values
    return names


def exercises_of(name, values):
    """As the site asks them: from the parameters and the set-up alone."""
    names = set_up(name, values)
    with caught(lambda *_: None):
        for cell in with_role(name, "exercise"):
            exec(cell.source, names)
    return [each for each in names.values() if isinstance(each, Exercise)]


def worked_out(working):
    """The value of some arithmetic, as a key prints it."""
    working = re.sub(r"√([\d.]+)", r"(\1**0.5)", working)
    working = re.sub(r"[⁰¹²³⁴-⁹]+", r"**\g<0>", working).replace("^", "**")
    return eval(working.translate(str.maketrans("×−⁰¹²³⁴⁵⁶⁷⁸⁹", "*-0123456789")))


def plain_output(cell):
    """A cell's stored output as text."""
    texts = (out.get("text") or out.data["text/plain"] for out in cell.outputs)
    return "\n".join(text.rstrip("\n") for text in texts)


def assert_the_checks_agree(text):
    ours = re.findall(r"by hand: ([-\d. ]*\d)", text)
    theirs = re.findall(r"package: ([-\d. ]*\d)", text)
    assert len(ours) == len(theirs)
    assert ours or "Errors apart" in text
    for first, second in zip(" ".join(ours).split(), " ".join(theirs).split(), strict=True):
        assert abs(float(first) - float(second)) < 1.5 * 10 ** -len(first.partition(".")[2])
    assert "more than noise" not in text
