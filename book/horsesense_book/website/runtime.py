"""The files that keep panels and cells alive on a static site.

They go in a folder that is named by their contents, and `image.mjs` makes the same image from the
same files. So an address never changes its contents, and a change of text leaves Python where it
was.
"""

import gzip
import hashlib
import io
import json
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from importlib.metadata import files as installed_files
from pathlib import Path

from horsesense_book.chapters.sources import LIBRARY, PACKAGE, files_in
from horsesense_book.website.bundles import SCRIPTS, scripts
from horsesense_book.website.npm import node_modules
from horsesense_book.writing import write_whole

_PINS = json.loads(Path(__file__).with_name("package.json").read_bytes())["dependencies"]
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{_PINS['pyodide']}/full/"
_PYODIDE_FOLDER = f"pyodide-{_PINS['pyodide']}"
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
_PYTHON = {
    "archive": "/horsesense.zip",
    "imports": "import sys; sys.path.insert(0, '/horsesense.zip')\n"
    "from horsesense_book.page.answers import handle, warm_up; warm_up()",
}


@cache
def pyodide_files() -> dict[str, bytes] | None:
    """Pyodide's core, or None if the site must load it from its CDN."""
    if (packages := node_modules()) is None:
        return None
    return {name: (packages / "pyodide" / name).read_bytes() for name in _PYODIDE_FILES}


def _archive() -> bytes:
    """The library, the part of this package that runs in a browser, and what they need there."""
    in_page = [PACKAGE / "__init__.py", *files_in(PACKAGE / "page")]
    files = {}
    for package, paths in ((LIBRARY, files_in(LIBRARY)), (PACKAGE, in_page)):
        for path in paths:
            if path.suffix == ".py":
                files[path.relative_to(package.parent).as_posix()] = path.read_bytes()
    for library in ("charset-normalizer", "markdown-it-py", "mdurl"):
        for each in installed_files(library) or ():
            if each.suffix == ".py" or each.name.startswith("LICENSE"):
                files[str(each)] = each.read_binary()
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in sorted(files):  # with no dates, so that every build gives the same bytes
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _memory_image(files: dict[str, bytes]) -> bytes | None:
    """Python's memory once the panels are imported; None if Node cannot make it."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        command = ["node", str(SCRIPTS / "image.mjs"), json.dumps(_PYTHON)]
        if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode:
            return None
        return Path(folder, "image").read_bytes()


def _served(name: str) -> str:
    """A name that any host will serve as it is. A .bin file is gzipped."""
    return f"{name}.bin" if ".asm." in name else name.replace(".mjs", ".js")


@cache
def _live_files() -> dict[str, bytes]:
    """The scripts, the archive and its image, by their names in the live folder."""
    files, pyodide = {"horsesense.zip": _archive()}, pyodide_files()
    places: dict[str, list[object]] = {name: [PYODIDE_CDN + name] for name in _PYODIDE_FILES}
    for name, data in (pyodide or {}).items():
        places[name] = [f"../../{_PYODIDE_FOLDER}/{_served(name)}", len(data)]
    if pyodide and (image := _memory_image(pyodide | files)):
        files["image.bin"] = gzip.compress(image, mtime=0)
        places["image"] = ["image.bin", len(image)]
    return files | scripts({"files": places, **_PYTHON})


@cache
def live_folder() -> str:
    """Where under _static the live files go. It changes when any of them does, and only then."""
    contents = b"".join(data for _, data in sorted(_live_files().items()))
    return f"live/{hashlib.sha256(contents).hexdigest()[:12]}"


def write_runtime(site: Path) -> dict[str, list[str]]:
    """Add the live files and Pyodide to a built site. The result is their addresses, by use."""
    shutil.rmtree(site / "_static" / "live", ignore_errors=True)
    live, pyodide = f"_static/{live_folder()}/", f"_static/{_PYODIDE_FOLDER}/"
    for name, data in _live_files().items():
        write_whole(site / live / name, data)
    for name, data in (pyodide_files() or {}).items():
        packed = _served(name).endswith(".bin")
        write_whole(
            site / pyodide / _served(name), gzip.compress(data, mtime=0) if packed else data
        )
    python = [pyodide + _served(n) if pyodide_files() else PYODIDE_CDN + n for n in _PYODIDE_FILES]
    # A page names only its first module, so those that are not bundled are listed here.
    modules = [] if node_modules() else [live + n for n in _live_files() if n.endswith(".js")]
    return {
        "page": sorted(modules),
        "start": [f"{live}worker.js", python[0]],
        "python": [f"{live}horsesense.zip", *python],
        "editor": [f"{live}editor.js"],
    }
