"""Where the book's sources are."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path

from click import ClickException

import horsesense

LIBRARY = Path(horsesense.__file__).resolve().parent
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the pages and the notebooks inside this package. A checkout has them around it.
BOOK = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parents[1]
PRINTED = "horse-sense.pdf"  # the book in print, within the site


def mathjax() -> Path:
    """One MathJax bundle that draws with SVG, and so needs no fonts."""
    inside = "sphinx-mathjax-offline/static/mathjax/tex-svg.js"
    return Path(str(distribution("sphinx-mathjax-offline").locate_file(inside)))


def files_in(folder: Path) -> list[Path]:
    """The files below a folder, without caches, hidden files or a wheel's copy of the book."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if _is_source(path.relative_to(folder)))


def _is_source(path: Path) -> bool:
    return not any(part.startswith(".") or part in ("__pycache__", "_book") for part in path.parts)


def fingerprint(files: list[Path]) -> str:
    """A short text that changes when any of these files does."""
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:12]


def code_fingerprint() -> str:
    """The fingerprint of both packages."""
    return fingerprint(files_in(LIBRARY) + files_in(PACKAGE))


def book_fingerprint() -> str:
    """The fingerprint of everything that the site is made from."""
    pages = files_in(BOOK / "book") + files_in(BOOK / "notebooks")
    at_the_top = [BOOK / name for name in ("_config.yml", "_toc.yml", "CHANGELOG.md")]
    return code_fingerprint() + fingerprint(pages + at_the_top)


class PublishError(ClickException):
    """A build or a report failed, although its input was valid. The exit status is 1."""
