"""What all the figures share: their size, their axes and their files."""

import io
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from horsesense._display.palette import light

# At this width, in inches, the default type is still readable when a figure is shrunk to a phone.
WIDTH = 4.8
_DOTS_PER_INCH = 220
INK, PAPER, MUTED = light("ink"), light("paper"), light("muted")


def styled(ax: Axes | None, x: str, y: str, *, height: float = 3.2, grid: bool = True) -> Axes:
    """The given axes, or new ones, labelled and with less ink."""
    if ax is None:
        ax = plt.subplots(figsize=(WIDTH, height), layout="constrained")[1]
    ax.set(xlabel=x, ylabel=y, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    if grid:
        ax.grid(axis="y", color=light("grid"), linewidth=0.8)
    return ax


def new_axes(rows: int, columns: int, height: float, **options: Any) -> Any:
    """A grid of axes in a figure of the usual width."""
    return plt.subplots(rows, columns, figsize=(WIDTH, height), layout="constrained", **options)[1]


def percent_axis(axis: Any) -> None:
    """Label an axis of chances in percent."""
    axis.set_major_formatter(lambda chance, _: f"{100 * chance:.4g}%")
    axis.get_major_locator().set_params(steps=[1, 2, 5, 10], nbins=6)


def write(ax: Axes, place: Any, text: object, offset: Any = (0, 0), **style: Any) -> None:
    """Small text, centred on a place or on an `offset` in points from it."""
    note = ax.annotate(str(text), place, offset, textcoords="offset points", parse_math=False)
    note.set(**{"size": 9, "ha": "center", "va": "baseline" if any(offset) else "center"} | style)


def legend_above(ax: Axes, columns: int = 2, **options: Any) -> None:
    """A legend that can never cover the data."""
    ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=columns,
        frameon=False,
        columnspacing=1.2,
        **options,
    )


def picture(figure: Figure, kind: str = "png") -> bytes:
    """The figure as a PNG or SVG file that is the same on every run."""
    buffer, unstamped = io.BytesIO(), {"Software": None} if kind == "png" else {"Date": None}
    # A figure that does not lay itself out may have labels beyond its edge.
    edge = "tight" if figure.get_layout_engine() is None else None
    with plt.rc_context({"svg.hashsalt": "horsesense"}):
        figure.savefig(
            buffer, format=kind, dpi=_DOTS_PER_INCH, metadata=unstamped, bbox_inches=edge
        )
    return buffer.getvalue()
