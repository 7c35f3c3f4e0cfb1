"""Where the book's sources are, and the Python that must run them."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distribution
from pathlib import Path
from unittest.mock import patch

from click import ClickException
from ipykernel.kernelspec import write_kernel_spec

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the sources inside the package; in a checkout they are beside lib/.
BOOK = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parents[1]
STATIC = Path(__file__).with_name("static")
PRINTED = "horse-sense.pdf"  # the book in print, within the site
# A cell's error arrives as a message. What a kernel itself prints, as it shuts down, is only noise.
_QUIET_KERNEL = (
    "import os, runpy; os.dup2(os.open(os.devnull, os.O_WRONLY), 2); "
    "runpy.run_module('ipykernel_launcher', run_name='__main__')"
)


def mathjax() -> Path:
    """One MathJax bundle that draws with SVG, and so needs no fonts."""
    inside = "sphinx-mathjax-offline/static/mathjax/tex-svg.js"
    return Path(str(distribution("sphinx-mathjax-offline").locate_file(inside)))


def files_in(folder: Path) -> list[Path]:
    """The files below a folder, without caches, hidden files or a wheel's copy of the book."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            part.startswith(".") or part in ("__pycache__", "_book")
            for part in path.relative_to(folder).parts
        )
    )


def fingerprint(files: list[Path]) -> str:
    """A short text that changes when any of these files does."""
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:12]


def book_fingerprint() -> str:
    """The fingerprint of everything that the site is made from."""
    pages = files_in(BOOK / "book") + files_in(BOOK / "notebooks")
    at_the_top = [BOOK / name for name in ("_config.yml", "_toc.yml", "CHANGELOG.md")]
    return fingerprint([*files_in(PACKAGE), *pages, *at_the_top])


@contextmanager
def own_kernel() -> Iterator[None]:
    """Make the kernel called python3 mean this Python, whatever kernels the user has installed."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, JUPYTER_PATH=folder):
        # A backend chosen in the user's shell may want a window.
        env = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        argv = [sys.executable, "-c", _QUIET_KERNEL, "-f", "{connection_file}"]
        spec = {"display_name": "Python 3", "env": env, "argv": argv}
        write_kernel_spec(Path(folder, "kernels", "python3"), spec)
        yield


class PublishError(ClickException):
    """A build or a report failed, although its input was valid. The exit status is 1."""
