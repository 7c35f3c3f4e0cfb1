"""The best shot to call when one player is better than the other at every shot."""

from typing import NamedTuple

from horsesense._core.checks import chance, flag, optional
from horsesense._core.words import amount, percent, points
from horsesense._display.markup import Html, join, strong, tag
from horsesense.horse.exact.turns import optimum, turns_with_gap
from horsesense.horse.rules import MAP_TURNS, skill_gap
from horsesense.live.apps.horse.maps import exact_map, map_key
from horsesense.live.apps.horse.turns import LETTERS
from horsesense.live.kit.charts import Axis, Chart, chance_axis, legend, verdict
from horsesense.live.kit.controls import Control, group, range_field
from horsesense.live.kit.panel import Panel, Params


def _edge(params: Params) -> float:
    """How much more often you make a shot than your rival does."""
    gap = float(params["gap"])
    return -gap if params["worse"] and gap else gap  # a slider would show -0.0


def _standing(edge: float) -> str:
    if not edge:
        return "evenly matched"
    side = "worse" if edge < 0 else "better"
    return f"{points(abs(edge), 0)} {side}"


class _Line(NamedTuple):
    """How the shots of a player with some edge are drawn."""

    edge: float
    colour: str
    width: float

    @property
    def dashed(self) -> bool:
        return self.edge == 0


def _lines(edge: float) -> list[_Line]:
    """Equal shooters, and each side of the gap. The reader's side is the last, and the boldest."""
    if not edge:
        return [_Line(0, "ink", 3)]
    theirs, mine = ("blue", "orange") if edge < 0 else ("orange", "blue")
    return [_Line(0, "muted", 1.5), _Line(-edge, theirs, 1.5), _Line(edge, mine, 3.5)]


def _advice(edge: float, letters: int) -> Html:
    """Which shot to call, and how many turns it takes."""
    best, turns = optimum(edge, letters)
    if edge < 0:
        call = join(strong(f"a shot that you make {percent(best)} of the time"), ": it takes ")
    elif edge > 0:
        call = join(strong("your surest shot"), ": one that you never miss takes ")
    else:
        call = join(strong("the easiest shot"), " that can still be missed: you can get close to ")
    unit = "turn" if turns == 1 else "turns"
    length = strong(f"{amount(turns)} {unit}")
    return verdict(f"When you are {_standing(edge)}, call ", call, length, ".")


def _curves(edge: float, letters: int, p1: float | None) -> Html:
    """The turns against your chance, with dots at the best shot and at your own, `p1`."""
    best, fewest = optimum(edge, letters)
    top = max(MAP_TURNS * letters, 2.5 * fewest)
    chart = Chart(chance_axis("Your chance, p₁"), Axis("Expected turns", 0, top))
    lines = _lines(edge)
    chances = [i / 200 for i in range(1, 200)]
    for line in lines:
        curve = ((p, turns_with_gap(p, line.edge, letters)) for p in chances)
        chart.line(curve, line.colour, line.width, dashed=line.dashed)
    chart.dot(best, fewest, lines[-1].colour)
    if p1 is not None and 0 <= p1 - edge <= 1:
        own = min(turns_with_gap(p1, edge, letters), top)
        chart.dot(p1, own, "ink")
        chart.label(p1, own, "your shot", lift=14)
    return join(
        chart.html("Expected turns against your chance, with the best shot marked"),
        legend(*((_standing(line.edge), line.colour, line.dashed) for line in lines)),
    )


def _lines_on_map(edge: float, letters: int) -> Html:
    chart = exact_map(letters)
    for line in _lines(edge):
        ends = [(0, -line.edge), (1, 1 - line.edge)]
        chart.line(ends, "paper", line.width + 2)
        chart.line(ends, line.colour, line.width, dashed=line.dashed)
    picture = chart.html("The shots open to each shooter, as lines on the map of expected turns")
    return tag("div", picture, map_key(letters), id="live-lines")


def _view(params: Params) -> Html:
    edge = _edge(params)
    letters = params["letters"]
    return join(
        _advice(edge, letters), _curves(edge, letters, params["p1"]), _lines_on_map(edge, letters)
    )


def _set_edge(_: Params, edge: object) -> Params:
    return {"gap": edge, "worse": skill_gap(edge) <= 0}


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    """One slider sets both the gap and which side of it you are on."""
    edge = _edge(params)
    both = range_field("gap", "Gap", edge, (-0.5, 0.5, 0.01), _standing(edge))
    return join(group(both), group(controls["letters"]), result)


GAP = Panel(
    "The best shot for a skill gap",
    (
        Control("gap", 0.1, lambda gap: abs(skill_gap(gap))),
        Control("worse", True, lambda worse: flag(worse, "worse")),
        Control("p1", None, lambda p1: None if optional(p1) is None else chance(p1, "p1")),
        LETTERS,
    ),
    _view,
    actions={"gap": _set_edge},
    layout=_layout,
)
