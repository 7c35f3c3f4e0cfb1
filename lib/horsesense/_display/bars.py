"""A small bar chart that needs no plotting library, no style sheet and no SVG."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from horsesense._core.checks import InputError, refusal
from horsesense._core.words import aligned, percent
from horsesense._display.markup import Html, tag
from horsesense._display.palette import light

_MOST_GROUPS, _MOST_BARS = 14, 60
Bars = list[tuple[str, float, str]]  # each bar's label, length and figure


def _finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _grouped(counts: Counter[Any]) -> dict[str, int]:
    """Numbers in ranges of a round width."""
    low, high = min(counts), max(counts)
    rough = (high - low) / (_MOST_GROUPS - 1)
    power = 10 ** math.floor(math.log10(rough))
    width = next(m * power for m in (1, 2, 5, 10) if m * power >= rough)
    groups = Counter[int]()
    for value, count in counts.items():
        groups[math.floor(value / width + 1e-9)] += count
    whole = all(value == int(value) for value in counts)

    def label(n: int) -> str:
        return f"{n * width:g} to {(n + 1) * width - 1:g}" if whole else f"{n * width:g} and up"

    return {label(n): groups[n] for n in range(min(groups), max(groups) + 1)}


def bars_of(values: Mapping[Any, Any] | Iterable[Any], every: Iterable[Any] = ()) -> Bars:
    """A dictionary's values, or how often each result of a list came up."""
    if isinstance(values, Mapping):
        heights = {**dict.fromkeys(every, 0), **values}
        for key, height in heights.items():
            if not _finite(height):
                raise refusal(f"the bar for {key}", "a number", height)
        # As many decimals as any needs, up to four significant digits of the largest.
        most = max(0, 3 - math.floor(math.log10(max(map(abs, heights.values()), default=0) or 1)))
        digits = next(
            n
            for n in range(most + 1)
            if all(round(h, n) == round(h, most) for h in heights.values())
        )
        bars = [
            (str(getattr(key, "name", key)), float(h), f"{float(h):,.{digits}f}")
            for key, h in heights.items()
        ]
    else:
        counts = Counter[Any](value if _finite(value) else str(value) for value in values)
        if total := counts.total():
            counts.update({key if _finite(key) else str(key): 0 for key in every})
        if {type(key) for key in counts} == {int} and max(counts) - min(counts) < _MOST_GROUPS:
            counts.update(dict.fromkeys(range(min(counts), max(counts)), 0))  # gaps are news
        numbers = all(map(_finite, counts))
        tally = dict(sorted(counts.items()) if numbers else counts.most_common())
        tally = _grouped(counts) if numbers and len(counts) > _MOST_GROUPS else tally
        bars = [
            (f"{key:g}" if isinstance(key, float) else str(key), count, percent(count / total))
            for key, count in tally.items()
        ]
    if not 1 <= len(bars) <= _MOST_BARS:
        raise InputError(f"a chart needs 1 to {_MOST_BARS} bars, not {len(bars):,}")
    return bars


def drawn(bars: Bars, headings: Sequence[str]) -> tuple[Html, str]:
    """The chart as a table of coloured bars, and as text. A bar below zero has another colour."""
    longest = max(abs(length) for _, length, _ in bars) or 1

    def row(label: str, length: float, figure: str) -> Html:
        colour = light("orange" if length < 0 else "blue")
        style = f"width:{100 * abs(length) / longest:.1f}%;height:14px;background-color:{colour}"
        bar = tag("td", tag("div", style=style), style="width:200px")
        return tag("tr", tag("th", label, scope="row"), tag("td", figure), bar)

    top, *lines = aligned([headings, *((label, figure) for label, _, figure in bars)])
    text = (
        f"{line}  {('-' if length < 0 else '#') * round(30 * abs(length) / longest)}".rstrip()
        for line, (_, length, _) in zip(lines, bars, strict=True)
    )
    name, figures = headings
    head = tag("tr", tag("th", name, scope="col"), tag("th", figures, scope="col", colspan=2))
    parts = tag("thead", head), tag("tbody", (row(*bar) for bar in bars))
    return tag("table", parts, class_="hs-bars"), "\n".join([top, *text])
