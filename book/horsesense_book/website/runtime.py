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
    packages = node_modules()
    if packages is None:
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
        run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        return None if run.returncode else Path(folder, "image").read_bytes()


def _is_packed(name: str) -> bool:
    """Whether one of Pyodide's files is gzipped on the site."""
    return ".asm." in name or name == _LOCK


def _pyodide_address(name: str) -> str:
    """Where one of Pyodide's files goes under _static, by a name that any host serves as it is."""
    served = f"{name}.bin" if _is_packed(name) else name.replace(".mjs", ".js")
    return f"{_PYODIDE_FOLDER}/{served}"


def _numpy_address(archive: bytes) -> str:
    """Where it goes under _static, which an edition that has the same NumPy leaves as it is."""
    return f"vendor/numpy-{hashlib.sha256(archive).hexdigest()[:12]}.zip"


@cache
def _live_files() -> dict[str, bytes]:
    """The scripts, the archive and its image, by their names in the live folder."""
    files = {"horsesense.zip": own_archive()}
    # Where the worker finds each file, starting from that folder, and its size when unpacked.
    places: dict[str, dict[str, object]] = {}
    if pyodide := pyodide_files():
        for name, data in pyodide.items():
            places[name] = {"address": f"../../{_pyodide_address(name)}", "size": len(data)}
        if image := _memory_image(pyodide | files):
            files["image.bin"] = gzip.compress(image, mtime=0)
            places["image"] = {"address": "image.bin", "size": len(image)}
    else:
        for name in _PYODIDE_FILES:
            places[name] = {"address": PYODIDE_CDN + name}
    if numpy := numpy_archive():
        places["numpy"] = {"address": f"../../{_numpy_address(numpy)}", "size": len(numpy)}
    return files | scripts({"files": places, **_PYTHON})


@cache
def live_folder() -> str:
    """Where under _static the live files go. It changes when any of them does, and only then."""
    contents = b"".join(data for _, data in sorted(_live_files().items()))
    return f"live/{hashlib.sha256(contents).hexdigest()[:12]}"


def _write_pyodide(site: Path) -> dict[str, str]:
    """Add Pyodide to a site, if it is to have its own. The result is each file's address."""
    files = pyodide_files()
    if files is None:
        return {name: PYODIDE_CDN + name for name in _PYODIDE_FILES}
    addresses = {name: f"_static/{_pyodide_address(name)}" for name in files}
    for name, data in files.items():
        served = gzip.compress(data, mtime=0) if _is_packed(name) else data
        write_whole(site / addresses[name], served)
    return addresses


def _write_numpy(site: Path) -> list[str]:
    """Add NumPy to a site. The result has its address, or is empty if pip could not get it."""
    archive = numpy_archive()
    if archive is None:
        return []
    address = f"_static/{_numpy_address(archive)}"
    write_whole(site / address, archive)
    return [address]


def write_runtime(site: Path) -> dict[str, list[str]]:
    """Add the live files and Pyodide to a built site. The result is their addresses, by use."""
    shutil.rmtree(site / "_static" / "live", ignore_errors=True)
    live = f"_static/{live_folder()}"
    for name, data in _live_files().items():
        write_whole(site / live / name, data)
    pyodide = _write_pyodide(site)
    numpy = _write_numpy(site)
    # A page names only its first module, so the others are listed here if they are not bundled.
    modules = [f"{live}/{name}" for name in sorted(_live_files()) if name.endswith(".js")]
    return {
        "page": [] if node_modules() else modules,
        "start": [f"{live}/worker.js", pyodide["pyodide.mjs"]],
        "python": [f"{live}/horsesense.zip", *pyodide.values()],
        "editor": [f"{live}/editor.js"],
        "numpy": numpy,
    }
