"""The chapters' exercises and worksheets, in a module for each chapter.

A module has a function for each exercise, which the notebook calls with its own numbers. Its
``worksheet`` takes the chapter's parameters by name, and its ``VARY`` lists what ``--vary`` may
deal for each of them. Notebooks that were handed in call these functions, so their names and
arguments stay. The site runs them too, so they import only the standard library and `horsesense`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from horsesense._display.markup import Html
from horsesense.notebook import Exercise

__all__ = ["Exercise", "Worksheet", "hundredths"]


class Worksheet(NamedTuple):
    """What goes on paper. The `rules` and the `answer` are as for `notebook.say`.

    The student guesses at the chapter's `question`, and the key has its `answer` and `working`. A
    `title` replaces the chapter's own, and a `handout` gets a page of its own.
    """

    rules: object
    exercises: Sequence[Exercise]
    question: str = ""
    answer: object = ""
    working: str = ""
    title: str = ""
    handout: Html | None = None


def hundredths(low: int, high: int) -> list[float]:
    """Chances to deal, in whole percent. One half is left out, since it makes too much cancel."""
    return [n / 100 for n in range(low, high + 1) if n != 50]
