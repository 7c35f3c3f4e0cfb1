"""Files of a chapter's figures and tables. They are made in its kernel, which has the figures."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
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
_DARK_TWINS = dict(PALETTE.values())  # for each colour of a light page, that of a dark one
_COLOUR_PROPERTIES = {
    Text: ["color"],
    Line2D: ["color", "markerfacecolor", "markeredgecolor"],
    Patch: ["facecolor", "edgecolor"],
}
_ROW_HEIGHT = 0.3  # of a table, in inches


def twin_name(png: bytes) -> str:
    """The file that has this picture in the colours of a dark page."""
    return f"{hashlib.sha256(png).hexdigest()}-dark.png"


@dataclass(frozen=True)
class _Saver:
    """Is told of each exhibit that a chapter shows, and writes its files."""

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
    figure = Figure(figsize=(WIDTH, _ROW_HEIGHT * len(rows)), layout="constrained")
    ax = figure.subplots()
    ax.set_axis_off()
    cells = ax.table(rows, cellLoc="center", bbox=Bbox.unit(), edges="B")
    cells.auto_set_column_width(range(len(rows[0])))
    for (row, _), cell in cells.get_celld().items():
        cell.set(edgecolor=light("grid") if row else INK)
    return figure


def darken(figure: Figure) -> None:
    """Swap each colour of the palette for its dark-page twin. Other colours stay."""
    artists = set(figure.findobj())
    for text in figure.findobj(Text):
        if box := text.get_bbox_patch():  # findobj passes over these
            artists.add(box)
    for artist in artists:
        _darken_artist(artist)


def _darken_artist(artist: Artist) -> None:
    for kind, names in _COLOUR_PROPERTIES.items():
        if isinstance(artist, kind):
            for name in names:
                artist.set(**{name: _dark_twin(plt.getp(artist, name))})
    # A collection has a list of colours, unless it takes them from a colour map.
    if isinstance(artist, Collection) and artist.get_array() is None:
        for name in ("facecolor", "edgecolor"):
            twins = [_dark_twin(colour) for colour in plt.getp(artist, name)]
            artist.set(**{name: np.array(twins).reshape(-1, 4)})


def _dark_twin(colour: Any) -> Any:
    rgba = to_rgba(colour)
    opacity = rgba[3]
    if opacity == 0:
        return colour
    return to_rgba(_DARK_TWINS.get(to_hex(rgba), rgba), opacity)
