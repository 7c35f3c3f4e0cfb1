"""Run the notebooks, or those named as arguments, and store the outputs that nbval expects.

It draws the README's picture too.
"""

import sys

import nbformat
from nbclient import NotebookClient

from horsesense._io.files import write_whole
from horsesense.live.apps.derby.odds import ODDS, RACES, race_picture
from horsesense.live.embed import alone
from horsesense.publish.chapters import Chapter, chapter_names
from horsesense.publish.report import drop_widgets
from horsesense.publish.sources import own_kernel
from support import ROOT


def refresh(chapter: Chapter) -> None:
    """Store fresh outputs, without the timings and versions that would differ on every run."""
    notebook = chapter.read()
    metadata = dict(notebook.metadata)
    client = NotebookClient(
        notebook, record_timing=False, skip_cells_with_tag="", coalesce_streams=True
    )
    # What `interact` draws is stored as the cell's own output, as nbval sees it, and so is checked.
    client.comm_open_handlers.clear()
    client.log.setLevel("ERROR")
    client.execute(cwd=str(chapter.path.parent))
    notebook.metadata = metadata
    drop_widgets(notebook)
    write_whole(chapter.path, (nbformat.writes(notebook) + "\n").encode())


def readme_picture() -> str:
    """The last of a thousand races, beside their tally."""
    picture = race_picture(RACES.sampled(ODDS.changed({}, {})))
    return alone(picture[picture.index("<svg") : picture.rindex("</div>")]) + "\n"


if __name__ == "__main__":
    write_whole(ROOT / "book" / "race.svg", readme_picture().encode())
    with own_kernel():
        for name in sys.argv[1:] or chapter_names():
            refresh(Chapter(name))
            print("refreshed", name)
