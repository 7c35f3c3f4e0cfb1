"""Games that pile up along an axis, beside the exact values that they close in on."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from horsesense._display.markup import Html, join, tag
from horsesense.live.kit.charts import WIDTH, Axis, fill, stroke, text
from horsesense.live.kit.playing import afterwards, exact

Figure = Callable[[float], str]  # writes a mean

_LEFT, _RIGHT = 26, 264
_MEAN, _EXACT = 312, WIDTH - 1  # where the two columns of figures end
_HEAD, _FOOT = 16, 36  # the heights of the titles above the piles, and of the axis below
_MOST_COLUMNS = 45
_BLOCK = 7  # the height of one game, until there are too many for that


@dataclass(frozen=True)
class Pile:
    """The games of one row by their value, with that row's exact mean and chances, if known.

    Those that are `picked` out are drawn in green, and the `note` says what they are.
    """

    label: object
    colour: str
    counts: Mapping[int, int]
    mean: float | None
    chances: Mapping[int, float] = field(default_factory=dict)
    picked: Mapping[int, int] = field(default_factory=dict)
    note: str = ""

    @property
    def games(self) -> int:
        """How many it has."""
        return sum(self.counts.values())


def average(counts: Mapping[int, int]) -> float:
    """The mean of some values, each of which came so many times."""
    return sum(value * count for value, count in counts.items()) / sum(counts.values())


class Piles:
    """Rows of piles on one scale. Their values are whole numbers, `step` apart.

    A pile may rise to `room`, which can be more than the distance between rows. Games beyond the
    end of the axis share a last column.
    """

    def __init__(
        self,
        axis: Axis,
        rows: Sequence[Pile],
        *,
        top: float,
        row: float,
        room: float,
        step: int = 1,
    ) -> None:
        self.axis = axis
        self.rows = rows
        self.top = top
        self.room = room
        self.floors = [top + _HEAD + room + row * index for index in range(len(rows))]
        self.bottom = self.floors[-1] + _FOOT
        # The start and the span are in the axis's units, and the width is in the picture's.
        self._start = axis.low - step / 2
        self._column_span = step * math.ceil((axis.high - axis.low + step) / step / _MOST_COLUMNS)
        self._overflow = int((axis.high - self._start) // self._column_span) + 1  # the last column
        self._column_width = (_RIGHT - _LEFT) / (self._overflow + 1)

    def x(self, value: float) -> float:
        """Where a value lies across the picture."""
        return round(_LEFT + self._column_width * (value - self._start) / self._column_span, 1)

    def _column(self, value: int) -> int:
        return min(int((value - self._start) // self._column_span), self._overflow)

    def _stacked(self, counts: Mapping[int, int]) -> Counter[int]:
        """How many games each column holds."""
        columns = Counter[int]()
        for value, count in counts.items():
            columns[self._column(value)] += count
        return columns

    def _expected(self, pile: Pile) -> list[float]:
        """The exact chance of each column on the axis, if the pile's chances are known."""
        if not pile.chances:
            return []
        columns = defaultdict[int, float](float)
        for value, chance in pile.chances.items():
            columns[self._column(value)] += chance
        return [columns[column] for column in range(self._overflow)]

    def _blocks(self, columns: Counter[int], floor: float, unit: float) -> str:
        """A path. While the games are few enough to tell apart, each is a block of its own."""
        wide = self._column_width
        pieces = []
        for column, count in sorted(columns.items()):
            x = _LEFT + column * wide
            if unit >= _BLOCK / 2:
                spans = [(floor - level * unit, unit) for level in range(count)]
            else:
                spans = [(floor, max(count * unit, 1.5))]
            pieces += [f"M{x:.1f} {y:.1f}v{-tall:.1f}h{wide:.1f}v{tall:.1f}z" for y, tall in spans]
        return "".join(pieces)

    def _curve(self, chances: list[float], floor: float, scale: float) -> str:
        """A path through the middle of each column, at the height of its chance."""
        points = (
            f"{_LEFT + (column + 0.5) * self._column_width:.1f},{floor - chance * scale:.1f}"
            for column, chance in enumerate(chances)
        )
        return "M" + " ".join(points)

    def _ticks(self, beyond: bool) -> Html:
        """The axis. If any game is `beyond` its end, the last column is labelled too."""
        floor = self.floors[-1]
        places = {self.x(tick): self.axis.show(tick) for tick in self.axis.marks()}
        if beyond:
            end = _RIGHT - self._column_width / 2
            places = {x: words for x, words in places.items() if x < end - 30}  # to make room
            places[end] = "more"
        return join(
            tag("path", d="".join(f"M{x:.1f} {floor}v4" for x in places), style=stroke("muted")),
            (text(x, floor + 16, words, font_size=11) for x, words in places.items()),
            text((_LEFT + _RIGHT) / 2, floor + 32, self.axis.label),
        )

    def _scale(self) -> tuple[float, float]:
        """The height of one game, and that of a chance of 1."""
        peak = max(max(self._expected(pile), default=0) for pile in self.rows)
        games = max(pile.games for pile in self.rows)
        if peak:  # a curve stands at its full height from the start, and games pile up into it
            games = max(games, math.floor(self.room / _BLOCK / peak))
        columns = (count for pile in self.rows for count in self._stacked(pile.counts).values())
        unit = min(_BLOCK, self.room / max(1, games * peak, *columns))
        return unit, games * unit

    def _played(self, pile: Pile, floor: float, unit: float, figure: Figure) -> Html:
        """A row's label, its games and their mean."""
        blocks = self._blocks(self._stacked(pile.counts), floor, unit)
        picked = self._blocks(self._stacked(pile.picked), floor, unit)
        green = {"font_weight": 700, "style": fill("green")}
        mean = figure(average(pile.counts)) if pile.games else "–"
        return join(
            tag("path", d=f"M{_LEFT} {floor}H{_RIGHT}", style=stroke("grid")),
            text(_LEFT - 3, floor, pile.label, font_weight=700, style=fill(pile.colour)),
            tag("path", d=blocks, style=_edged(pile.colour), opacity=0.55 if pile.note else None),
            tag("path", d=picked, style=_edged("green")) if picked else None,
            text(WIDTH - 1, floor - self.room / 2, pile.note, **green) if pile.note else None,
            text(_MEAN, floor, mean, font_size=11),
        )

    def _marks(self, pile: Pile, floor: float, scale: float, figure: Figure) -> list[Html]:
        """What is known exactly of a row: its curve, and its mean."""
        marks = []
        if pile.chances:
            curve = self._curve(self._expected(pile), floor, scale)
            marks.append(tag("path", d=curve, style=stroke("ink", 1.2)))
        if pile.mean is not None:
            marks.append(text(_EXACT, floor, figure(pile.mean), font_size=11))
            if pile.mean <= self.axis.high:
                marks.append(_pointer(self.x(pile.mean), floor))
        return marks

    def html(self, figure: Figure, *, revealed: bool) -> Html:
        """The piles with their means, and the exact marks. `figure` writes a mean."""
        unit, scale = self._scale()
        small = {"font_size": 11, "style": fill("muted")}
        played = [text(_MEAN, self.top + 12, "Mean", **small)]
        marks = [text(_EXACT, self.top + 12, "▲Exact", **small)]
        for pile, floor in zip(self.rows, self.floors, strict=True):
            played.append(self._played(pile, floor, unit, figure))
            marks += self._marks(pile, floor, scale, figure)
        beyond = any(self._overflow in self._stacked(pile.counts) for pile in self.rows)
        return afterwards(
            "g",
            tag("g", played, exact("g", marks, revealed=revealed), text_anchor="end"),
            self._ticks(beyond),
        )


def _edged(colour: str) -> str:
    """The style of a shape that shows against a pile of any colour, even its own."""
    return f"{stroke('paper', 0.7)};{fill(colour)}"


def _pointer(x: float, floor: float) -> Html:
    """The triangle that marks an exact mean."""
    return tag("path", d=f"M{x} {floor - 6}l4.5 8h-9z", style=_edged("ink"))
