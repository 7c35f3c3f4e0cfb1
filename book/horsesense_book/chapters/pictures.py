"""Files of a chapter's figures and tables. They are made in its kernel, which has the figures."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import Collection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from horsesense._core.words import slug
from horsesense._display import exhibits
from horsesense._display.figures import INK, WIDTH, picture
from horsesense._display.palette import PALETTE, light

KINDS = ("svg", "png")  # the files of a named figure or table
_DARK = dict(PALETTE.values())


def twin_name(png: bytes) -> str:
    """The file that has this picture in the colours of a dark page."""
    return f"{hashlib.sha256(png).hexdigest()}-dark.png"


@dataclass(frozen=True)
class _Saver:
    folder: Path
    twins: bool

    def figure(self, figure: Figure, png: bytes, name: str | None) -> None:
        if name:
            self.attachment(png, f"{slug(name)}.png")
            self.attachment(picture(figure, "svg"), f"{slug(name)}.svg")
        if self.twins:
            darken(figure)
            self.attachment(picture(figure), twin_name(png))

    def table(self, cells: list[list[str]], name: str) -> None:
        figure = _table_figure(cells)
        for kind in KINDS:
            self.attachment(picture(figure, kind), f"{slug(name)}.{kind}")

    def attachment(self, data: bytes, filename: str) -> None:
        (self.folder / filename).write_bytes(data)


def save_into(folder: str, *, twins: bool) -> None:
    """From now on write each named exhibit there, and with `twins` each figure's dark form too."""
    exhibits.watchers.append(_Saver(Path(folder), twins))


def _table_figure(rows: list[list[str]]) -> Figure:
    """A table, header first, as a figure to download."""
    figure = Figure(figsize=(WIDTH, 0.3 * len(rows)), layout="constrained")
    ax = figure.subplots()
    ax.set_axis_off()
    cells = ax.table(rows, cellLoc="center", bbox=Bbox.unit(), edges="B")
    cells.auto_set_column_width(range(len(rows[0])))
    for (row, _), cell in cells.get_celld().items():
        cell.set(edgecolor=light("grid") if row else INK)
    return figure


def _swapped(colour: Any) -> Any:
    rgba = to_rgba(colour)
    return to_rgba(_DARK.get(to_hex(rgba), rgba), rgba[3]) if rgba[3] else colour


def darken(figure: Figure) -> None:
    """Swap each colour of the palette for its dark-page twin. Other colours stay."""
    properties = {
        Text: ["color"],
        Line2D: ["color", "markerfacecolor", "markeredgecolor"],
        Patch: ["facecolor", "edgecolor"],
    }
    boxes = [text.get_bbox_patch() for text in figure.findobj(Text)]  # which findobj passes over
    for artist in {*figure.findobj(), *filter(None, boxes)}:
        for kind, names in properties.items():
            for name in names if isinstance(artist, kind) else ():
                artist.set(**{name: _swapped(plt.getp(artist, name))})
        if isinstance(artist, Collection) and artist.get_array() is None:
            for name in ("facecolor", "edgecolor"):
                artist.set(
                    **{name: np.array([_swapped(c) for c in plt.getp(artist, name)]).reshape(-1, 4)}
                )
