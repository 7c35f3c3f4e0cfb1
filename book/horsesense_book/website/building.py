"""Build the website with Jupyter Book, and put it in place."""

import errno
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen

from horsesense import InputError
from horsesense_book.chapters.kernels import own_kernel_path
from horsesense_book.chapters.sources import BOOK, PublishError, book_fingerprint
from horsesense_book.writing import check_writable, write_whole

FAILED = "\n=== Horse Sense ===\n"  # on each side of a chapter's error, among Sphinx's tracebacks
_STAMP = "horsesense-build.txt"
_LISTING = "horsesense-files.txt"


def is_current(site: Path) -> bool:
    """Whether a folder holds a site built from the sources as they are now."""
    return (site / _STAMP).is_file() and (site / _STAMP).read_text() == book_fingerprint()


def _failure(errors: str) -> PublishError:
    """Why a build failed. Sphinx's own messages are printed, if there is nothing plainer to say."""
    disk_full = os.strerror(errno.ENOSPC)
    if disk_full in errors:
        return PublishError(f"the book did not build: {disk_full}")
    if FAILED in errors:
        return PublishError(errors.split(FAILED)[1].strip())
    print(errors, file=sys.stderr)
    return PublishError("the book did not build; the messages above say why")


def _run(folder: str) -> None:
    """Have Jupyter Book build into a folder."""
    program = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    options = ["--path-output", folder, "--warningiserror", "--keep-going"]
    command = [*program, "build", str(BOOK), *options]
    with (
        own_kernel_path() as kernels,
        ThreadPoolExecutor(1) as pool,
        Popen(
            command,
            env=os.environ | {"JUPYTER_PATH": kernels},
            stdout=PIPE,
            stderr=PIPE,
            text=True,
            errors="replace",
        ) as run,
    ):
        assert run.stdout
        assert run.stderr
        reading = pool.submit(run.stderr.read)
        # Warnings and errors arrive on standard error. Of the rest, only these lines are news.
        for line in run.stdout:
            if "Executed notebook" in line or "Horse Sense: " in line:
                print(line.replace(f"{BOOK}/", "").replace("[mystnb]", "").strip(), flush=True)
        errors = reading.result()
    if run.returncode:
        raise _failure(errors)


def _check_room(site: Path, names: list[str]) -> None:
    """Refuse to write over a file of the user's."""
    for name in names:
        if (site / name).exists():
            raise InputError(f"the site needs the name {site / name}; move your file of that name")


def _remove(site: Path, names: set[str]) -> None:
    """Remove some of a site's files, and the folders that this leaves empty."""
    for name in names:
        path = site / name
        if path.resolve().is_relative_to(site) and path.is_file():
            path.unlink()
            with suppress(OSError):  # the folder holds more
                os.removedirs(path.parent)


def _install(built: Path, site: Path) -> list[str]:
    """Move a build's files in, and remove those of the build before. Any others are the user's."""
    files = (path for path in built.rglob("*") if path.is_file())
    names = sorted(path.relative_to(built).as_posix() for path in files)
    listing = site / _LISTING
    earlier = set(listing.read_text(encoding="utf-8").splitlines()) if listing.is_file() else set()
    if earlier:
        _check_room(site, [name for name in names if name not in earlier])
    write_whole(listing, "\n".join(sorted({*earlier, *names})).encode())  # in case of a stop
    # The stamp goes last, so that half a site does not pass for a current one.
    for name in sorted(names, key=lambda name: name == _STAMP):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(built / name, site / name)
    _remove(site, earlier.difference(names))
    write_whole(listing, "\n".join(names).encode())
    return names


def build(site: Path) -> list[str]:
    """Build from scratch, with warnings as errors, and return the names of the files written.

    An earlier site is replaced only on success.
    """
    site = site.resolve()
    check_writable(site, folder=True)
    check_writable(site.parent, folder=True)  # the build is made beside the site
    ours = (site / _LISTING).is_file() or (site / "_static" / "horsesense.css").is_file()
    if site.exists() and not ours and any(site.iterdir()):
        raise InputError(
            f"{site} holds something other than a Horse Sense site; choose an empty folder"
        )
    print("Building the book. It runs every chapter, which takes a minute or two.", flush=True)
    stamp = book_fingerprint()
    site.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".horsesense-", dir=site.parent) as folder:
        _run(folder)
        built = Path(folder, "_build", "html")
        (built / _STAMP).write_text(stamp)
        return _install(built, site)
