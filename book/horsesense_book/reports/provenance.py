"""What made a report or the site, so that its numbers can be had again."""

import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import distribution, version
from urllib.parse import urlencode

from horsesense import __version__
from horsesense_book.chapters.sources import BOOK


def commit() -> str:
    """Which commit this is, in brackets, if it runs from a checkout or was installed from one."""
    if (BOOK / ".git").exists() and shutil.which("git"):
        words = ["git", "describe", "--always", "--abbrev=10", "--exclude=*", "--dirty=, changed"]
        name = subprocess.run(words, cwd=BOOK, capture_output=True, text=True, check=False).stdout
    else:
        installed = json.loads(distribution("horsesense").read_text("direct_url.json") or "{}")
        name = installed.get("vcs_info", {}).get("commit_id", "")[:10]
    return f" (commit {name.strip()})" if name else ""


def made_with(seed: object = None, source: str = "") -> str:
    """A sentence with the versions on which the numbers and figures depend."""
    said = (
        f"Made with Horse Sense {__version__}{source}, Python {platform.python_version()}, "
        f"NumPy {version('numpy')} and matplotlib {version('matplotlib')}"
    )
    return f"{said}." if seed is None else f"{said}, from the seed {seed}."


def _as_typed(value: object) -> str:
    """A parameter's value as somebody would type it."""
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) or "[]"
    return "none" if value is None else str(value)


def command(chapter: str, values: dict[str, object], *options: str) -> str:
    """A report's command, quoted for this system's shell."""
    words = ["horsesense", "report", chapter]
    for name, value in values.items():
        words += ["-p", name, _as_typed(value)]
    words += options
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def class_link(chapter: str, values: dict[str, object]) -> str:
    """The chapter's address with these parameters, if HORSESENSE_SITE says where the site is."""
    site = os.environ.get("HORSESENSE_SITE", "").rstrip("/")
    if not site:
        return ""
    address = f"{site}/notebooks/{chapter}.html"
    without_spaces = {name: _as_typed(value).replace(", ", ",") for name, value in values.items()}
    query = urlencode(without_spaces, safe=",")
    return f"{address}?{query}" if query else address
