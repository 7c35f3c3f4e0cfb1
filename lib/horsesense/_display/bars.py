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

_MOST_BARS = 60
_MOST_GROUPS = 40  # that numbers are put into
_SLACK = 1e-5  # of a step: rounding must not put a number that is on an edge into the wrong group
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
    """A result as a label. One that has a name, such as a shot, goes by that."""
    if isinstance(value, float):
        return f"{value:z.10g}"
    return str(getattr(value, "name", value))


def _decimals_for(heights: list[Any]) -> int:
    """As many decimals as any height needs, up to four significant digits of the largest."""
    largest = max(map(abs, heights), default=0) or 1
    most = max(0, 3 - math.floor(math.log10(largest)))
    for decimals in range(most):
        if all(round(height, decimals) == round(height, most) for height in heights):
            return decimals
    return most


def _evenly_spaced(keys: list[Any]) -> bool:
    """Whether these are two or more numbers that go in equal steps."""
    if not all(map(_finite, keys)):
        return False
    steps = {round(second - first, 9) for first, second in pairwise(keys)}
    return len(steps) == 1


def _of_values(heights: Mapping[Any, Any], mark: Any) -> list[Bar]:
    """A bar for each entry of a dictionary."""
    for key, height in heights.items():
        if not _finite(height):
            raise refusal(f"the bar for {key}", "a number", height)
    decimals = _decimals_for(list(heights.values()))
    on_axis = _evenly_spaced(list(heights)) and min(heights.values()) >= 0
    bars_per_tick = math.ceil(sum(len(_written(key)) + 1 for key in heights) / LETTERS)
    bars = []
    for place, (key, height) in enumerate(heights.items()):
        label = _written(key)
        figure = f"{float(height):,.{decimals}f}"
        tick = label if on_axis and place % bars_per_tick == 0 else ""
        bars.append(Bar(label, float(height), figure, tick, label if key == mark else ""))
    return bars


def _of_words(results: list[Any], every: list[Any], mark: Any) -> list[Bar]:
    """A bar for each different result, with the commonest first."""
    counts = Counter(map(_written, results))
    counts.update(dict.fromkeys(map(_written, every), 0))
    marked = None if mark is None else _written(mark)
    return [
        Bar(label, count, percent(count / len(results)), mark=label if label == marked else "")
        for label, count in counts.most_common()
    ]


class _Groups(NamedTuple):
    """Groups of equal `width` for the numbers from `low` to `high`, which go in steps of `unit`."""

    low: float
    high: float
    width: float
    unit: float  # 0 if the numbers have no steps

    def place_of(self, value: float) -> int:
        """The group that a number falls in, counted from 0."""
        return math.floor((value - self.low) / self.width + _SLACK)

    def label(self, place: int) -> str:
        """What a group holds, as in "10 to 14"."""
        start = self.low + place * self.width
        end = start + self.width
        if self.unit:
            end = min(end - self.unit, self.high)
        decimals = max(1 - math.floor(math.log10(self.unit or self.width)), 0)
        first = _written(round(start, decimals))
        last = _written(round(end, decimals))
        return first if last == first else f"{first} to {last}"

    def ticks(self) -> dict[int, str]:
        """Round numbers for the axis, each by the place of the group that it stands under."""
        letters = 2 + max(len(f"{self.low:.3g}"), len(f"{self.high:.3g}"))
        step_that_fits = round_step(self.high - self.low, LETTERS / letters)
        step = max(step_that_fits, round_step(self.width, 1))  # one to a group at most
        numbers = multiples(float(step), self.low, self.high) or [self.low]
        return {self.place_of(number): _written(number) for number in numbers}


def _unit(values: set[float]) -> float:
    """The step in which some numbers go, as counts go in ones; 0 if they have none."""
    if all(value.is_integer() for value in values):
        return 1
    in_order = sorted({round(value, 9) for value in values})
    gaps = [high - low for low, high in pairwise(in_order)]
    if len(gaps) < 3:  # too few to show a pattern
        return 0
    unit = min(gaps)
    all_multiples = all(abs(math.remainder(gap, unit)) < unit / 1e4 for gap in gaps)
    return unit if all_multiples else 0


def _groups_for(values: set[float], mark: Any) -> _Groups:
    """Groups that take in these numbers and any mark.

    Numbers that go in steps have as many steps in each group, starting from the least of them.
    Others have groups that start at round numbers.
    """
    unit = _unit(values)
    low, high = min(values), max(values)
    if mark is not None:
        below = max(low - mark, 0)
        if unit:
            below = unit * math.ceil(below / unit - _SLACK)
        low -= below
        high = max(high, mark)
    whole_groups = _MOST_GROUPS - 2  # each end may need part of another
    if unit:
        width = unit * max(round_step((high - low) / unit, whole_groups), 1)
    else:
        width = float(round_step(high - low, whole_groups))
        low = width * math.floor(low / width + 1e-9)
    return _Groups(low, high, width, unit)


def _of_numbers(results: list[Any], every: list[Any], mark: Any) -> list[Bar]:
    """A histogram: a bar for each group of numbers."""
    if mark is not None and not _finite(mark):
        raise refusal("the mark", "a number", mark)
    groups = _groups_for({float(value) for value in (*results, *every)}, mark)
    counts = Counter(map(groups.place_of, results))
    ticks = groups.ticks()
    marks = {} if mark is None else {groups.place_of(mark): _written(round(mark, 4))}
    return [
        Bar(
            label=groups.label(place),
            length=counts[place],
            figure=percent(counts[place] / len(results)),
            tick=ticks.get(place, ""),
            mark=marks.get(place, ""),
        )
        for place in range(groups.place_of(groups.high) + 1)
    ]


def _of_results(results: list[Any], every: list[Any], mark: Any) -> list[Bar]:
    """Bars for how often each result came up. True and False count as words."""
    if not results:
        return []
    if all(_finite(each) and not isinstance(each, bool) for each in (*results, *every)):
        return _of_numbers(results, every, mark)
    return _of_words(results, every, mark)


def bars_of(
    values: Mapping[Any, Any] | Iterable[Any], every: Iterable[Any] = (), mark: Any = None
) -> list[Bar]:
    """The bars for `notebook.chart`."""
    if isinstance(values, Mapping):
        bars = _of_values({**dict.fromkeys(every, 0), **values}, mark)
    else:
        bars = _of_results(list(values), list(every), mark)
    if not 1 <= len(bars) <= _MOST_BARS:
        raise InputError(f"a chart needs 1 to {_MOST_BARS} bars, not {len(bars):,}")
    if mark is not None and not any(bar.mark for bar in bars):
        raise refusal("the mark", "one of the chart's results", mark)
    return bars
