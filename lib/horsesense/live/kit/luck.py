"""What luck alone does: a dot for each simulated score, and a line at the reader's own."""

import math
from collections import Counter
from dataclasses import dataclass

from horsesense._core import p_values
from horsesense._core.binomial import at_least
from horsesense._display.markup import Html, join, strong, tag
from horsesense.live.kit.charts import WIDTH, Axis, fill, stroke, text, verdict
from horsesense.live.kit.film import moved, shown
from horsesense.live.kit.playing import Tally, afterwards

OURS, NEAR, FAR = "blue", "muted", "orange"  # the colours of the reader's result, and of luck's
ENOUGH = 100  # dots, before their share is called a p-value
_LEFT, _RIGHT = 8, WIDTH - 8
_HEAD, _ROOM, _FOOT = 32, 130, 36
_COLUMNS = 36  # at most
_LARGEST, _SMALLEST = 9.0, 2.2  # the room of one dot. Any smaller, and they merge into bars.
_HIGHEST = 10**6  # a score beyond this is off every axis


def count_score(tally: Tally, score: float, *, far: bool) -> None:
    """Add a dot. It is `far` if it is at least as far out as the reader's own."""
    tally.count("far" if far else "near", round(100 * min(score, _HIGHEST)))


def as_far(tally: Tally) -> int:
    """How many of the dots are at least as far out as the reader's own."""
    return tally.pile("far").total()


def p_value_of(tally: Tally) -> float:
    """The share of the dots on the line or beyond it. The reader's own is one of those."""
    return p_values.p_value(as_far(tally), tally.played)


def share_words(tally: Tally) -> Html:
    """How the p-value is read off the picture."""
    share = strong(p_values.written(p_value_of(tally)), FAR)
    return join("Of the dots, ", share, " are coloured, since they are on the line or beyond it.")


def counting(tally: Tally, plays: str, ours: str) -> str:
    """How that share is counted. `plays` names the dots, and `ours` the reader's own."""
    far, played = as_far(tally), tally.played
    return (
        f"Of {played:,} {plays}, {far:,} reached the line. The ringed dot is {ours}, "
        f"which makes {far + 1:,} of {played + 1:,}."
    )


def is_close(tally: Tally) -> bool:
    """Whether so few dots could well have put the p-value on the wrong side of 5%."""
    as_many = at_least(as_far(tally), tally.played, p_values.EVIDENCE)
    as_few = at_least(tally.played - as_far(tally), tally.played, 1 - p_values.EVIDENCE)
    return min(as_many, as_few) > 0.01


CLOSE = join(
    "By custom, 5% or less counts as evidence. This is ",
    strong("too close to call"),
    ": another run could fall on the other side. Play more.",
)


def p_value_words(tally: Tally, condition: str, event: str) -> Html:
    """What the p-value is the chance of: the `event`, if the `condition` holds."""
    p = p_values.written(p_value_of(tally))
    return verdict(
        f"{condition}, luck alone would give {event} ",
        "about " if p[0].isdigit() and p != "100%" else None,
        strong(p, FAR),
        " of the time" if as_far(tally) else " of the time, or less",
        ". That chance is the ",
        tag("strong", "p-value", style="white-space:nowrap"),
        ".",
    )


