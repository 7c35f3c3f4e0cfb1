"""The bars of a small chart: a dictionary's values, or how often each result came up."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

from horsesense._core.checks import InputError, refusal
from horsesense._core.words import percent

_MOST_GROUPS, _MOST_BARS = 40, 60


class Bar(NamedTuple):
    """One bar. It has a `tick` if it stands on an axis, and a `mark` if it is pointed out."""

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
    bars = []
    for key, height in heights.items():
        label, figure = _written(key), f"{float(height):,.{digits}f}"
        tick, pointer = label if on_axis else "", label if key == mark else ""
        bars.append(Bar(label, float(height), figure, tick, pointer))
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


def _round_width(span: float) -> float:
    rough = (span or 1) / (_MOST_GROUPS - 2)
    power = 10 ** math.floor(math.log10(rough))
    return float(next(m * power for m in (1, 2, 5, 10) if m * power >= rough))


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
        width = unit * max(_round_width((high - low) / unit), 1)
    else:
        width = _round_width(high - low)
        low = width * math.floor(low / width + 1e-9)

    def group(value: float) -> int:
        return math.floor((value - low) / width + 1e-5)

    digits = max(1 - math.floor(math.log10(unit or width)), 0)
    counts, bars = Counter(map(group, results)), []
    for place in range(group(high) + 1):
        start = low + place * width
        end = min(start + width - unit, high) if unit else start + width
        tick, last = (_written(round(each, digits)) for each in (start, end))
        label = tick if last == tick else f"{tick} to {last}"
        pointer = _written(round(mark, 4)) if mark is not None and group(mark) == place else ""
        bars.append(Bar(label, counts[place], percent(counts[place] / len(results)), tick, pointer))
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
