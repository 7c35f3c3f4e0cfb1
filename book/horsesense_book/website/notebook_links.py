"""A chapter that is downloaded has no project around it, so its links must lead to the site.

They are written for the site as it is served on one's own computer. `downloads.js` changes them to
wherever the reader found it.
"""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import nbformat

from horsesense._display.site import LOCAL_ADDRESS
from horsesense_book.chapters.chapter import Chapter, chapter_names
from horsesense_book.writing import write_whole

_TO_A_PAGE = re.compile(
    r"""
    (?<=\]\()           # after the words of a Markdown link
    (?P<page>[\w./-]+)  # a relative path, which has no colon
    \.(?:md|ipynb)
    (?=[#)])            # up to its fragment, or its end
    """,
    re.VERBOSE,
)


def _on_the_site(link: re.Match[str]) -> str:
    return urljoin(f"{LOCAL_ADDRESS}notebooks/", f"{link['page']}.html")


def for_download(chapter: Chapter) -> Any:
    """The chapter's notebook, with its links to other pages as whole addresses."""
    notebook = chapter.read()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _TO_A_PAGE.sub(_on_the_site, cell.source)
    return notebook


def write_downloads(site: Path) -> None:
    """Put those notebooks where the theme's download buttons lead."""
    for name in chapter_names():
        text = nbformat.writes(for_download(Chapter(name)))
        write_whole(site / "_sources" / "notebooks" / f"{name}.ipynb", text.encode())
