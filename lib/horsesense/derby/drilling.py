"""A drilling template for a wooden board, true to scale."""

from typing import NamedTuple

from horsesense._core.checks import number
from horsesense._core.words import commas, counted
from horsesense._display.markup import Html, tag, verbatim
from horsesense.derby.rules import HORSES, Rules, as_rules

# Everything is in millimetres, from the sheet's top left corner.
_WIDTH = 190
_FIRST_LANE = 30
_LANE_WIDTH = 15
_LEFT = _FIRST_LANE - 6  # where the start and finish lines begin
_RIGHT = _FIRST_LANE + 10 * _LANE_WIDTH + 6
_FINISH = 34
_TRACK = 160  # with this from start to finish, the sheet prints on both A4 and US Letter
_LONGEST_TRACK = 2000
_CLOSEST_HOLES = 7
_HOLE_WIDTH = 3


class _Heights(NamedTuple):
    """How far down the sheet each part is drawn."""

    track: float  # from the finish to the start
    scratch_rows: list[float]

    @property
    def start(self) -> float:
        return _FINISH + self.track

    @property
    def horse_numbers(self) -> float:
        return max([self.start, *self.scratch_rows]) + 8

    @property
    def scale_bar(self) -> float:
        return self.horse_numbers + 8


def _text(x: float, y: float, words: object, size: float = 3.2, anchor: str = "start") -> Html:
    return tag("text", verbatim(words), x=x, y=round(y, 2), font_size=size, text_anchor=anchor)


def _line(path: str, width: float = 0.15) -> Html:
    return tag("path", d=path, fill="none", stroke="black", stroke_width=width)


def _hole(x: float, y: float, kind: str, horse: int) -> list[Html]:
    """A ring, with a cross at its centre for the drill."""
    fill = "#bbb" if kind == "start" else "white"
    style = f"fill:{fill};stroke:black;stroke-width:0.2"
    radius = _HOLE_WIDTH / 2
    ring = tag("circle", cx=x, cy=y, r=radius, style=style, data_hole=kind, data_horse=horse)
    cross = _line(f"M{x - 1} {y:.3f}h2M{x} {y - 1:.3f}v2", 0.1)
    return [ring, cross]


def _labels(rules: Rules, heights: _Heights) -> list[Html]:
    """The heading, the instructions, and the name of each row."""
    down_the_left = [
        (13, "A peg starts in the grey hole, which is not a step. Each roll moves it on one hole."),
        (17.5, "So a lane of n steps has n + 1 holes, and the first peg in the finish row wins."),
        (_FINISH + 1, "Finish"),
        (heights.start + 1, "Start"),
        (heights.horse_numbers, "Horse"),
    ]
    for y, fee in zip(heights.scratch_rows, rules.fees, strict=True):
        down_the_left.append((y + 1, f"Scratch ×{fee}"))
    return [
        _text(5, 7, "Derby drilling template", 5),
        _text(_RIGHT, 7, f"Lanes {commas(rules.board)}", 4, "end"),
        *(_text(5, y, words) for y, words in down_the_left),
    ]


def _scale_bar(y: float) -> list[Html]:
    ticks = "".join(f"M{5 + mm} {y:g}v-2" for mm in range(0, 101, 10))
    return [
        _line(f"M5 {y:g}h100{ticks}", 0.3),
        _text(108, y, "100 mm (3.94 in). Print at 100% and measure this bar.", 3),
    ]


def _lane(horse: int, steps: int, heights: _Heights) -> list[Html]:
    x = _FIRST_LANE + (horse - 2) * _LANE_WIDTH
    parts = [
        _text(x, _FINISH - 8.5, counted(steps, "step"), 2.8, "middle"),
        _text(x, _FINISH - 5, f"{steps + 1} holes", 2.8, "middle"),
        _text(x, heights.horse_numbers, horse, 5, "middle"),
        *_hole(x, heights.start, "start", horse),
    ]
    for step in range(1, steps + 1):
        y = round(heights.start - heights.track * step / steps, 3)
        parts += _hole(x, y, "step", horse)
        parts.append(_text(x + 2.3, y - 1, step, 2.2))
    for y in heights.scratch_rows:
        parts += _hole(x, y, "scratch", horse)
    return parts


def _sheet(parts: list[Html], height: str) -> Html:
    return tag(
        "svg",
        tag("title", "Derby drilling template"),
        tag("rect", width=_WIDTH, height=height, fill="white"),
        parts,
        xmlns="http://www.w3.org/2000/svg",
        width=f"{_WIDTH}mm",
        height=f"{height}mm",
        viewBox=f"0 0 {_WIDTH} {height}",
        font_family="Helvetica, Arial, sans-serif",
    )


def drilling_template(rules: Rules | None = None, length: float | None = None) -> str:
    """A full-size SVG drawing of a board's holes, with a scale bar.

    A lane of n steps has n + 1 holes: the start, and one for each step. Behind the start is a hole
    for each scratch.

    Parameters
    ----------
    rules : Rules
    length : float, optional
        Millimetres from start to finish. By default 160, or more where the holes of the longest
        lane would be less than 7 mm apart.
    """
    rules = as_rules(rules)
    shortest = _CLOSEST_HOLES * max(rules.board)
    if length is None:
        length = max(_TRACK, shortest)
    else:
        length = number(length, "length in mm", shortest, _LONGEST_TRACK)
    start = _FINISH + length
    heights = _Heights(length, [start + 9 + 6 * row for row in range(len(rules.fees))])

    parts = _labels(rules, heights)
    parts.append(_line(f"M{_LEFT} {_FINISH}H{_RIGHT}M{_LEFT} {start:g}H{_RIGHT}"))
    parts += _scale_bar(heights.scale_bar)
    for horse, steps in zip(HORSES, rules.board, strict=True):
        parts += _lane(horse, steps, heights)
    return str(_sheet(parts, height=f"{heights.scale_bar + 3:g}"))
