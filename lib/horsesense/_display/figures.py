"""What all the figures share: their size, their axes and their files."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from horsesense._core.checks import InputError, of_kind
from horsesense._display.palette import light
from horsesense._display.placing import LabelPlacer

# At this width, in inches, the default type is still readable when a figure is shrunk to a phone.
WIDTH = 4.8
_DOTS_PER_INCH = 220
_POINTS_PER_INCH = 72

INK = light("ink")
PAPER = light("paper")
MUTED = light("muted")


def styled(ax: Axes | None, x: str, y: str, *, height: float = 3.2, grid: bool = True) -> Axes:
    """The given axes, or new ones, labelled and with less ink."""
    if ax is None:
        ax = new_axes(1, 1, height)
    ax = of_kind(ax, Axes, "ax", "one of the axes from plt.subplots()")
    ax.set(xlabel=x, ylabel=y, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    if grid:
        ax.grid(axis="y", color=light("grid"), linewidth=0.8)
    return ax


def new_axes(rows: int, columns: int, height: float, **options: Any) -> Any:
    """A grid of axes in a figure of the usual width."""
    _, axes = plt.subplots(rows, columns, figsize=(WIDTH, height), layout="constrained", **options)
    return axes


def so_many(axes: Any, count: int) -> list[Axes]:
    """The axes that were given for a figure of several parts, in a row."""
    row = list(np.ravel(axes))
    if len(row) != count:
        raise InputError(
            f"axes must be {count} axes, as from plt.subplots({count}), not {len(row)}"
        )
    return row


def percent_axis(axis: Any) -> None:
    """Label an axis of chances in percent."""
    axis.set_major_formatter(lambda chance, _: f"{100 * chance:.4g}%")
    axis.get_major_locator().set_params(steps=[1, 2, 5, 10], nbins=6)


def write(ax: Axes, place: Any, text: object, offset: Any = (0, 0), **style: Any) -> None:
    """Small text, centred on a place or on an `offset` in points from it."""
    note = ax.annotate(str(text), place, offset, textcoords="offset points", parse_math=False)
    usual = {"size": 9, "ha": "center", "va": "baseline" if any(offset) else "center"}
    note.set(**(usual | style))


def write_apart(ax: Axes, places: Sequence[Any], texts: Sequence[str], **style: Any) -> None:
    """Label some marked places, each where it covers the least. A far label gets a line."""
    if not places:
        return
    figure = ax.get_figure(root=True)
    assert figure
    figure.draw_without_rendering()  # which settles the size of the axes
    marks = ax.transData.transform(places) * _POINTS_PER_INCH / figure.dpi
    written = [_in_points(ax, text.get_window_extent()) for text in ax.texts]
    placer = LabelPlacer(_in_points(ax, ax.bbox), marks, written)
    for place, mark, text in zip(places, marks, texts, strict=True):
        offset, is_far = placer.place(mark, _size_of(ax, place, text, style))
        if is_far:
            _draw_leader(ax, place, offset, style.get("color"))
        write(ax, place, text, offset, va="center", **style)


def _size_of(ax: Axes, place: Any, text: str, style: dict[str, Any]) -> Any:
    """The width and height of a label, in points. It has to be written to be measured."""
    write(ax, place, text, va="center", **style)
    trial = ax.texts[-1]
    size = _in_points(ax, trial.get_window_extent()).size
    trial.remove()
    return size


def _draw_leader(ax: Axes, place: Any, offset: Any, colour: str | None) -> None:
    """Draw a thin line from a marked place to its label."""
    line: dict[str, Any] = {
        "arrowstyle": "-",
        "lw": 0.7,
        "color": colour,
        "shrinkA": 0,
        "path_effects": [withStroke(linewidth=2, foreground=PAPER)],
    }
    ax.annotate("", place, offset, textcoords="offset points", arrowprops=line, zorder=2.9)


def _in_points(ax: Axes, box: Bbox) -> Bbox:
    """A box that was measured in pixels, in points."""
    return Bbox(box.get_points() * _POINTS_PER_INCH / ax.figure.dpi)


def legend_above(ax: Axes, columns: int = 2, **options: Any) -> None:
    """A legend that can never cover the data, or a title."""
    legend = ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=columns,
        frameon=False,
        columnspacing=1.2,
        **options,
    )
    # A title keeps clear of inset axes, though not of a legend. So empty ones follow the legend.
    spacer = ax.inset_axes((0, 1, 1, 0.01), in_layout=False, navigate=False)
    spacer.set_axis_off()
    to_figure = ax.figure.transSubfigure.inverted
    spacer.set_axes_locator(lambda *_: legend.get_window_extent().transformed(to_figure()))


def picture(figure: Figure, kind: str = "png") -> bytes:
    """The figure as a PNG or SVG file that is the same on every run."""
    buffer = io.BytesIO()
    unstamped = {"Software": None} if kind == "png" else {"Date": None}
    # A figure that does not lay itself out may have labels beyond its edge.
    edge = "tight" if figure.get_layout_engine() is None else None
    with plt.rc_context({"svg.hashsalt": "horsesense"}):
        figure.savefig(
            buffer, format=kind, dpi=_DOTS_PER_INCH, metadata=unstamped, bbox_inches=edge
        )
    return buffer.getvalue()
