"""Horses and dice, drawn in the book's colours."""

from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import css, horse_colour
from horsesense.live.kit.charts import fill, stroke, text

# A horse faces right in a box of 100 by 70.
_BODY = (
    "M22 26c6-5 16-3 26-2 7 0 12-2 16-7 4-6 8-10 13-12l1-6 6 6c4 2 9 9 15 16 2 3-2 7-5 5l-10-5"
    "c-3 3-5 9-7 15-1 7-6 11-13 12-9 2-19 1-26-1-8 2-18 0-20-9-1-5 0-9 4-12z"
    "M22 26c-10-4-18 3-21 19 8-3 12-9 18-12z"
)
_LEGS = "M27 40l-6 15 2 13", "M69 41l2 14-1 13"
_HIPS = "27px 40px", "69px 41px"  # where each pair of legs swings from
_SCALE = 0.3
HORSE_LENGTH = 100 * _SCALE

_DIE = 30  # the length of its side
# The pips of each face, across and down from its middle.
_PIPS = {
    0: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],  # as it lies before it is thrown
    1: [(0, 0)],
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}


def horse(number: int, x: float, ground: float, steps: str = "0") -> Html:
    """A horse with its nose at `x`. Its legs change over as `steps`, in CSS, goes up by one."""
    colour = horse_colour(number)
    swing = f"cos({steps}*180deg)"
    legs = (
        tag(
            "path",
            d=leg,
            class_="hs-moves",
            style=f"transform-origin:{hip};transform:rotate(calc({swing}*{angle}deg))",
        )
        for leg, hip in zip(_LEGS, _HIPS, strict=True)
        for angle in (17, -17)
    )
    return tag(
        "g",
        tag("g", legs, style=f"{stroke(colour, 6)};stroke-linecap:round;stroke-linejoin:round"),
        tag("path", d=_BODY, style=fill(colour)),
        text(
            47,
            44,
            number,
            font_size=26 if number < 10 else 22,
            font_weight=700,
            style=fill("paper"),
        ),
        transform=f"translate({x - HORSE_LENGTH:.1f} {ground - 70 * _SCALE:.1f}) scale({_SCALE})",
    )


def die(variable: str, x: float, y: float) -> Html:
    """A die that shows the face in a variable. Its six faces are a strip behind a window."""
    pips = "".join(
        f"M{(face + 0.5) * _DIE + 7.5 * across:g} {_DIE / 2 + 7.5 * down:g}h0"
        for face, places in _PIPS.items()
        for across, down in places
    )
    slide = f"transform:translateX(calc(var(--{variable})*-{_DIE}px))"
    strip = tag("path", d=pips, style=f"{stroke('ink', 5.6)};stroke-linecap:round;{slide}")
    box = {"x": x, "y": y, "width": _DIE, "height": _DIE}
    return join(
        tag("rect", rx=6, style=f"{stroke('ink', 1.5)};fill:{css('paper')}", **box),
        tag("svg", strip, style="overflow:hidden", **box),
    )
