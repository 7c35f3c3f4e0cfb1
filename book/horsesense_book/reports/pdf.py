"""Print a page to PDF with Chromium, Chrome or Edge."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from ntpath import expandvars  # Windows' own, which takes the brackets in PROGRAMFILES(X86)
from pathlib import Path

import psutil

from horsesense import InputError
from horsesense_book.chapters.sources import PublishError

_ON_THE_PATH = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
]
_ON_MACOS = [
    f"{folder}/{name}.app/Contents/MacOS/{name}"
    for folder in ("/Applications", "~/Applications")
    for name in ("Google Chrome", "Chromium", "Microsoft Edge")
]
_ON_WINDOWS = [
    f"{folder}/{program}"
    for program in ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
    for folder in ("${PROGRAMFILES}", "${PROGRAMFILES(X86)}", "${LOCALAPPDATA}")
]
_PATIENCE = 180  # seconds
_END_OF_LOG = 300  # characters of a browser's output that an error quotes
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
    if chosen := os.environ.get("HORSESENSE_CHROMIUM"):
        places = [chosen]
    else:
        usual = _ON_THE_PATH + _ON_MACOS + _ON_WINDOWS
        places = [os.path.expanduser(expandvars(place)) for place in usual]
    programs = [shutil.which(place) for place in places]
    return [program for program in programs if program]


def find_chromium() -> str | None:
    """The first browser that may be able to print."""
    return next(iter(_browsers()), None)


def need_chromium(otherwise: str = "") -> None:
    """Refuse to begin on a PDF that could not be printed. `otherwise` ends the message."""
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
        source = Path(folder, "report.html")
        printed = Path(folder, "report.pdf")
        log = Path(folder, "browser.log")
        source.write_text(page, encoding="utf-8")
        command = _command(browser, source, printed, profile=Path(folder, "profile"))
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output)
        try:
            _wait_for(printed, process)
        finally:
            _end(process)
        if not _is_complete(printed):
            said = log.read_text(errors="replace").strip()[-_END_OF_LOG:]
            raise PublishError(said or "it ended without a whole PDF")
        return printed.read_bytes()


def _command(browser: str, source: Path, printed: Path, profile: Path) -> list[str]:
    command = [browser]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium will not start as root otherwise
    return [
        *command,
        "--headless",
        *_QUIET,
        f"--user-data-dir={profile}",
        "--no-pdf-header-footer",
        "--generate-pdf-document-outline",
        "--virtual-time-budget=20000",  # lets the maths be typeset first
        f"--print-to-pdf={printed}",
        source.as_uri(),
    ]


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
