"""What the chapters use to write computed numbers into prose, tables and captions.

Texts are Markdown, in which a dollar sign is always money. Wrap a name that a user chose in
`literal`. Table cells are plain text. All but `figure` works in the cells that run on the site.
"""

import string
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from horsesense._core.checks import MAX_GAMES, chance, items, number, optional, refusal, whole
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
from horsesense._display import bar_charts, bars, exercises, exhibits, markup
from horsesense._display.exercises import Exercise
from horsesense._display.markup import tag
from horsesense._display.output import show
from horsesense._display.prose import paragraphs
from horsesense._display.results import facts_of, storable

__all__ = [
    "Exercise",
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


def chances(
    values: object,
    name: str,
    *,
    count: tuple[int, int] | None = None,
    within: tuple[float, float] = (0, 1),
) -> list[float]:
    """Some chances, from a list or from text such as ``"50%, 0.6"``.

    `count` is the fewest and the most of them, and `within` the lowest and the highest.
    """
    found = [chance(each, f"each of the {name}") for each in items(values)]
    if count:
        fewest, most = count
        if not fewest <= len(found) <= most:
            raise refusal(name, f"{fewest} to {most} chances", values)
    return [number(each, f"each of the {name}", *within) for each in found]


def literal(text: object) -> str:
    """Text that Markdown will show exactly as it is.

    >>> literal("*dunk*")
    '&#42;dunk&#42;'
    """
    return str(text).translate({ord(sign): f"&#{ord(sign)};" for sign in string.punctuation})


def say(text: object) -> None:
    """Show a paragraph or several: some Markdown, a result's own sentence, or a list of those."""
    show(tag("div", paragraphs(text), class_="hs hs-prose"))


def answer(
    text: object,
    headline: Mapping[str, str] | None = None,
    results: Mapping[str, float | str | None] | None = None,
    title: str = "",
    working: str = "",
) -> None:
    """Show a chapter's answer. Its `text` is as for `say`.

    Both `headline` and `results` are dictionaries. An index of reports compares the first, and the
    second is for programs: it is stored unrounded in the output's metadata, with None for what is
    infinite. The library's own results bring both with them. A `title` replaces the chapter's own
    in a report, and the `working` is stored with the rest.
    """
    facts = facts_of(text)
    headline = facts.headline if headline is None else headline
    results = facts.results if results is None else results
    for name, given in (("headline", headline), ("results", results)):
        if not isinstance(given, Mapping):
            raise refusal(name, 'a dictionary, such as {"Chance": "50%"}', given)
    stored: dict[str, object] = {
        "headline": [list(pair) for pair in headline.items()],  # a notebook's keys get sorted
        "results": {name: storable(value) for name, value in results.items()},
    }
    if title:
        stored["title"] = title
    if working:
        stored["working"] = working
    show(tag("div", paragraphs(text), class_="hs hs-answer"), horsesense=stored)


def solution(text: str) -> None:
    """Show the solution to an exercise, folded away."""
    show(tag("details", tag("summary", "Solution"), paragraphs(text), class_="hs hs-solution"))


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
) -> Exercise:
    """Make an `Exercise` and ask it, with its help folded under it. Call the result to check."""
    made = Exercise(
        label,
        question,
        hint=hint,
        solution=solution,
        answer=answer,
        unit=unit,
        working=working,
        side=side,
        code=code,
        arguments=arguments,
        games=games,
        also=also,
    )
    return exercises.ask(made, exercises.folds_of(made))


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
    rows = list(rows)
    caption = exhibits.numbered("Table", name, caption)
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
    values: Mapping[Any, Any] | Iterable[Any],
    *headings: str,
    every: Iterable[Any] = (),
    mark: Any = None,
) -> None:
    """Show a small bar chart of a dictionary of numbers, or of how often each result came up.

    The `headings` are for the labels and for the figures. `every` names results that get a bar
    even if they never came up, and `mark` one to point out. Numbers stand upright along their axis.

    Examples
    --------
    >>> chart(["make", "miss", "make"], "Shot", every=["foul"], mark="miss")
    Shot  Share
    make  66.7%  ##############################
    miss  33.3%  ############### ← miss
    foul     0%
    """
    usual = ("Name", "Value") if isinstance(values, Mapping) else ("Result", "Share")
    titles = (*headings, *usual[len(headings) :])[:2]
    found = bars.bars_of(values, every, mark)
    show(tag("div", bar_charts.drawn(found, titles), class_="hs"), bar_charts.typed(found, titles))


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
    if beyond_noise(pairs.values()):
        caption = f"{caption} {agreement(pairs.values())}".strip()
    header = (title, "Simulated", "Exact", "Errors apart")
    rows = [(label, *_compared(seen, exact, unit)) for label, (seen, exact) in pairs.items()]
    table(header, rows, caption)


def _compared(seen: Estimate, exact: float, unit: str) -> tuple[str, str, str]:
    """The cells for a simulated value, the exact one, and the standard errors between them."""
    apart = f"{abs(seen.errors_from(exact)):.1f}" if measurable(seen) else "–"
    if unit == "%":
        return observed(seen), percent(exact, 2), apart

    def with_unit(figure: str) -> str:
        return f"{unit}{figure}".replace(f"{unit}-", f"−{unit}")  # as in −$0.25

    return with_unit(f"{seen:z,.2f}"), with_unit(amount(exact, 2)), apart


def figure(axes: Any, caption: str, alt: str = "", *, name: str | None = None) -> None:
    """Show the figure that holds these axes, with a caption and a description, both plain text.

    The library's plots bring their own description. In a caption, ``e_5`` is set as maths. With a
    `name` the figure is numbered, and on the site it can be linked to and downloaded.
    """
    while not hasattr(axes, "get_figure"):  # a list or a grid of axes
        axes = axes[0]
    described = alt or axes.get_label() or caption
    exhibits.show_figure(axes.get_figure(root=True), caption, described, name)


def attachment(svg: str, filename: str, alt: str) -> None:
    """Show a small preview of an SVG drawing, and a link that saves it at its true size."""
    address = exhibits.data_address(svg.encode(), "svg")
    link = tag("a", f"Download {filename}", href=address, download=filename)
    image = tag("img", src=address, alt=alt, width=exhibits.SHOWN_WIDTH)
    caption = tag("figcaption", "A preview, not to scale. ", link, class_="hs-caption")
    show(tag("figure", image, caption, class_="hs hs-figure"))
    for watcher in exhibits.watchers:
        watcher.attachment(svg.encode(), filename)
