"""What luck alone does: a pile of simulated scores, and a line at the reader's own.

Each score is a dot until there are too many, and then the dots merge into bars. So the words speak
of the pile. Only the reader's own score is always a dot.
"""

import math
from collections import Counter
from dataclasses import dataclass

from horsesense._core import p_values
from horsesense._core.binomial import at_least
from horsesense._display.markup import Html, join, strong, tag
from horsesense.live.kit.charts import WIDTH, Axis, fill, stroke, text, verdict
from horsesense.live.kit.film import moved, shown
from horsesense.live.kit.playing import Tally, afterwards

OURS = "blue"  # the colour of the reader's result
NEAR = "muted"  # of the scores that fall short of it
FAR = "orange"  # of those that are at least as far out
ENOUGH = 100  # scores, before their share is called a p-value

_LEFT, _RIGHT = 8, WIDTH - 8
_HEAD = 32  # the height above the pile, for the line's label
_ROOM = 130  # of the tallest column
_FOOT = 36  # below the pile, for the axis
_MOST_COLUMNS = 36
_LARGEST_DOT = 9.0
_SMALLEST_DOT = 2.2  # any smaller, and they merge into bars
_CHARACTER_WIDTH = 7.6  # roughly, in the line's label
_HIGHEST = 10**6  # a score beyond this is off every axis
_PLAUSIBLE = 0.01  # a count is put down to luck if luck gives it more often than this


def count_score(tally: Tally, score: float, *, far: bool) -> None:
    """Add a score to the pile. It is `far` if it is at least as far out as the reader's own."""
    hundredths = round(100 * min(score, _HIGHEST))  # a tally counts whole numbers
    tally.count("far" if far else "near", hundredths)


def as_far(tally: Tally) -> int:
    """How many of the scores are at least as far out as the reader's own."""
    return tally.pile("far").total()


def p_value_of(tally: Tally) -> float:
    """The share of the scores on the line or beyond it. The reader's own is one of those."""
    return p_values.p_value(as_far(tally), tally.played)


def share_words(tally: Tally) -> Html:
    """How the p-value is read off the picture."""
    share = strong(p_values.written(p_value_of(tally)), FAR)
    return join("Of the pile, ", share, " is coloured, since it is on the line or beyond it.")


def counting(tally: Tally, plays: str, ours: str) -> str:
    """How that share is counted. `plays` names what was played, and `ours` the reader's own."""
    far = as_far(tally)
    played = tally.played
    return (
        f"Of {played:,} {plays}, {far:,} reached the line. The ringed dot is {ours}, "
        f"which makes {far + 1:,} of {played + 1:,}."
    )


def is_close(tally: Tally) -> bool:
    """Whether so few plays could well have put the p-value on the wrong side of 5%."""
    far = as_far(tally)
    played = tally.played
    # These are the chances of so many far scores, and of so few, if the p-value were just 5%.
    as_many = at_least(far, played, p_values.EVIDENCE)
    as_few = at_least(played - far, played, 1 - p_values.EVIDENCE)
    return min(as_many, as_few) > _PLAUSIBLE


CLOSE = join(
    "By custom, 5% or less counts as evidence. This is ",
    strong("too close to call"),
    ": another run could fall on the other side. Play more.",
)


def p_value_words(tally: Tally, condition: str, event: str) -> Html:
    """What the p-value is the chance of: the `event`, if the `condition` holds."""
    p = p_values.written(p_value_of(tally))
    is_plain_figure = p[0].isdigit() and p != "100%"  # unlike "just over 5%" or "<0.1%"
    return verdict(
        f"{condition}, luck alone would give {event} ",
        "about " if is_plain_figure else None,
        strong(p, FAR),
        " of the time" if as_far(tally) else " of the time, or less",
        ". That chance is the ",
        tag("strong", "p-value", style="white-space:nowrap"),
        ".",
    )


