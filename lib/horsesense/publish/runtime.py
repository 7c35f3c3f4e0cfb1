"""The files that keep panels alive on a static site."""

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

from horsesense._io.files import write_whole
from horsesense.live.embed import FRONT_END, script
from horsesense.publish.editor import editor_files
from horsesense.publish.npm import npm_files
from horsesense.publish.sources import PACKAGE, files_in

PYODIDE_VERSION = "314.0.8"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
_PYODIDE_FOLDER = f"pyodide-{PYODIDE_VERSION}"
_PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
_PAGE_SCRIPTS = {
    "host.js": ("replay.js", "panel.js", "python.js", "host.js"),
    "cells.js": (
        "python.js",
        "saved.js",
        "cell.js",
        "attempt.js",
        "parameters.js",
        "cells.js",
        "earlier.js",
        "work.js",
    ),
}
_PYTHON = {
    "archive": "/horsesense.zip",
    "imports": "import sys; sys.path.insert(0, '/horsesense.zip')\n"
    "from horsesense.live.browser import handle, warm_up; warm_up()",
}


@cache
def pyodide_files() -> dict[str, bytes] | None:
    """Pyodide's core, or None if the site must load it from its CDN."""
    return npm_files("pyodide", PYODIDE_VERSION, _PYODIDE_SHA256, _PYODIDE_FILES)


def _archive() -> bytes:
    """The part of the package that can run in a browser, and the libraries that it needs there."""
    ours = (file for file in files_in(PACKAGE) if file.parent.name not in ("publish", "cli"))
    files = {
        f.relative_to(PACKAGE.parent).as_posix(): f.read_bytes() for f in ours if f.suffix == ".py"
    }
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
    if (node := shutil.which("node")) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        command = [node, str(FRONT_END / "image.mjs"), json.dumps(_PYTHON)]
        if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode:
            return None
        return Path(folder, "image").read_bytes()


def _served(name: str) -> str:
    """A name that any host will serve as it is. A .bin file is gzipped."""
    return f"{name}.bin" if ".asm." in name else name.replace(".mjs", ".js")


@cache
def _live_files() -> dict[str, bytes]:
    """The scripts, the editor, the package and its image, by their names in the live folder."""
    files, pyodide = {"horsesense.zip": _archive(), **editor_files()}, pyodide_files()
    for name, parts in _PAGE_SCRIPTS.items():
        joined = script(*parts).replace("export default { render };\n", "")
        files[name] = f'(() => {{\n"use strict";\n{joined}}})();\n'.encode()
    places: dict[str, list[object]] = {name: [PYODIDE_CDN + name] for name in _PYODIDE_FILES}
    for name, data in (pyodide or {}).items():
        places[name] = [f"../../{_PYODIDE_FOLDER}/{_served(name)}", len(data)]
    if pyodide and (image := _memory_image(pyodide | {"horsesense.zip": files["horsesense.zip"]})):
        files["image.bin"], places["image"] = (
            gzip.compress(image, mtime=0),
            ["image.bin", len(image)],
        )
    setup = json.dumps({"files": places, **_PYTHON})
    return files | {"worker.js": f"const SETUP = {setup};\n{script('worker.js')}".encode()}


@cache
def live_folder() -> str:
    """Where under _static the live files go. It changes when any of them does, and only then."""
    return f"live/{hashlib.sha256(b''.join(_live_files().values())).hexdigest()[:12]}"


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
    return {
        "start": [f"{live}worker.js", python[0]],
        "python": [f"{live}horsesense.zip", *python],
        "editor": [live + name for name in _live_files() if name.startswith("editor/")],
    }
