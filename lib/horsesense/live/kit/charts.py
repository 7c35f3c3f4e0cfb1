"""Small SVG charts for panels, sized for a phone and coloured for both themes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from horsesense._display.exhibits import data_address
from horsesense._display.markup import Html, join, tag, verbatim
from horsesense._display.palette import css, tint
from horsesense._display.ticks import multiples, round_step

Point = tuple[float, float]

WIDTH = 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 18, 12, 40  # the margins around a chart's axes
_STILL = ContextVar("still", default=False)


@contextmanager
def drawing_still() -> Iterator[None]:
    """Inside this block, views draw for a report, or for a notebook that is not yet trusted.

    Such a notebook loses inline SVG, so a `picture` is an image.
    """
    before = _STILL.set(True)
    try:
        yield
    finally:
        _STILL.reset(before)


@dataclass(frozen=True)
class Axis:
    """A labelled range. Its ticks fall on round numbers unless they are given."""

    label: str
    low: float
    high: float
    show: Callable[[float], str] = "{:g}".format
    ticks: Sequence[float] = ()

    def marks(self) -> Sequence[float]:
        """Where the ticks go."""
        return self.ticks or multiples(round_step(self.high - self.low, 6), self.low, self.high)

    def fraction(self, value: float) -> float:
        """How far along a value lies, from 0 to 1. Even infinity gets a finite place outside."""
        along = (value - self.low) / (self.high - self.low)
        return min(max(along, -3), 4)


def chance_axis(label: str, high: float = 1.0) -> Axis:
    """An axis of percentages from 0."""
    return Axis(label, 0, min(high, 1), "{:.0%}".format)


def stroke(colour: str, width: float = 1, dashed: bool = False) -> str:
    """The style of a line."""
    dashes = ";stroke-dasharray:5 4" if dashed else ""
    return f"fill:none;stroke:{css(colour)};stroke-width:{width}{dashes}"


def legend(*entries: tuple[object, str, bool]) -> Html:
    """A key to lines, each given as (label, colour, dashed)."""

    def entry(label: object, colour: str, dashed: bool) -> Html:
        line = tag("b", "╍╍" if dashed else "━━", style=tint(colour), aria_hidden="true")
        return tag("span", line, " ", label, " ")

    return tag("p", (entry(*each) for each in entries), class_="hs-legend")


class Chart:
    """Marks on two axes. Lines and areas are clipped to the axes; dots and labels are not."""

    def __init__(self, x: Axis, y: Axis, height: int = 230) -> None:
        self.x, self.y = x, y
        self.height = height
        self._inner_width = WIDTH - _LEFT - _RIGHT
        self._inner_height = height - _TOP - _BOTTOM
        self._clipped: list[Html] = []
        self._free: list[Html] = []

    def _at(self, x: float, y: float) -> Point:
        """Where a point lies in the picture, which is measured from its top left."""
        across = _LEFT + self.x.fraction(x) * self._inner_width
        down = _TOP + (1 - self.y.fraction(y)) * self._inner_height
        return round(across, 1), round(down, 1)

    def _path(self, points: Iterable[Point]) -> str:
        return "M" + " ".join("{:g},{:g}".format(*self._at(x, y)) for x, y in points)

    def line(
        self, points: Iterable[Point], colour: str, width: float = 2.5, *, dashed: bool = False
    ) -> None:
        """A line through points."""
        self._clipped.append(tag("path", d=self._path(points), style=stroke(colour, width, dashed)))

    def area(self, points: Iterable[Point], colour: str) -> None:
        """A filled shape."""
        self._clipped.append(tag("path", d=self._path(points) + "Z", style=fill(colour)))

    def bar(self, x: float, y: float, colour: str) -> None:
        """A bar at a whole number."""
        self.area([(x - 0.4, 0), (x - 0.4, y), (x + 0.4, y), (x + 0.4, 0)], colour)

    def dot(self, x: float, y: float, colour: str, letter: str = "") -> None:
        """A point that stands out from what is behind it, perhaps with a letter in it."""
        cx, cy = self._at(x, y)
        style = f"fill:{css(colour)};stroke:{css('paper')};stroke-width:1.5"
        self._free.append(tag("circle", cx=cx, cy=cy, r=9 if letter else 5.5, style=style))
        if letter:
            self._free.append(text(cx, cy + 4, letter, font_weight=700, style=fill("paper")))

    def label(
        self,
        x: float,
        y: float,
        words: object,
        colour: str = "ink",
        *,
        halo: str = "paper",
        lift: float = 0,
    ) -> None:
        """Text centred on a point, or lifted above it."""
        cx, cy = self._at(x, y)
        style = f"fill:{css(colour)};stroke:{css(halo)};stroke-width:3;paint-order:stroke"
        self._free.append(text(cx, cy + 4 - lift, words, style=style, font_size=10.5))

    def _grid(self) -> Html:
        levels = (self._at(0, tick)[1] for tick in self.y.marks())
        lines = "".join(f"M{_LEFT} {y:g}h{self._inner_width}" for y in levels)
        return tag("path", d=lines, style=stroke("grid"))

    def _axes(self) -> Html:
        """The two axes, with their ticks and their labels."""
        base = _TOP + self._inner_height
        xs = {tick: self._at(tick, 0)[0] for tick in self.x.marks()}
        ys = {tick: self._at(0, tick)[1] for tick in self.y.marks()}
        lines = f"M{_LEFT} {_TOP}V{base}h{self._inner_width}"
        ticks = "".join(f"M{x:g} {base}v4" for x in xs.values())
        return join(
            tag("path", d=lines + ticks, style=stroke("muted")),
            (text(x, base + 17, self.x.show(tick)) for tick, x in xs.items()),
            (
                text(_LEFT - 5, y + 4, self.y.show(tick), text_anchor="end")
                for tick, y in ys.items()
            ),
            text(_LEFT + self._inner_width / 2, self.height - 5, self.x.label),
            text(-_TOP - self._inner_height / 2, 12, self.y.label, transform="rotate(-90)"),
        )

    def html(self, description: str, *, pick: str | None = None) -> Html:
        """The chart. With `pick`, a tap sends that event with "across,up", both from 0 to 1."""
        box = {"x": _LEFT, "y": _TOP, "width": self._inner_width, "height": self._inner_height}
        window = "{x} {y} {width} {height}".format(**box)
        parts = join(
            self._grid(),
            tag("svg", self._clipped, viewBox=window, style="overflow:hidden", **box),
            self._axes(),
            tag("g", self._free),
            tag("rect", fill="transparent", data_pick=pick, **box) if pick else None,
        )
        return picture(parts, self.height, description)


def picture(
    parts: object, height: float, description: str, style: str = "", **attributes: object
) -> Html:
    """A drawing that is `WIDTH` units wide, and fills the width of a phone.

    A still picture is read as XML, so each attribute inside it needs a value, if only ``""``.
    """
    still = _STILL.get()
    surroundings = "background:white;font-family:sans-serif" if still else "max-width:480px"
    drawing = tag(
        "svg",
        parts,
        xmlns="http://www.w3.org/2000/svg" if still else None,
        viewBox=f"0 0 {WIDTH} {height:g}",
        role="img",
        aria_label=description,
        class_="hs-chart",
        font_size=12,
        text_anchor="middle",
        style=f"fill:{css('ink')};{surroundings};{style}",
        **attributes,
    )
    if still:
        address = data_address(drawing.encode(), "svg")
        drawing = tag("img", src=address, alt=description, width=480, class_="hs-chart-image")
    return tag("div", drawing, class_="hs-picture")


def text(x: float, y: float, words: object, **attributes: object) -> Html:
    """Words in a picture."""
    return tag("text", verbatim(words), x=f"{x:.4g}", y=f"{y:.4g}", **attributes)


def fill(colour: str) -> str:
    """The style of a solid shape."""
    return f"fill:{css(colour)}"


def verdict(*parts: object) -> Html:
    """The sentence that states a panel's answer."""
    return tag("p", parts, class_="hs-lead")


def boxes(values: Iterable[tuple[str, object, object]]) -> Html:
    """A row of value boxes, each given as (title, value, note)."""
    each = (
        tag("div", tag("span", title), " ", tag("b", value), " ", tag("span", note))
        for title, value, note in values
    )
    return tag("div", each, class_="hs-boxes")
