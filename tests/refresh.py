"""Run the notebooks, or those named as arguments, and store the outputs that nbval expects.

It draws the README's picture too.
"""

import sys
from urllib.request import urlopen

import nbformat
from bs4 import BeautifulSoup
from nbclient import NotebookClient

from horsesense.live.apps.derby.odds import ODDS, RACES, race_picture
from horsesense.live.kit.charts import drawing_still
from horsesense_book.chapters.chapter import Chapter, chapter_names
from horsesense_book.chapters.kernels import OwnKernel, drop_widgets
from horsesense_book.writing import write_whole
from support import ROOT


def refresh(chapter: Chapter) -> None:
    """Store fresh outputs, without the timings and versions that would differ on every run."""
    notebook = chapter.read()
    metadata = dict(notebook.metadata)
    client = NotebookClient(
        notebook,
        record_timing=False,
        skip_cells_with_tag="",
        coalesce_streams=True,
        kernel_manager_class=OwnKernel,
    )
    # What `interact` draws is stored as the cell's own output, as nbval sees it, and so is checked.
    client.comm_open_handlers.clear()
    client.log.setLevel("ERROR")
    client.execute(cwd=str(chapter.path.parent))
    notebook.metadata = metadata
    drop_widgets(notebook)
    write_whole(chapter.path, (nbformat.writes(notebook) + "\n").encode())


def readme_picture() -> bytes:
    """The last of a thousand races, beside their tally."""
    with drawing_still():
        picture = race_picture(RACES.sampled(ODDS.changed({}, {})))
    address = BeautifulSoup(picture, "html.parser").img["src"]
    return urlopen(address).read() + b"\n"


if __name__ == "__main__":
    write_whole(ROOT / "book" / "race.svg", readme_picture())
    for name in sys.argv[1:] or chapter_names():
        refresh(Chapter(name))
        print("refreshed", name)
