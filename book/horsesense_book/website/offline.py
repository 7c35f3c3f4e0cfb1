"""The service worker that keeps the site for use without a network."""

import json
from pathlib import Path

from horsesense_book.chapters.sources import files_in, fingerprint
from horsesense_book.website.bundles import SCRIPTS

# Files that the themes bring and no page loads.
_UNUSED = ("*.map", "*.ttf", "*.txt", "*macros.html", "fontawesome.js", "locales/*/*/*")
# The theme's style sheet imports basic.css, and its icons are in this font.
_IMPORTED = ("_static/basic.css", "_static/vendor/fontawesome/webfonts/fa-solid-900.woff2")


def write_offline(site: Path, apps: list[str], extras: dict[str, list[str]]) -> None:
    """Write the worker, and a list with the checksum and size of each file that it may keep."""
    folders = (site / name for name in ("book", "notebooks", "_images", "_static"))
    paths = [site / name for name in ("index.html", "search.html", "searchindex.js")]
    paths += [path for folder in folders for path in files_in(folder)]
    files = {
        path.relative_to(site).as_posix(): (fingerprint([path]), path.stat().st_size)
        for path in paths
        if not any(map(path.match, (*_UNUSED, "image.bin")))
    }
    for_pages = sorted({*_IMPORTED, *extras["page"]})
    listing = {"files": files, "apps": apps, "extras": extras | {"page": for_pages}}
    (site / "offline.json").write_text(json.dumps(listing))
    (site / "offline.js").write_bytes((SCRIPTS / "offline.js").read_bytes())
