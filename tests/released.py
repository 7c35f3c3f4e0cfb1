"""Copies of the released versions and of today's, and small sites built from them."""

import io
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from support import ROOT

RELEASES = ("c9aeba7", "eadff3e", "14f44c9")


def _git(*words):
    """What git prints, which is nothing if it or the history is missing."""
    if not shutil.which("git"):
        return b""
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, check=False).stdout


def released_names(release, *folders):
    """The files that a release had in these places."""
    return _git("ls-tree", "--name-only", release, *folders).decode().split()


def released_text(release, name):
    """One of a release's files."""
    return _git("show", f"{release}:{name}").decode()


def released_copy(folder, release):
    """Unpack a release into a folder."""
    archive = _git("archive", release) or pytest.skip(f"this copy lacks the history of {release}")
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def released_site(folder, release, chapter=False):
    """Build a release's small site, and return where it is."""
    return small_site(released_copy(folder, release), chapter)


def working_copy(folder):
    """Copy what the site is now built from."""
    for name in ("lib", "book", "notebooks"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("_config.yml", "CHANGELOG.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def small_site(folder, chapter):
    """Build a copy of the project with just the tracker, and perhaps a chapter."""
    (folder / "book" / "scorekeeper.webmanifest").unlink(missing_ok=True)
    toc = "format: jb-book\nroot: book/tracker\n"
    if chapter:
        toc += "parts:\n- chapters:\n  - file: notebooks/best-of\n"
    (folder / "_toc.yml").write_text(toc)
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder / "lib"), str(folder / "book")])}
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)
    return folder / "_build" / "html"
