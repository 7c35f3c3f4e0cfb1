"""The slow parts of a build are done side by side, while Sphinx reads its pages one by one.

They are the chapters, each in a kernel, and the live files, which Node makes. So threads will do,
and unlike Sphinx's own processes they work on every system.
"""

from multiprocessing.pool import AsyncResult, ThreadPool
from pathlib import Path
from typing import Any

import nbclient
import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util import logging

from horsesense_book.chapters.kernels import OwnKernel, interruptibly, saving_cell
from horsesense_book.website import live_cells, outputs
from horsesense_book.website.building import FAILED
from horsesense_book.website.pages import chapter_at
from horsesense_book.website.runtime import live_folder

_AT_ONCE = 4  # a kernel spends part of its time waiting, so this suits two cores as well


def _executed(app: Sphinx, page: str) -> str:
    """A chapter with the outputs that the site shows, marked so that MyST-NB leaves it as it is."""
    path = Path(app.env.doc2path(page))
    notebook = nbformat.read(path, as_version=4)
    live_cells.fit_to_site(notebook)
    folder = outputs.pictures_folder(app, page)
    folder.mkdir(parents=True, exist_ok=True)
    notebook.cells.insert(0, saving_cell(folder, twins=True))
    nbclient.execute(
        notebook,
        cwd=str(path.parent),
        timeout=app.config.nb_execution_timeout,
        kernel_manager_class=OwnKernel,
        # A kernel cuts up printed text by the clock, and MyST-NB would end a line at each cut.
        coalesce_streams=True,
    )
    notebook.metadata.setdefault("mystnb", {})["execution_mode"] = "off"
    return str(nbformat.writes(notebook))


class Ahead:
    """One build's work in hand. Each method answers one of Sphinx's events."""

    def __init__(self) -> None:
        self._chapters: dict[str, AsyncResult[str]] = {}

    def begin(self, app: Sphinx, _: BuildEnvironment, pages: list[str]) -> None:
        """Start on the pages that are about to be read."""
        self._pool = ThreadPool(_AT_ONCE)
        self._live: AsyncResult[Any] = self._pool.apply_async(live_folder)
        for page in filter(chapter_at, pages):
            self._chapters[page] = self._pool.apply_async(_executed, (app, page))
        self._pool.close()

    def read(self, _: Sphinx, page: str, source: list[str]) -> None:
        """Put a chapter that has run in the place of its file."""
        if page not in self._chapters:
            return
        try:
            source[0] = interruptibly(self._chapters.pop(page).get)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise SphinxError(f"{FAILED}{page}.ipynb failed. {error}{FAILED}") from None
        logging.getLogger(__name__).info(f"Horse Sense: {page} has run")

    def finish(self, *_: object) -> None:
        """Wait for the live files, whose address every page needs."""
        interruptibly(self._live.get)