@dataclass(frozen=True)
class LuckPile:
    """The scores of a tally. Its columns are counted from the line, so that none lies across it.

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
        """Where the pile stands."""
        return self.top + _HEAD + _ROOM

    @property
    def bottom(self) -> float:
        """Where the picture ends."""
        return self.floor + _FOOT

    @property
    def _column_span(self) -> float:
        """The scores that one column spans."""
        least = (self.axis.high - self.axis.low) / _MOST_COLUMNS
        return self.step * math.ceil(least / self.step) if self.step else least

    @property
    def _scale(self) -> float:
        """Units of the picture for one of the score. There is a spare column at each end."""
        return (_RIGHT - _LEFT) / (self.axis.high - self.axis.low + 2 * self._column_span)

    @property
    def _line(self) -> float:
        """The score at the line. Whole scores lie mid-column, so it is half of one before ours."""
        return min(self.ours, self.axis.high) - min(self.step, 1) / 2

    def _x(self, score: float) -> float:
        return _LEFT + (score - self.axis.low + self._column_span) * self._scale

    def _column(self, score: float, *, far: bool) -> int:
        """The column of a score. Column 0 is the first beyond the line."""
        within = min(max(score, self.axis.low), self.axis.high)
        column = math.floor((within - self._line) / self._column_span)
        return max(column, 0) if far else min(column, -1)

    def _columns(self) -> Counter[int]:
        """How many scores each column holds."""
        columns = Counter({0: 1})  # the reader's own score
        for side in ("near", "far"):
            for hundredths, count in self.tally.pile(side).items():
                columns[self._column(hundredths / 100, far=side == "far")] += count
        return columns

    def _packing(self, tallest: int) -> tuple[int, float]:
        """How many dots lie side by side in a column, and the room that each has."""
        wide = 0.92 * self._column_span * self._scale
        abreast = 1
        while math.ceil(tallest / abreast) * min(wide / abreast, _LARGEST_DOT) > _ROOM:
            abreast += 1
        return abreast, min(wide / abreast, _LARGEST_DOT)

    def _middle(self, column: int) -> float:
        return self._x(self._line + (column + 0.5) * self._column_span)

    def _place(self, column: int, index: int, abreast: int, size: float) -> tuple[float, float]:
        """The centre of a dot. Each column fills from the floor, a level at a time."""
        level, across = divmod(index, abreast)
        x = self._middle(column) + (across - (abreast - 1) / 2) * size
        return round(x, 1), round(self.floor - 1 - (level + 0.5) * size, 1)

    def _bars(self, columns: dict[int, int], tallest: int) -> str:
        """A path with an upright line for each column. Even a single score can be seen."""
        lines = []
        for column, count in columns.items():
            height = max(_ROOM * count / tallest, 2)
            lines.append(f"M{self._middle(column):.1f} {self.floor}v{-height:.1f}")
        return "".join(lines)

    def _dots(self, columns: dict[int, int], abreast: int, size: float) -> str:
        """A path with a line of no length for each score, which a round cap turns into a dot."""
        dots = []
        for column, count in columns.items():
            x, y = self._place(column, 0, abreast, size)
            for index in range(count):
                level, across = divmod(index, abreast)
                dots.append(f"M{x + across * size:.1f} {y - level * size:.1f}h0")
        return "".join(dots)

    def _heap(self, columns: dict[int, int], colour: str, tallest: int) -> Html:
        """The columns on one side of the line, as dots if those would be large enough to see."""
        abreast, size = self._packing(tallest)
        if size < _SMALLEST_DOT:
            style = stroke(colour, round(abreast * size, 1))
            return tag("path", d=self._bars(columns, tallest), style=style)
        style = f"{stroke(colour, round(0.9 * size, 1))};stroke-linecap:round"
        return tag("path", d=self._dots(columns, abreast, size), style=style, data_dots=colour)

    def _ruler(self) -> Html:
        marks = {self._x(tick): self.axis.show(tick) for tick in self.axis.marks()}
        ticks = "".join(f"M{x:.1f} {self.floor}v4" for x in marks)
        return join(
            tag("path", d=f"M{_LEFT} {self.floor}H{_RIGHT}{ticks}", style=stroke("muted")),
            (text(x, self.floor + 16, words, font_size=11) for x, words in marks.items()),
            text(WIDTH / 2, self.floor + 32, self.axis.label),
        )

    def _own_line(self) -> Html:
        """The line at the reader's score, with its label, and a tint over all beyond it."""
        x = round(self._x(self._line), 1)
        top = self.top + 18
        words = self.label if self.ours <= self.axis.high else f"{self.label} →"
        half = _CHARACTER_WIDTH / 2 * len(words)
        middle = min(max(x, half), WIDTH - half)  # the label stays inside the picture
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
        x, y = self._place(0, 0, *self._packing(tallest))
        heaps = afterwards(
            "g",
            self._heap(near, NEAR, tallest),
            self._heap(far, FAR, tallest),
            tag("circle", cx=x, cy=y, r=4.8, style=f"{stroke(OURS, 2.2)};{fill(FAR)}"),
        )
        return join(self._own_line(), heaps, self._ruler())

    def falling(self, score: float, start: tuple[float, float], *, far: bool) -> Html:
        """The latest dot. A film shows it at the `start` once ``scored``, and then ``dropped``."""
        columns = self._columns()
        column = self._column(score, far=far)
        abreast, size = self._packing(max(columns.values()))
        x, y = self._place(column, columns[column] - 1, abreast, size)
        style = f"{stroke('ink', 1.2)};{fill(FAR if far else NEAR)}"
        dot = moved(
            tag("circle", cx=start[0], cy=start[1], r=4.6, style=style),
            x=f"var(--dropped)*{x - start[0]:.1f}",
            y=f"var(--dropped)*{y - start[1]:.1f}",
        )
        return tag("g", shown(dot, when="var(--scored)"), class_="hs-slowly")
