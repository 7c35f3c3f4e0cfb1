"""The files that keep panels alive on a static site."""

import gzip
import json
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from importlib.metadata import files as installed_files
from pathlib import Path

from horsesense.live.embed import FRONT_END
from horsesense.publish.editor import write_editor
from horsesense.publish.npm import npm_files
from horsesense.publish.sources import PACKAGE, files_in, fingerprint

PYODIDE_VERSION = "314.0.8"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
_PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
_PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
_PAGE_SCRIPTS = {
    "host.js": ("panel.js", "python.js", "host.js"),
    "cells.js": ("python.js", "cell.js", "parameters.js", "cells.js", "work.js"),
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


@cache
def live_folder() -> str:
    """Where under _static the scripts go. It changes with them, so no cache holds stale ones."""
    return f"live/{fingerprint(files_in(PACKAGE))}{'' if pyodide_files() else '-cdn'}"


def _source(name: str) -> str:
    return (FRONT_END / name).read_text(encoding="utf-8")


def _archive(path: Path) -> None:
    """The part of the package that can run in a browser, and what turns its Markdown into HTML."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files_in(PACKAGE):
            if file.suffix == ".py" and file.parent.name not in ("publish", "cli"):
                archive.write(file, file.relative_to(PACKAGE.parent))
        for library in ("markdown-it-py", "mdurl"):
            for each in installed_files(library) or ():
                if each.suffix == ".py" or each.name.startswith("LICENSE"):
                    archive.writestr(str(each), each.read_binary())


def _memory_image(files: dict[str, bytes], archive: Path) -> bytes | None:
    """Python's memory once the panels are imported, gzipped; None if Node cannot make it."""
    if (node := shutil.which("node")) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        command = [node, str(FRONT_END / "image.mjs"), folder, str(archive), json.dumps(_PYTHON)]
        if subprocess.run(command, capture_output=True, check=False).returncode:
            return None
        return gzip.compress(Path(folder, "image").read_bytes(), 6, mtime=0)


def write_runtime(site: Path) -> list[str]:
    """Add the scripts, the package and Pyodide to a built site, and return their addresses."""
    live = site / "_static" / live_folder()
    shutil.rmtree(live.parent, ignore_errors=True)
    live.mkdir(parents=True)
    for script, parts in _PAGE_SCRIPTS.items():
        joined = "".join(map(_source, parts)).replace("export default { render };\n", "")
        (live / script).write_text(f'(() => {{\n"use strict";\n{joined}}})();\n', encoding="utf-8")
    write_editor(live / "editor")
    _archive(live / "horsesense.zip")
    setup: dict[str, object] = {"pyodide": PYODIDE_CDN, "scripts": "mjs", "sizes": {}}
    addresses = [PYODIDE_CDN + name for name in _PYODIDE_FILES]
    if files := pyodide_files():
        folder = f"pyodide-{PYODIDE_VERSION}/"
        # Many hosts have no type for .mjs, and a browser will not run a module without one.
        served = {folder + name.replace(".mjs", ".js"): data for name, data in files.items()}
        (site / "_static" / folder).mkdir(exist_ok=True)
        for name, data in served.items():
            (site / "_static" / name).write_bytes(data)
        addresses = [f"_static/{name}" for name in served]
        sizes = {f"../../{name}": len(data) for name, data in served.items() if name[-3:] != ".js"}
        setup = {"pyodide": f"../../{folder}", "scripts": "js", "sizes": sizes}
        if image := _memory_image(files, live / "horsesense.zip"):
            # Not .gz, which some hosts would unpack on the way.
            setup["image"], sizes["python.image"] = "python.image", len(image)
            (live / "python.image").write_bytes(image)
    (live / "worker.js").write_text(
        f"const SETUP = {json.dumps(setup | _PYTHON)};\n{_source('worker.js')}", encoding="utf-8"
    )
    return addresses + [path.relative_to(site).as_posix() for path in files_in(live)]
