"""Figures and tables below a cell, with their numbers and captions.

An output is the same wherever its cell runs. Its metadata says what it is, under ``figure`` or
``table``, so that whoever publishes the notebook can give it an anchor and links to its files.
"""

import base64
from typing import TYPE_CHECKING, Protocol

from horsesense._display.markup import tag
from horsesense._display.output import emit, show
from horsesense._display.prose import with_subscripts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWN_WIDTH = 560  # in pixels
_TYPES = {"png": "image/png", "svg": "image/svg+xml"}
_names: dict[str, list[str]] = {"Figure": [], "Table": []}  # in the order first shown


class Watcher(Protocol):
    """Is given each exhibit once it has been shown, so that it can make files of it."""

    def figure(self, figure: "Figure", png: bytes, name: str | None) -> None: ...

    def table(self, cells: list[list[str]], name: str) -> None: ...

    def attachment(self, data: bytes, filename: str) -> None: ...


watchers: list[Watcher] = []


def numbered(kind: str, name: str | None, caption: str) -> str:
    """A caption behind its number. A name keeps its number when its cell is run again."""
    if name is None:
        return caption
    if name not in _names[kind]:
        _names[kind].append(name)
    return f"{kind} {_names[kind].index(name) + 1}. {caption}"


def data_address(data: bytes, kind: str) -> str:
    """A ``data:`` address, which holds the picture itself."""
    return f"data:{_TYPES[kind]};base64,{base64.b64encode(data).decode()}"


def show_figure(figure: "Figure", caption: str, alt: str, name: str | None) -> None:
    """Show a figure as two outputs, its picture and its caption, and close it."""
    from matplotlib.pyplot import close

    from horsesense._display.figures import picture

    caption = numbered("Figure", name, caption)
    png = picture(figure)
    # JupyterLab and its exports give a bare picture no description, so it comes as HTML too.
    image = tag("img", src=data_address(png, "png"), alt=alt, width=SHOWN_WIDTH)
    data = {"image/png": base64.b64encode(png).decode(), "text/html": str(image), "text/plain": alt}
    emit(data, {"image/png": {"width": SHOWN_WIDTH, "alt": alt}})
    words = tag("p", with_subscripts(caption), class_="hs hs-caption")
    show(words, caption, figure={"name": name, "caption": caption})
    for watcher in watchers:
        watcher.figure(figure, png, name)
    close(figure)
