"""Print a page to PDF with Chromium, Chrome or Edge."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from ntpath import expandvars  # the only kind that takes brackets in a name
from pathlib import Path

import psutil

from horsesense import InputError
from horsesense_book.chapters.sources import PublishError

_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    *(
        f"{folder}/{name}.app/Contents/MacOS/{name}"
        for folder in ("/Applications", "~/Applications")
        for name in ("Google Chrome", "Chromium", "Microsoft Edge")
    ),
    *(
        f"${{{folder}}}/{program}"
        for program in (
            "Google/Chrome/Application/chrome.exe",
            "Microsoft/Edge/Application/msedge.exe",
        )
        for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
    ),
)
_PATIENCE = 180  # seconds
_SNAP = Path("/snap/bin/chromium")
_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def _browsers() -> list[str]:
    """The browser named in HORSESENSE_CHROMIUM, or else those in the usual places."""
    chosen = os.environ.get("HORSESENSE_CHROMIUM")
    places = [chosen] if chosen else (os.path.expanduser(expandvars(each)) for each in _BROWSERS)
    return list(filter(None, map(shutil.which, places)))


def find_chromium() -> str | None:
    """The first browser that may be able to print."""
    return next(iter(_browsers()), None)


def need_chromium(otherwise: str = "") -> None:
    """Refuse to begin on a PDF that could not be printed."""
    if find_chromium() is None:
        raise InputError(
            "a PDF needs Chromium or Chrome (or Edge), and none was found. Install one, or give "
            f"its path in HORSESENSE_CHROMIUM{otherwise}"
        )


def print_to_pdf(page: str) -> bytes:
    """The page as printed by the first browser that can."""
    failures = []
    for browser in _browsers():
        try:
            return _printed(browser, page)
        except (OSError, PublishError) as error:
            failures.append(f"{browser} could not print the page: {error}")
    raise PublishError("\n".join(failures))


def _printed(browser: str, page: str) -> bytes:
    # Ubuntu's Chromium is a snap, which has a /tmp of its own and cannot read hidden folders.
    parent = Path.home() if _SNAP.exists() else None
    with tempfile.TemporaryDirectory(
        prefix="horsesense-", dir=parent, ignore_cleanup_errors=True
    ) as folder:
        source, printed = Path(folder, "report.html"), Path(folder, "report.pdf")
        source.write_text(page, encoding="utf-8")
        command = [
            browser,
            "--headless",
            *_QUIET,
            f"--user-data-dir={Path(folder, 'profile')}",
            "--no-pdf-header-footer",
            "--generate-pdf-document-outline",
            "--virtual-time-budget=20000",  # lets the maths be typeset first
            f"--print-to-pdf={printed}",
            source.as_uri(),
        ]
        # Chromium will not start as root otherwise.
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.insert(1, "--no-sandbox")
        log = Path(folder, "browser.log")
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output)
        try:
            _wait_for(printed, process)
        finally:
            _end(process)
        if not _is_complete(printed):
            said = log.read_text(errors="replace").strip()[-300:]
            raise PublishError(said or "it ended without a whole PDF")
        return printed.read_bytes()


def _is_complete(pdf: Path) -> bool:
    try:
        return pdf.read_bytes().rstrip().endswith(b"%%EOF")
    except OSError:  # it is not begun, or Windows has it locked while it is written
        return False


def _wait_for(pdf: Path, process: subprocess.Popen[bytes]) -> None:
    """Chrome on macOS may go on running after it has printed, so the file is what is watched."""
    deadline = time.monotonic() + _PATIENCE
    while process.poll() is None and not _is_complete(pdf):
        if time.monotonic() > deadline:
            raise PublishError(f"it had not finished after {_PATIENCE} seconds")
        time.sleep(0.05)


def _end(process: subprocess.Popen[bytes]) -> None:
    """End a browser and all that it started, since the command may be a script that starts it."""
    if process.poll() is not None:
        return
    helpers = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for helper in helpers:
        with suppress(psutil.Error):
            helper.kill()
    process.wait()
