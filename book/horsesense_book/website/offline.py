"""The service worker that keeps the site for use without a network."""

import json
import re
from pathlib import Path

from horsesense_book.chapters.sources import files_in, fingerprint
from horsesense_book.website.bundles import MODULES, SCRIPTS

# Files that the themes bring and no page loads.
_UNUSED = ("*.map", "*.ttf", "*.txt", "*macros.html", "fontawesome.js", "locales/*/*/*")
# worker.js keeps the image of Python's memory by itself.
_NOT_KEPT = (*_UNUSED, "image.bin")
# The theme's style sheet imports basic.css, and its icons are in this font.
_IMPORTED = ("_static/basic.css", "_static/vendor/fontawesome/webfonts/fa-solid-900.woff2")


def _service_worker() -> str:
    """The worker with its one import written out, since not all browsers take it as a module."""
    shared = (MODULES / "copies.js").read_text("utf-8").replace("export const", "const")
    worker = (SCRIPTS / "offline.js").read_text("utf-8")
    return re.sub(r"(?m)^import .*\n", lambda _: shared, worker)


def write_offline(site: Path, apps: list[str], extras: dict[str, list[str]]) -> None:
    """Write the worker, and a list with the checksum and size of each file that it may keep."""
    folders = (site / name for name in ("book", "notebooks", "figures", "_images", "_static"))
    paths = [site / name for name in ("index.html", "search.html", "searchindex.js")]
    paths += [path for folder in folders for path in files_in(folder)]
    files = {
        path.relative_to(site).as_posix(): (fingerprint([path]), path.stat().st_size)
        for path in paths
        if not any(path.match(pattern) for pattern in _NOT_KEPT)
    }
    extras = extras | {
        "page": sorted({*_IMPORTED, *extras["page"]}),
        "downloads": [name for name in files if name.startswith("figures/")],
    }
    listing = {"files": files, "apps": apps, "extras": extras}
    (site / "offline.json").write_text(json.dumps(listing))
    (site / "offline.js").write_bytes(_service_worker().encode())
