"""The bars of a small chart: a dictionary's values, or how often each result came up."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

from horsesense._core.checks import InputError, refusal
from horsesense._core.words import percent
from horsesense._display.ticks import multiples, round_step

_MOST_GROUPS, _MOST_BARS = 40, 60
LETTERS = 48  # about as many as fit across a phone


class Bar(NamedTuple):
    """One bar. It has a `tick` if a number stands under it, and a `mark` if it is pointed out."""

    label: str
    length: float
    figure: str
    tick: str = ""
    mark: str = ""


def _finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _written(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:z.10g}"
    return str(getattr(value, "name", value))


def _of_values(heights: Mapping[Any, Any], mark: Any) -> list[Bar]:
    for key, height in heights.items():
        if not _finite(height):
            raise refusal(f"the bar for {key}", "a number", height)
    # As many decimals as any needs, up to four significant digits of the largest.
    most = max(0, 3 - math.floor(math.log10(max(map(abs, heights.values()), default=0) or 1)))
    digits = next(
        n for n in range(most + 1) if all(round(h, n) == round(h, most) for h in heights.values())
    )
    on_axis = _evenly_spaced(list(heights)) and min(heights.values()) >= 0
    apart = math.ceil(sum(len(_written(key)) + 1 for key in heights) / LETTERS)
    bars = []
    for place, (key, height) in enumerate(heights.items()):
        label, figure = _written(key), f"{float(height):,.{digits}f}"
        tick = label if on_axis and place % apart == 0 else ""
        bars.append(Bar(label, float(height), figure, tick, label if key == mark else ""))
    return bars


def _evenly_spaced(keys: list[Any]) -> bool:
    return all(map(_finite, keys)) and len({round(b - a, 9) for a, b in pairwise(keys)}) == 1


def _of_words(results: list[Any], every: list[Any], mark: Any) -> list[Bar]:
    counts = Counter(map(_written, results))
    counts.update(dict.fromkeys(map(_written, every), 0))
    marked = None if mark is None else _written(mark)
    return [
        Bar(label, count, percent(count / len(results)), mark=label if label == marked else "")
        for label, count in counts.most_common()
    ]


def _ticks(low: float, high: float, width: float) -> list[float]:
    """Round numbers for an axis whose bars have this width."""
    letters = 2 + max(len(f"{each:.3g}") for each in (low, high))
    step = max(round_step(high - low, LETTERS / letters), round_step(width, 1))
    return multiples(float(step), low, high) or [low]


def _unit(values: set[float]) -> float:
    """The step in which some numbers go, as counts go in ones; 0 if they have none."""
    if all(value.is_integer() for value in values):
        return 1
    gaps = [high - low for low, high in pairwise(sorted({round(value, 9) for value in values}))]
    unit = min(gaps, default=0)
    regular = len(gaps) > 2 and all(abs(math.remainder(gap, unit)) < unit / 1e4 for gap in gaps)
    return unit if regular else 0


def _of_numbers(results: list[Any], every: list[Any], mark: Any) -> list[Bar]:
    """Numbers in groups. If they go in steps, each group has as many, from the least of them."""
    values = {float(value) for value in (*results, *every)}
    unit, low, high = _unit(values), min(values), max(values)
    if mark is not None:
        below = max(low - mark, 0)
        low -= unit * math.ceil(below / unit - 1e-5) if unit else below
        high = max(high, mark)
    if unit:
        width = unit * max(round_step((high - low) / unit, _MOST_GROUPS - 2), 1)
    else:
        width = float(round_step(high - low, _MOST_GROUPS - 2))
        low = width * math.floor(low / width + 1e-9)

    def group(value: float) -> int:
        return math.floor((value - low) / width + 1e-5)

    digits = max(1 - math.floor(math.log10(unit or width)), 0)
    ticks = {group(tick): _written(tick) for tick in _ticks(low, high, width)}
    counts, bars = Counter(map(group, results)), []
    for place in range(group(high) + 1):
        start = low + place * width
        end = min(start + width - unit, high) if unit else start + width
        first, last = (_written(round(each, digits)) for each in (start, end))
        label = first if last == first else f"{first} to {last}"
        pointer = _written(round(mark, 4)) if mark is not None and group(mark) == place else ""
        share = percent(counts[place] / len(results))
        bars.append(Bar(label, counts[place], share, ticks.get(place, ""), pointer))
    return bars


def bars_of(
    values: Mapping[Any, Any] | Iterable[Any], every: Iterable[Any] = (), mark: Any = None
) -> list[Bar]:
    """The bars for `notebook.chart`."""
    every = list(every)
    if isinstance(values, Mapping):
        bars = _of_values({**dict.fromkeys(every, 0), **values}, mark)
    elif not (results := list(values)):
        bars = []
    elif all(_finite(each) and not isinstance(each, bool) for each in (*results, *every)):
        if mark is not None and not _finite(mark):
            raise refusal("the mark", "a number", mark)
        bars = _of_numbers(results, every, mark)
    else:
        bars = _of_words(results, every, mark)
    if not 1 <= len(bars) <= _MOST_BARS:
        raise InputError(f"a chart needs 1 to {_MOST_BARS} bars, not {len(bars):,}")
    if mark is not None and not any(bar.mark for bar in bars):
        raise refusal("the mark", "one of the chart's results", mark)
    return bars
