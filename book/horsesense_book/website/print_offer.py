"""The front page's link to the book in print, which can be made only once the rest is written."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from horsesense import InputError
from horsesense._display.markup import tag
from horsesense_book.chapters.chapter import chapter_names
from horsesense_book.chapters.sources import PRINTED, PublishError
from horsesense_book.reports.pdf import need_chromium
from horsesense_book.website.printed import printed_book

_BACK_MATTER = ("book/figures", "book/claims", "book/sources")


class Offer(nodes.raw):
    """The place for the link."""


class InPrint(SphinxDirective):
    """``{in-print}`` on the front page has the book printed, and offers it there."""

    def run(self) -> list[nodes.Node]:
        return [Offer(format="html")]


def write_offer(writer: HTML5Translator, node: Offer) -> None:
    """Write the link, if the PDF has been made."""
    words = None
    if "size" in node:
        link = tag("a", "Download the book as a PDF", href=f"../{PRINTED}", download=True)
        words = link, f" ({node['size'] / 1e6:.0f} MB), to read on paper."
    writer.body.append(tag("p", words, id="in-print") + "\n")
    raise nodes.SkipNode


def print_and_offer(app: Sphinx) -> tuple[()]:
    """Make the PDF, if it is wanted and a browser can print it, and write the front page again.

    It is called when Sphinx asks for further pages, and has none to give.
    """
    site = Path(app.outdir)
    root = app.config.root_doc
    front = app.env.get_and_resolve_doctree(root, app.builder)
    offer = front.next_node(Offer)
    if offer is None:
        return ()
    names = [*(f"notebooks/{name}" for name in chapter_names()), *_BACK_MATTER]
    app.builder.copy_image_files()  # type: ignore[attr-defined]
    try:
        need_chromium()
        data = printed_book(site, names, app.config.html_title, app.config.author)
    except (InputError, PublishError) as error:
        logging.getLogger(__name__).info(f"Horse Sense: WARNING, THE SITE HAS NO PDF: {error}")
        return ()
    (site / PRINTED).write_bytes(data)
    offer["size"] = len(data)
    app.builder.write_doc_serialized(root, front)
    app.builder.write_doc(root, front)
    return ()
