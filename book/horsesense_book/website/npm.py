"""Packages from npm, as a lock file pins them. npm checks them and caches them."""

import atexit
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from horsesense_book.chapters.sources import PublishError

_OPTIONS = (
    "--prefer-offline",
    "--ignore-scripts",
    "--include=optional",  # esbuild's program for this system is one of those
    "--no-audit",
    "--fetch-retries=1",
)


@cache
def node_modules(project: Path = Path(__file__).parent) -> Path | None:
    """A project's packages, until this program ends; None if npm is missing or cannot get them."""
    npm = shutil.which("npm")
    if npm is None:
        return None
    folder = Path(tempfile.mkdtemp(prefix="horsesense-npm-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in ("package.json", "package-lock.json"):
        shutil.copy(project / name, folder)
    run = subprocess.run([npm, "ci", *_OPTIONS], cwd=folder, capture_output=True, check=False)
    if b"EINTEGRITY" in run.stderr:
        raise PublishError("a package from npm does not have the checksum that the lock file gives")
    return None if run.returncode else folder / "node_modules"
