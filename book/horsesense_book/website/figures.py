"""Figures and tables on the site: their files, and showing one again on another page."""

import hashlib
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.writers.html5 import HTML5Translator

from horsesense._core.words import slug
from horsesense._display.exhibits import SHOWN_WIDTH
from horsesense._display.markup import Html, join, tag
from horsesense._display.prose import with_subscripts
from horsesense_book.chapters.pictures import KINDS
from horsesense_book.chapters.sources import PublishError
from horsesense_book.writing import write_whole

_PNG_SIZE = struct.Struct(">16xII")  # a width and a height, after the 16 bytes that open the file


@dataclass(frozen=True)
class Image:
    """One theme's picture of a figure. `file` is its place in the site."""

    theme: str
    file: str
    height: int
    alt: str

    @classmethod
    def saved(cls, site: Path, theme: str, png: bytes, alt: str) -> "Image":
        """Write a picture into the site, under a name that comes from its contents."""
        file = f"_images/{hashlib.sha256(png).hexdigest()[:16]}.png"
        write_whole(site / file, png)
        width, height = _PNG_SIZE.unpack_from(png)
        return cls(theme, file, round(SHOWN_WIDTH * height / width), alt)

    def html(self, page: str) -> Html:
        """The picture as that page shows it."""
        return tag(
            "img",
            loading="lazy",
            src=relative_uri(page, self.file),
            class_=f"hs-{self.theme}",
            alt=self.alt,
            width=SHOWN_WIDTH,
            height=self.height,
        )


@dataclass(frozen=True)
class Exhibit:
    """A figure with its images, or a table. One with a name has an anchor and downloads.

    `live` says, in JSON, where a panel shows the same thing for the reader's numbers.
    """

    name: str | None
    caption: str
    images: tuple[Image, ...] = ()
    table: Html | None = None
    live: str | None = None

    @property
    def anchor(self) -> str | None:
        """What it is called in an address."""
        return slug(self.name) if self.name else None

    def html(self, page: str, home: Html | None = None, *, anchored: bool = True) -> Html:
        """The exhibit as that page shows it. Away from its chapter, the caption links `home`."""
        words = with_subscripts(self.caption)
        if home:
            number, _, rest = self.caption.partition(". ")
            words = join(number, " of ", home, " ", with_subscripts(rest))
        links = self._downloads(page) if self.name else None
        caption = tag("figcaption", words, links, class_="hs-caption")
        images = (image.html(page) for image in self.images)
        return tag(
            "figure",
            images,
            self.table,
            caption,
            id=self.anchor if anchored else None,
            class_="hs hs-figure",
            data_live=self.live,
        )

    def _downloads(self, page: str) -> Html:
        links = []
        for kind in KINDS:
            file = f"{self.anchor}.{kind}"
            address = relative_uri(page, f"figures/{file}")
            links += [" ", tag("a", kind.upper(), href=address, download=file)]
        return join(" ", tag("span", "Download:", links, class_="hs-downloads"))


class RepeatedFigure(nodes.raw):
    """It is filled in as its page is written, by when every chapter has been run."""


class ChapterFigure(SphinxDirective):
    """``{chapter-figure} its name`` shows a figure again."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return [RepeatedFigure(format="html", anchor=slug(self.arguments[0]))]


def _find(env: BuildEnvironment, anchor: str) -> tuple[str, Any]:
    """The chapter that has an exhibit, and the exhibit."""
    for chapter in sorted(page for page in env.found_docs if page.startswith("notebooks/")):
        for node in env.get_doctree(chapter).findall(nodes.raw):
            if "exhibit" in node and node["exhibit"].anchor == anchor:
                return chapter, node["exhibit"]
    raise PublishError(f"no chapter has a figure called {anchor}")


def write_repeated_figure(writer: HTML5Translator, node: RepeatedFigure) -> None:
    """Write the chapter's figure, with a link to it."""
    builder = writer.builder
    page = builder.current_docname
    chapter, exhibit = _find(builder.env, node["anchor"])
    address = f"{builder.get_relative_uri(page, chapter)}#{exhibit.anchor}"
    home = tag("a", f"“{builder.env.titles[chapter].astext()}”", href=address)
    # A heading of the same words has the anchor already.
    anchored = exhibit.anchor not in writer.document.ids
    writer.body.append(exhibit.html(page, home, anchored=anchored))
    raise nodes.SkipNode
