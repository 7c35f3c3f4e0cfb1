"""What the chapters use to write computed numbers into prose, tables and captions.

Texts are Markdown, in which a dollar sign is always money. Wrap a name that a user chose in
`literal`. Table cells are plain text. All but `figure` works in the cells that run on the site.
"""

import math
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any

from horsesense._core.checks import MAX_GAMES, chance, items, number, of_kind, optional, whole
from horsesense._core.estimate import Estimate, agreement, beyond_noise, measurable, observed
from horsesense._core.words import (
    aligned,
    amount,
    counted,
    dollars,
    listed,
    percent,
    points,
    ranked,
    share,
)
from horsesense._display import bars, exercises, exhibits, marking, markup, programs
from horsesense._display.markup import Html, tag
from horsesense._display.output import show
from horsesense._display.results import Result, Rows, sentence_of

__all__ = [
    "agreement",
    "amount",
    "answer",
    "attachment",
    "chance",
    "chances",
    "chart",
    "counted",
    "dollars",
    "exercise",
    "figure",
    "listed",
    "literal",
    "mark_past_errors",
    "number",
    "observed",
    "optional",
    "percent",
    "points",
    "ranked",
    "run_size",
    "say",
    "share",
    "side_by_side",
    "solution",
    "table",
    "whole",
]


