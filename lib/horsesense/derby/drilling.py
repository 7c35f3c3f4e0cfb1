"""A drilling template for a wooden board, true to scale."""

from horsesense._core.checks import number
from horsesense._core.words import commas, counted
from horsesense._display.markup import Html, tag, verbatim
from horsesense.derby.rules import HORSES, Rules, as_rules

# All in millimetres. With a track of 160, the sheet prints on both A4 and US Letter.
_WIDTH, _LEFT, _LANE, _FINISH = 190, 30, 15, 34
_TRACK, _CLOSEST, _HOLE = 160, 7, 3


def _text(x: float, y: float, words: object, size: float = 3.2, anchor: str = "start") -> Html:
    return tag("text", verbatim(words), x=x, y=round(y, 2), font_size=size, text_anchor=anchor)


def _line(path: str, width: float = 0.15) -> Html:
    return tag("path", d=path, fill="none", stroke="black", stroke_width=width)


def _hole(x: float, y: float, kind: str, horse: int) -> list[Html]:
    style = f"fill:{'#bbb' if kind == 'start' else 'white'};stroke:black;stroke-width:0.2"
    ring = tag("circle", cx=x, cy=y, r=_HOLE / 2, style=style, data_hole=kind, data_horse=horse)
    return [ring, _line(f"M{x - 1} {y:.3f}h2M{x} {y - 1:.3f}v2", 0.1)]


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
    shortest = _CLOSEST * max(rules.board)
    length = (
        max(_TRACK, shortest) if length is None else number(length, "length in mm", shortest, 2000)
    )
    start = _FINISH + length
    scratch_rows = [start + 9 + 6 * k for k in range(len(rules.fees))]
    foot = max([start, *scratch_rows]) + 8
    right = _LEFT + 10 * _LANE
    bar = foot + 8
    margin = {
        13: "A peg starts in the grey hole, which is not a step. Each roll moves it on one hole.",
        17.5: "So a lane of n steps has n + 1 holes, and the first peg in the finish row wins.",
        _FINISH + 1: "Finish",
        start + 1: "Start",
        foot: "Horse",
    } | {y + 1: f"Scratch ×{fee}" for y, fee in zip(scratch_rows, rules.fees, strict=True)}
    ticks = "".join(f"M{5 + mm} {bar:g}v-2" for mm in range(0, 101, 10))
    parts = [
        _text(5, 7, "Derby drilling template", 5),
        _text(right + 6, 7, f"Lanes {commas(rules.board)}", 4, "end"),
        *(_text(5, y, words) for y, words in margin.items()),
        _line(f"M{_LEFT - 6} {_FINISH}H{right + 6}M{_LEFT - 6} {start:g}H{right + 6}"),
        _line(f"M5 {bar:g}h100{ticks}", 0.3),
        _text(108, bar, "100 mm (3.94 in). Print at 100% and measure this bar.", 3),
    ]
    for horse, steps in zip(HORSES, rules.board, strict=True):
        x = _LEFT + (horse - 2) * _LANE
        parts += [
            _text(x, _FINISH - 8.5, counted(steps, "step"), 2.8, "middle"),
            _text(x, _FINISH - 5, f"{steps + 1} holes", 2.8, "middle"),
            _text(x, foot, horse, 5, "middle"),
            *_hole(x, start, "start", horse),
        ]
        for step in range(1, steps + 1):
            y = round(start - length * step / steps, 3)
            parts += [*_hole(x, y, "step", horse), _text(x + 2.3, y - 1, step, 2.2)]
        for y in scratch_rows:
            parts += _hole(x, y, "scratch", horse)
    height = f"{bar + 3:g}"
    return str(
        tag(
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
    )
