"""Draw bars with no plotting library, no style sheet and no SVG, which Jupyter may strip."""

import math
from collections.abc import Sequence

from horsesense._core.words import aligned
from horsesense._display.bars import LETTERS, Bar
from horsesense._display.markup import Html, tag
from horsesense._display.palette import light, tint

_HEIGHT = 130  # of the tallest upright bar, in pixels
_TYPED_LENGTH = 30  # of the longest bar in plain text, in characters


def _fill(bar: Bar) -> str:
    """The style that colours a bar. One that is marked, or below zero, stands out."""
    colour = "orange" if bar.mark or bar.length < 0 else "blue"
    return f"background-color:{light(colour)}"


def _longest(bars: Sequence[Bar]) -> float:
    """The length that the others are drawn in proportion to. It is never 0."""
    return max(abs(bar.length) for bar in bars) or 1


def typed(bars: Sequence[Bar], headings: Sequence[str]) -> str:
    """The chart as text."""
    top, *lines = aligned([headings, *((bar.label, bar.figure) for bar in bars)])
    longest = _longest(bars)
    rows = [top]
    for line, bar in zip(lines, bars, strict=True):
        sign = "-" if bar.length < 0 else "#"
        drawing = sign * round(_TYPED_LENGTH * abs(bar.length) / longest)
        pointer = f" ← {bar.mark}" if bar.mark else ""
        rows.append(f"{line}  {drawing}{pointer}".rstrip())
    return "\n".join(rows)


def _sideways(bars: Sequence[Bar], headings: Sequence[str]) -> Html:
    """A table with a row for each bar."""
    longest = _longest(bars)

    def row(bar: Bar) -> Html:
        style = f"width:{100 * abs(bar.length) / longest:.1f}%;height:14px;{_fill(bar)}"
        drawing = tag("td", tag("div", style=style, class_="hs-bar"), style="width:200px")
        label = f"▶ {bar.label}" if bar.mark else bar.label
        return tag("tr", tag("th", label, scope="row"), tag("td", bar.figure), drawing)

    name, figures = headings
    head = tag("tr", tag("th", name, scope="col"), tag("th", figures, scope="col", colspan=2))
    return tag("table", tag("thead", head), tag("tbody", map(row, bars)), class_="hs-bars")


def _centred(words: str) -> Html:
    """Words that may be wider than their column."""
    return tag("div", words, style="margin:0 -40px;text-align:center;white-space:nowrap")


def _column(width: float, *parts: Html) -> Html:
    """One of the boxes that stand side by side across a chart. Its `width` is in percent."""
    style = f"display:inline-block;vertical-align:bottom;width:{width:.2f}%"
    return tag("div", parts, style=style)


def _figures_on_top(bars: Sequence[Bar], heading: str) -> tuple[list[str], str]:
    """What is written over each upright bar, and the heading for those figures.

    If they do not all fit, only the tallest bar has one. If they do, the heading takes their sign.
    """
    tallest = max(bars, key=lambda bar: bar.length)
    bare = [bar.figure.removesuffix("%") for bar in bars]
    if len(bars) * max(map(len, bare)) > LETTERS:
        return [bar.figure if bar is tallest else "" for bar in bars], heading
    if tallest.figure.endswith("%"):
        heading = f"{heading}, %"
    return bare, heading


def _spoken(bar: Bar) -> str:
    """A bar as a screen reader says it."""
    words = f"{bar.label}: {bar.figure}"
    return f"{words}, marked" if bar.mark else words


def _upright(bars: Sequence[Bar], headings: Sequence[str]) -> Html:
    """Bars that stand on an axis of numbers, with a pointer under any that is marked."""
    across, up = headings
    figures, title = _figures_on_top(bars, up)
    width = 99.9 / len(bars)  # a little under the whole, to leave room for rounding
    longest = _longest(bars)
    columns = []
    for bar, figure in zip(bars, figures, strict=True):
        height = math.ceil(_HEIGHT * bar.length / longest)
        drawing = tag("div", style=f"height:{height}px;margin:0 1px;{_fill(bar)}", class_="hs-bar")
        columns.append(_column(width, _centred(figure), drawing))
    ticks = [_column(width, _centred(bar.tick)) for bar in bars]
    pointers = [_column(width, _centred(f"▲ {bar.mark}" if bar.mark else "")) for bar in bars]
    widest = min(120 + 44 * len(bars), 480)  # in pixels, so that a few bars are not stretched
    return tag(
        "div",
        tag("div", tag("b", title)),
        tag("div", columns, style="border-bottom:1px solid gray"),
        tag("div", ticks),
        tag("div", pointers, style=tint("orange")) if any(bar.mark for bar in bars) else None,
        tag("div", tag("b", across), style="text-align:center"),
        style=f"max-width:{widest}px;padding:8px 16px;overflow:hidden;font-size:12px",
        class_="hs-columns",
        role="img",
        aria_label=f"{up} by {across}. {'; '.join(map(_spoken, bars))}",
    )


def drawn(bars: Sequence[Bar], headings: Sequence[str]) -> Html:
    """The chart in colour. Bars stand upright if they have an axis of numbers."""
    if any(bar.tick for bar in bars):
        return _upright(bars, headings)
    return _sideways(bars, headings)
