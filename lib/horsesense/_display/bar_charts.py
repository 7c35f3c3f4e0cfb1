"""Draw bars with no plotting library, no style sheet and no SVG, which Jupyter may strip."""

import math
from collections.abc import Sequence

from horsesense._core.words import aligned
from horsesense._display.bars import LETTERS, Bar
from horsesense._display.markup import Html, tag
from horsesense._display.palette import light, tint

_HEIGHT = 130  # of the tallest upright bar, in pixels


def _fill(bar: Bar) -> str:
    return f"background-color:{light('orange' if bar.mark or bar.length < 0 else 'blue')}"


def _longest(bars: Sequence[Bar]) -> float:
    return max(abs(bar.length) for bar in bars) or 1


def typed(bars: Sequence[Bar], headings: Sequence[str]) -> str:
    """The chart as text."""
    top, *lines = aligned([headings, *((bar.label, bar.figure) for bar in bars)])
    rows, longest = [top], _longest(bars)
    for line, bar in zip(lines, bars, strict=True):
        signs = ("-" if bar.length < 0 else "#") * round(30 * abs(bar.length) / longest)
        pointer = f" ← {bar.mark}" if bar.mark else ""
        rows.append(f"{line}  {signs}{pointer}".rstrip())
    return "\n".join(rows)


def _sideways(bars: Sequence[Bar], headings: Sequence[str]) -> Html:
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


def _upright(bars: Sequence[Bar], headings: Sequence[str]) -> Html:
    width = f"display:inline-block;vertical-align:bottom;width:{99.9 / len(bars):.2f}%"
    figures = [bar.figure.removesuffix("%") for bar in bars]
    all_fit = len(bars) * max(map(len, figures)) <= LETTERS
    tallest = max(bars, key=lambda bar: bar.length)
    longest = _longest(bars)
    columns, ticks, pointers = [], [], []
    for place, bar in enumerate(bars):
        height = math.ceil(_HEIGHT * bar.length / longest)
        drawing = tag("div", style=f"height:{height}px;margin:0 1px;{_fill(bar)}", class_="hs-bar")
        figure = figures[place] if all_fit else bar.figure if bar is tallest else ""
        columns.append(tag("div", _centred(figure), drawing, style=width))
        ticks.append(tag("div", _centred(bar.tick), style=width))
        pointers.append(tag("div", _centred(bar.mark and f"▲ {bar.mark}"), style=width))
    across, up = headings
    widest = min(120 + 44 * len(bars), 480)
    in_percent = all_fit and tallest.figure.endswith("%")
    said = "; ".join(f"{bar.label}: {bar.figure}{', marked' if bar.mark else ''}" for bar in bars)
    return tag(
        "div",
        tag("div", tag("b", f"{up}, %" if in_percent else up)),
        tag("div", columns, style="border-bottom:1px solid gray"),
        tag("div", ticks),
        tag("div", pointers, style=tint("orange")) if any(bar.mark for bar in bars) else None,
        tag("div", tag("b", across), style="text-align:center"),
        style=f"max-width:{widest}px;padding:8px 16px;overflow:hidden;font-size:12px",
        class_="hs-columns",
        role="img",
        aria_label=f"{up} by {across}. {said}",
    )


def drawn(bars: Sequence[Bar], headings: Sequence[str]) -> Html:
    """The chart in colour. A bar that is marked, or below zero, has another."""
    return (_upright if any(bar.tick for bar in bars) else _sideways)(bars, headings)
