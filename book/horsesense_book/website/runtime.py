"""The files that keep panels and cells alive on a static site.

They go in a folder that is named by their contents, and `image.mjs` makes the same image from the
same files. So an address never changes its contents, and a change of text leaves Python where it
was.
"""

import gzip
import hashlib
import json
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from horsesense_book.website.archives import numpy_archive, own_archive
from horsesense_book.website.bundles import SCRIPTS, scripts
from horsesense_book.website.npm import node_modules
from horsesense_book.writing import write_whole

_PINS = json.loads(Path(__file__).with_name("package.json").read_bytes())["dependencies"]
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{_PINS['pyodide']}/full/"
_PYODIDE_FOLDER = f"pyodide-{_PINS['pyodide']}"
_LOCK = "pyodide-lock.json"
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    _LOCK,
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
    files = {name: (packages / "pyodide" / name).read_bytes() for name in _PYODIDE_FILES}
    # Its list of packages is for a CDN that the site never asks.
    lock = json.loads(files[_LOCK]) | {"packages": {}}
    return files | {_LOCK: json.dumps(lock).encode()}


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
    return f"{name}.bin" if ".asm." in name or name == _LOCK else name.replace(".mjs", ".js")


def _numpy_address(archive: bytes) -> str:
    """Where it goes under _static, which an edition that has the same NumPy leaves as it is."""
    return f"vendor/numpy-{hashlib.sha256(archive).hexdigest()[:12]}.zip"


@cache
def _live_files() -> dict[str, bytes]:
    """The scripts, the archive and its image, by their names in the live folder."""
    files, pyodide = {"horsesense.zip": own_archive()}, pyodide_files()
    places: dict[str, list[object]] = {name: [PYODIDE_CDN + name] for name in _PYODIDE_FILES}
    for name, data in (pyodide or {}).items():
        places[name] = [f"../../{_PYODIDE_FOLDER}/{_served(name)}", len(data)]
    if pyodide and (image := _memory_image(pyodide | files)):
        files["image.bin"] = gzip.compress(image, mtime=0)
        places["image"] = ["image.bin", len(image)]
    if numpy := numpy_archive():
        places["numpy"] = [f"../../{_numpy_address(numpy)}", len(numpy)]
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
    later = []
    if numpy := numpy_archive():
        later.append(f"_static/{_numpy_address(numpy)}")
        write_whole(site / later[0], numpy)
    python = [pyodide + _served(n) if pyodide_files() else PYODIDE_CDN + n for n in _PYODIDE_FILES]
    # A page names only its first module, so those that are not bundled are listed here.
    modules = [] if node_modules() else [live + n for n in _live_files() if n.endswith(".js")]
    return {
        "page": sorted(modules),
        "start": [f"{live}worker.js", python[0]],
        "python": [f"{live}horsesense.zip", *python],
        "editor": [f"{live}editor.js"],
        "numpy": later,
    }
