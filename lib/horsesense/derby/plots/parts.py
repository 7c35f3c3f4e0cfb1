"""What the derby's figures share."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.legend_handler import HandlerTuple
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from horsesense._core.checks import InputError
from horsesense._core.words import dollars
from horsesense._display.figures import (
    legend_above,
)
from horsesense._display.palette import horse_colour, light
from horsesense.derby.rules import HORSES

HORSE_AXIS = (1.4, 12.6)  # the limits that leave room for a bar at 2 and at 12


def _tick_in_dollars(amount: float, _place: int) -> str:
    # Between two plain dollar signs, matplotlib would see a formula.
    return dollars(amount).removesuffix(".00").replace("$", r"\$")


DOLLARS = FuncFormatter(_tick_in_dollars)


def colour_of(horse: int) -> str:
    """A horse's colour, on white paper."""
    return light(horse_colour(horse))


def legend_of_all_colours(ax: Axes, label: str, **options: Any) -> None:
    """The legend, led by a stripe of every horse's colour for what is drawn in them."""
    handles, labels = ax.get_legend_handles_labels()
    stripe = tuple(Patch(color=colour_of(horse), lw=0) for horse in HORSES[:6])
    side_by_side = {tuple: HandlerTuple(ndivide=None, pad=0)}
    entries = {"handles": [stripe, *handles], "labels": [label, *labels]}
    legend_above(ax, 1 + len(labels), handler_map=side_by_side, **entries, **options)


def by_horse(figures: Any, name: str) -> dict[int, Any]:
    """A figure for each horse, from a dictionary or a Series."""
    if not hasattr(figures, "keys") or set(figures.keys()) != set(HORSES):
        raise InputError(
            f"{name} must have a figure for each horse; pass one such as a result's win"
        )
    return dict(figures.items())