@dataclass(frozen=True)
class LuckPile:
    """The dots of a tally. Its columns are counted from the line, so that none lies across it.

    Scores come a `step` apart, or 0 if they have no step. The line stands just before `ours`, or
    at the end of the axis if that comes first.
    """

    tally: Tally
    ours: float
    label: str
    axis: Axis
    step: float
    top: float

    @property
    def floor(self) -> float:
        """Where the dots lie."""
        return self.top + _HEAD + _ROOM

    @property
    def bottom(self) -> float:
        """Where the picture ends."""
        return self.floor + _FOOT

    @property
    def _width(self) -> float:
        """The scores that one column spans."""
        least = (self.axis.high - self.axis.low) / _COLUMNS
        return self.step * math.ceil(least / self.step) if self.step else least

    @property
    def _scale(self) -> float:
        """Units of the picture for one of the score. There is a spare column at each end."""
        return (_RIGHT - _LEFT) / (self.axis.high - self.axis.low + 2 * self._width)

    @property
    def _line(self) -> float:
        """Whole numbers are in the middles of their columns, so it is half of one before ours."""
        return min(self.ours, self.axis.high) - min(self.step, 1) / 2

    def _x(self, score: float) -> float:
        return _LEFT + (score - self.axis.low + self._width) * self._scale

    def _column(self, score: float, *, far: bool) -> int:
        within = min(max(score, self.axis.low), self.axis.high)
        column = math.floor((within - self._line) / self._width)
        return max(column, 0) if far else min(column, -1)

    def _columns(self) -> Counter[int]:
        columns = Counter({0: 1})  # the reader's own dot
        for side in ("near", "far"):
            for hundredths, count in self.tally.pile(side).items():
                columns[self._column(hundredths / 100, far=side == "far")] += count
        return columns

    def _abreast(self, tallest: int) -> tuple[int, float]:
        """How many dots lie side by side in a column, and the room that each has."""
        wide = 0.92 * self._width * self._scale
        abreast = 1
        while math.ceil(tallest / abreast) * min(wide / abreast, _LARGEST) > _ROOM:
            abreast += 1
        return abreast, min(wide / abreast, _LARGEST)

    def _middle(self, column: int) -> float:
        return self._x(self._line + (column + 0.5) * self._width)

    def _place(self, column: int, index: int, abreast: int, size: float) -> tuple[float, float]:
        level, across = divmod(index, abreast)
        x = self._middle(column) + (across - (abreast - 1) / 2) * size
        return round(x, 1), round(self.floor - 1 - (level + 0.5) * size, 1)

    def _heap(self, columns: dict[int, int], colour: str, tallest: int) -> Html:
        abreast, size = self._abreast(tallest)
        if size < _SMALLEST:
            bars = "".join(
                f"M{self._middle(column):.1f} {self.floor}v{-max(_ROOM * count / tallest, 2):.1f}"
                for column, count in columns.items()
            )
            return tag("path", d=bars, style=stroke(colour, round(abreast * size, 1)))
        firsts = {column: self._place(column, 0, abreast, size) for column in columns}
        dots = "".join(
            f"M{x + index % abreast * size:.1f} {y - index // abreast * size:.1f}h0"
            for column, (x, y) in firsts.items()
            for index in range(columns[column])
        )
        style = f"{stroke(colour, round(0.9 * size, 1))};stroke-linecap:round"
        return tag("path", d=dots, style=style, data_dots=colour)

    def _ruler(self) -> Html:
        marks = {self._x(tick): self.axis.show(tick) for tick in self.axis.marks()}
        ticks = "".join(f"M{x:.1f} {self.floor}v4" for x in marks)
        return join(
            tag("path", d=f"M{_LEFT} {self.floor}H{_RIGHT}{ticks}", style=stroke("muted")),
            (text(x, self.floor + 16, words, font_size=11) for x, words in marks.items()),
            text(WIDTH / 2, self.floor + 32, self.axis.label),
        )

    def _own_line(self) -> Html:
        x, top = round(self._x(self._line), 1), self.top + 18
        words = self.label if self.ours <= self.axis.high else f"{self.label} →"
        middle = min(max(x, 3.8 * len(words)), WIDTH - 3.8 * len(words))
        beyond = {"x": x, "y": top, "width": f"{_RIGHT - x:.1f}", "height": self.floor - top}
        return join(
            tag("rect", style=fill(FAR), opacity=0.09, **beyond),
            tag("path", d=f"M{x} {top}V{self.floor}", style=stroke(OURS, 2)),
            text(middle, top - 5, words, font_weight=700, style=fill(OURS)),
        )

    def html(self) -> Html:
        """The pile, with the line across it."""
        columns = self._columns()
        tallest = max(columns.values())
        near = {column: count for column, count in columns.items() if column < 0}
        far = {column: count for column, count in columns.items() if column >= 0}
        x, y = self._place(0, 0, *self._abreast(tallest))
        heaps = afterwards(
            "g",
            self._heap(near, NEAR, tallest),
            self._heap(far, FAR, tallest),
            tag("circle", cx=x, cy=y, r=4.8, style=f"{stroke(OURS, 2.2)};{fill(FAR)}"),
        )
        return join(self._own_line(), heaps, self._ruler())

    def falling(self, score: float, start: tuple[float, float], *, far: bool) -> Html:
        """The latest dot. A film shows it at the `start` once ``scored``, and then ``dropped``."""
        columns, column = self._columns(), self._column(score, far=far)
        x, y = self._place(column, columns[column] - 1, *self._abreast(max(columns.values())))
        style = f"{stroke('ink', 1.2)};{fill(FAR if far else NEAR)}"
        dot = moved(
            tag("circle", cx=start[0], cy=start[1], r=4.6, style=style),
            x=f"var(--dropped)*{x - start[0]:.1f}",
            y=f"var(--dropped)*{y - start[1]:.1f}",
        )
        return tag("g", shown(dot, when="var(--scored)"), class_="hs-slowly")
