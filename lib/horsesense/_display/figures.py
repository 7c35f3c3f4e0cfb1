"""What all the figures share: their size, their axes and their files."""

import io
from collections.abc import Sequence
from itertools import product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from horsesense._core.checks import InputError, of_kind
from horsesense._display.palette import light

# At this width, in inches, the default type is still readable when a figure is shrunk to a phone.
WIDTH = 4.8
_DOTS_PER_INCH = 220
INK, PAPER, MUTED = light("ink"), light("paper"), light("muted")


def styled(ax: Axes | None, x: str, y: str, *, height: float = 3.2, grid: bool = True) -> Axes:
    """The given axes, or new ones, labelled and with less ink."""
    if ax is None:
        ax = plt.subplots(figsize=(WIDTH, height), layout="constrained")[1]
    of_kind(ax, Axes, "ax", "one of the axes from plt.subplots()").set(
        xlabel=x, ylabel=y, axisbelow=True
    )
    ax.spines[["top", "right"]].set_visible(False)
    if grid:
        ax.grid(axis="y", color=light("grid"), linewidth=0.8)
    return ax


def new_axes(rows: int, columns: int, height: float, **options: Any) -> Any:
    """A grid of axes in a figure of the usual width."""
    return plt.subplots(rows, columns, figsize=(WIDTH, height), layout="constrained", **options)[1]


def so_many(axes: Any, count: int) -> list[Axes]:
    """The axes that were given for a figure of several parts, in a row."""
    if len(row := list(np.ravel(axes))) != count:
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
    note.set(**{"size": 9, "ha": "center", "va": "baseline" if any(offset) else "center"} | style)


def write_apart(ax: Axes, places: Sequence[Any], texts: Sequence[str], **style: Any) -> None:
    """Label some marked places, each where it covers the least. A far label gets a line."""
    if not places:
        return
    figure = ax.get_figure(root=True)
    assert figure
    figure.draw_without_rendering()  # which settles the size of the axes
    points, frame = ax.transData.transform(places) * 72 / figure.dpi, _in_points(ax, ax.bbox)
    taken = [Bbox([point - 6, point + 6]) for point in points]
    others = [_in_points(ax, text.get_window_extent()) for text in ax.texts]
    for place, point, text in zip(places, points, texts, strict=True):
        near = [Bbox([other - 16, other + 16]) for other in points if (other != point).any()]
        write(ax, place, text, va="center", **style)
        size = np.add(_in_points(ax, ax.texts[-1].get_window_extent()).size, 5)
        ax.texts[-1].remove()
        offsets = [
            np.array([side * (across + size[0] / 2), rise * size[1] / 2])
            for across, side, rise in product((6, -size[0] / 4, 30), (1, -1), range(-16, 17))
        ]
        boxes = [Bbox([point + offset - size / 2, point + offset + size / 2]) for offset in offsets]
        costs = [
            np.hypot(*np.maximum(abs(offset) - size / 2, 0))
            + abs(offset[1] - size[1] / 2) / 10
            + 12 * box.count_overlaps(others + near)
            + 1000 * box.count_overlaps(taken)
            + 500 * (not (frame.contains(*box.min) and frame.contains(*box.max)))
            for offset, box in zip(offsets, boxes, strict=True)
        ]
        offset, best = tuple(offsets[np.argmin(costs)]), boxes[np.argmin(costs)]
        taken.append(best)
        if not best.padded(10).contains(*point):
            line: dict[str, Any] = {
                "arrowstyle": "-",
                "lw": 0.7,
                "color": style.get("color"),
                "shrinkA": 0,
            }
            line["path_effects"] = [withStroke(linewidth=2, foreground=PAPER)]
            ax.annotate("", place, offset, textcoords="offset points", arrowprops=line, zorder=2.9)
        write(ax, place, text, offset, va="center", **style)


def _in_points(ax: Axes, box: Bbox) -> Bbox:
    return Bbox(box.get_points() * 72 / ax.figure.dpi)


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
    buffer, unstamped = io.BytesIO(), {"Software": None} if kind == "png" else {"Date": None}
    # A figure that does not lay itself out may have labels beyond its edge.
    edge = "tight" if figure.get_layout_engine() is None else None
    with plt.rc_context({"svg.hashsalt": "horsesense"}):
        figure.savefig(
            buffer, format=kind, dpi=_DOTS_PER_INCH, metadata=unstamped, bbox_inches=edge
        )
    return buffer.getvalue()
