"""Build the website, and serve it on this computer."""

import errno
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os import PathLike
from pathlib import Path
from subprocess import PIPE, Popen

from horsesense._core.checks import InputError
from horsesense._io.files import check_writable, write_whole
from horsesense.publish.sources import BOOK, PublishError, book_fingerprint, own_kernel

_STAMP = "horsesense-build.txt"
_LISTING = "horsesense-files.txt"
# Windows takes this from its registry, where it is often wrong.
_TYPES = {".js": "text/javascript"}


def is_current(site: Path) -> bool:
    """Whether a folder holds a site built from the sources as they are now."""
    return (site / _STAMP).is_file() and (site / _STAMP).read_text() == book_fingerprint()


def _run(folder: str) -> None:
    program = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    options = ["--path-output", folder, "--warningiserror", "--keep-going"]
    command = [*program, "build", str(BOOK), *options]
    with (
        own_kernel(),
        ThreadPoolExecutor(1) as pool,
        Popen(command, stdout=PIPE, stderr=PIPE, text=True, errors="replace") as run,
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
        if (full := os.strerror(errno.ENOSPC)) in errors:
            raise PublishError(f"the book did not build: {full}")
        print(errors, file=sys.stderr)
        raise PublishError("the book did not build; the messages above say why")


def _install(built: Path, site: Path) -> list[str]:
    """Move a build's files in, and remove those of the build before. Any others are the user's."""
    names = sorted(p.relative_to(built).as_posix() for p in built.rglob("*") if p.is_file())
    listing = site / _LISTING
    earlier = set(listing.read_text(encoding="utf-8").splitlines()) if listing.is_file() else set()
    for name in names if earlier else ():
        if name not in earlier and (site / name).exists():
            raise InputError(f"the site needs the name {site / name}; move your file of that name")
    write_whole(listing, "\n".join(sorted({*earlier, *names})).encode())  # in case of a stop
    for name in sorted(names, key=lambda name: name == _STAMP):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(built / name, site / name)
    for path in (site / name for name in earlier.difference(names)):
        if path.resolve().is_relative_to(site) and path.is_file():
            path.unlink()
            with suppress(OSError):  # the folder holds more
                os.removedirs(path.parent)
    write_whole(listing, "\n".join(names).encode())
    return names


def build(site: Path) -> list[str]:
    """Build from scratch, with warnings as errors, and return the names of the files written.

    An earlier site is replaced only on success.
    """
    check_writable(site := site.resolve(), folder=True)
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


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: str | PathLike[str]) -> str:
        return _TYPES.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # there it would bind a port that is in use

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a reader leaving a page is no error
            super().handle_error(request, client_address)  # type: ignore[arg-type]


def server(site: Path, port: int) -> ThreadingHTTPServer:
    """A server for a folder, bound to this computer only."""
    try:
        return _Server(("127.0.0.1", port), partial(_Handler, directory=str(site.resolve())))
    except OSError as error:
        raise InputError(
            f"cannot serve on port {port}: {error.strerror}; choose another with --port"
        ) from None