def run_size(games: object, seed: object, *, times: int = 1) -> tuple[int, int]:
    """A chapter's `games` and `seed`, checked; the games are played so many `times` over."""
    return whole(games, "games", 100, MAX_GAMES // times), whole(seed, "seed", 0, 10**15)


def chances(values: object, name: str) -> list[float]:
    """Some chances, from a list or from text such as ``"50%, 0.6"``."""
    return [chance(each, f"each of the {name}") for each in items(values)]


def literal(text: object) -> str:
    """Text that Markdown will show exactly as it is.

    >>> literal("*dunk*")
    '&#42;dunk&#42;'
    """
    return re.sub(r"[!-/:-@\[-`{-~]", lambda found: f"&#{ord(found[0])};", str(text))


def _prose(text: object) -> Html:
    """Markdown, a result's own sentence, or a list of those, as paragraphs."""
    from markdown_it import MarkdownIt

    if isinstance(text, Result | Rows):
        return tag("p", sentence_of(text))
    if not isinstance(text, str):
        return markup.join(
            map(_prose, of_kind(text, list, "text", "words, a result, or a list of those"))
        )
    # ">99%" at the start of a line is a number, not a quotation.
    text = re.sub(r">(?=\d)", "&gt;", textwrap.dedent(text).strip())
    text = re.sub(r"(?<=\w)'", "’", text)  # as the book does in its other prose
    return Html(markup.shield_dollars(MarkdownIt("commonmark", {"html": False}).render(text)))


def say(text: object) -> None:
    """Show a paragraph or several: some Markdown, a result's own sentence, or a list of those."""
    show(tag("div", _prose(text), class_="hs hs-prose"))


def answer(
    text: object,
    headline: Mapping[str, str],
    results: Mapping[str, float | str | None] | None = None,
    title: str = "",
    working: str = "",
) -> None:
    """Show a chapter's answer. Its `text` is as for `say`.

    An index of reports compares their `headline` values. The `results` are for programs: they are
    stored unrounded in the output's metadata, with None for what is infinite. A `title` replaces
    the chapter's own in a report, and a worksheet's key shows the `working`.
    """
    stored = {
        "headline": [list(pair) for pair in headline.items()],  # a notebook's keys get sorted
        "results": {name: _storable(value) for name, value in (results or {}).items()},
    }
    more = {key: words for key, words in (("title", title), ("working", working)) if words}
    show(tag("div", _prose(text), class_="hs hs-answer"), horsesense=stored | more)


def _storable(value: float | str | None) -> float | str | None:
    if value is None or isinstance(value, int | str):
        return value
    return float(value) if math.isfinite(value) else None


def solution(text: str) -> None:
    """Show the solution to an exercise, folded away."""
    show(tag("details", tag("summary", "Solution"), _prose(text), class_="hs hs-solution"))


def exercise(
    label: object,
    question: str,
    *,
    hint: str = "",
    solution: str = "",
    answer: float | None = None,
    unit: str = "",
    code: str = "",
    arguments: Sequence[object] = (),
    games: int = 10_000,
    also: Iterable[tuple[Sequence[object], float]] = (),
    working: str = "",
    side: str = "",
) -> Callable[[Any], None]:
    """Show an exercise, and return the function that checks an answer to it.

    Parameters
    ----------
    question, hint, solution : str
        Plain text, in which backticks mark code and asterisks emphasis. The book's chapters
        leave out the last two, and end with a section of solutions.
    answer : float, optional
        The right number, or the exact mean of what a program returns. A number is right to two
        significant figures, money to the cent, and an int exactly. With none, the exercise asks
        for an argument, and the check shows that without marking it.
    unit : str
        ``"%"`` for a chance, ``"$"`` for money, or ``"points"``.
    arguments : list or tuple, optional
        With these, or with `code` that solves it, the check takes a function. It calls
        that for each of so many `games`, and allows five standard errors.
    also : list
        More pairs of arguments and exact mean, which are tried first. Choose them so that a
        likely mistake stands out from the noise.
    working : str
        The arithmetic that gives the answer. Without it, a worksheet asks for a computer.
    side : str
        For an answer that is a threshold, ``"above"`` or ``"below"``. A student who says that it
        lies on the other side is not right.
    """
    figure = "" if answer is None else marking.figure_of(answer, unit)
    program = bool(code) or len(arguments) > 0 or isinstance(arguments, list)
    said = f"{figure}. {solution}" if figure and solution and not code else solution
    lead = "Over many games it averages" if program else "The answer is"
    fact = f"{lead} {working} = {figure}." if working else f"{lead} {figure}."
    about = {"label": str(label), "answer": _storable(answer), "shown": figure, "working": working}
    show(
        exercises.card(label, question, hint, said, code, "" if solution or not figure else fact),
        f"{label}. {' '.join(question.split())}",
        exercise=about,
    )
    trials = deepcopy([*also, (arguments, answer or 0)])

    def judge(given: Any) -> marking.Verdict:
        if answer is not None and callable(given):
            return programs.judge_program(given, trials, unit, games)
        if program:
            return False, "Give the check your function's name, without brackets after it."
        text = "" if given is None else " ".join(str(given).split())
        if not text:
            return False, "Type your answer first."
        if answer is None:
            return False, f"An argument is read, and not marked. Yours is: {text}"
        return marking.judge_number(text, answer, unit, side)

    def check(given: Any) -> None:
        exercises.show_verdict(*judge(given))

    return check


def mark_past_errors(seconds: float = 60) -> None:
    """From here on, show a cell's error as text, and stop a cell that runs for so many `seconds`.

    A notebook from **Download my work** begins with this, so that one faulty cell does not keep
    the others from being marked. Its cells are tagged ``raises-exception`` for the same reason.
    """
    from IPython.core.getipython import get_ipython

    from horsesense._display.handed_in import Guard

    Guard(get_ipython(), seconds)


def table(
    header: Sequence[object],
    rows: Iterable[Sequence[object]],
    caption: str = "",
    *,
    words: int = 1,
    name: str | None = None,
) -> None:
    """Show a table. Its first `words` columns hold words, and the others numbers.

    With a `name` it is numbered, and on the site it can be linked to and downloaded.
    """
    rows, caption = list(rows), exhibits.numbered("Table", name, caption)
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    drawn = tag("div", markup.table(header, rows, caption, words=words), class_="hs")
    text = "\n".join([*aligned(cells, words), caption]).rstrip()
    if not name:
        show(drawn, text)
        return
    show(drawn, text, table={"name": name, "caption": caption, "cells": cells, "words": words})
    for watcher in exhibits.watchers:
        watcher.table(cells, name)


def chart(
    values: Mapping[Any, Any] | Iterable[Any], *headings: str, every: Iterable[Any] = ()
) -> None:
    """Show a small bar chart of a dictionary of numbers, or of how often each result came up.

    The `headings` are for the labels and for the figures. `every` names results that get a bar
    even if they never came up.

    Examples
    --------
    >>> chart(["make", "miss", "make"], "Shot", every=["foul"])
    Shot  Share
    make  66.7%  ##############################
    miss  33.3%  ###############
    foul     0%
    """
    usual = ("Name", "Value") if isinstance(values, Mapping) else ("Result", "Share")
    drawn, text = bars.drawn(bars.bars_of(values, every), (*headings, *usual[len(headings) :])[:2])
    show(tag("div", drawn, class_="hs"), text)


def side_by_side(
    title: str, pairs: Mapping[Any, tuple[Estimate, float]], unit: str = "", caption: str = ""
) -> None:
    """Show simulated values beside exact ones, with a warning if they differ by more than noise.

    `unit` is ``"%"`` for chances or ``"$"`` for money.

    Examples
    --------
    >>> side_by_side("Game", {"2 of 3": (Estimate(0.65, 0.002, 50_000), 0.648)}, "%")
    Game         Simulated   Exact  Errors apart
    2 of 3  65.00% ± 0.20%  64.80%           1.0
    """

    def row(label: object, seen: Estimate, exact: float) -> tuple[object, ...]:
        apart = f"{abs(seen.errors_from(exact)):.1f}" if measurable(seen) else "–"
        if unit == "%":
            return label, observed(seen), percent(exact, 2), apart
        figures = f"{unit}{seen:z,.2f}", unit + amount(exact, 2)
        return label, *(figure.replace(f"{unit}-", f"−{unit}") for figure in figures), apart

    if beyond_noise(pairs.values()):
        caption = f"{caption} {agreement(pairs.values())}".strip()
    header = (title, "Simulated", "Exact", "Errors apart")
    table(header, (row(label, *pair) for label, pair in pairs.items()), caption)


def figure(axes: Any, caption: str, alt: str, *, name: str | None = None) -> None:
    """Show the figure that holds these axes, with a caption and a description, both plain text.

    With a `name` it is numbered, and on the site it can be linked to and downloaded.
    """
    while not hasattr(axes, "get_figure"):  # a list or a grid of axes
        axes = axes[0]
    exhibits.show_figure(axes.get_figure(root=True), caption, alt, name)


def attachment(svg: str, filename: str, alt: str) -> None:
    """Show a small preview of an SVG drawing, and a link that saves it at its true size."""
    address = exhibits.data_address(svg.encode(), "svg")
    link = tag("a", f"Download {filename}", href=address, download=filename)
    image = tag("img", src=address, alt=alt, width=exhibits.SHOWN_WIDTH)
    caption = tag("figcaption", "A preview, not to scale. ", link, class_="hs-caption")
    show(tag("figure", image, caption, class_="hs hs-figure"))
    for watcher in exhibits.watchers:
        watcher.attachment(svg.encode(), filename)
