"""The Python packages that a page gets: ours at its start, and NumPy when a cell imports it."""

import io
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from importlib.metadata import files as installed_files
from pathlib import Path, PurePosixPath

from horsesense_book.chapters.sources import LIBRARY, PACKAGE, PublishError, files_in

NUMPY_PIN = Path(__file__).with_name("numpy-for-pyodide.txt")
_FOR_PYODIDE = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")


def _zipped(files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):  # with no dates, so that every build gives the same bytes
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _installed(*libraries: str) -> dict[str, bytes]:
    """The sources and the licences of some libraries that are pure Python."""
    files = (each for library in libraries for each in installed_files(library) or ())
    return {
        str(each): each.read_binary()
        for each in files
        if each.suffix == ".py" or each.name.startswith("LICEN")
    }


def own_archive() -> bytes:
    """The library, the part of this package that runs in a browser, and what they need there."""
    in_page = [
        PACKAGE / "__init__.py",
        *files_in(PACKAGE / "page"),
        *files_in(PACKAGE / "exercises"),
    ]
    files = _installed("charset-normalizer", "markdown-it-py", "mdurl")
    for package, paths in ((LIBRARY, files_in(LIBRARY)), (PACKAGE, in_page)):
        for path in paths:
            if path.suffix == ".py":
                files[path.relative_to(package.parent).as_posix()] = path.read_bytes()
    return _zipped(files)


def _is_needed(path: PurePosixPath) -> bool:
    """Whether a file of NumPy's is needed. Nearly half are its tests, or for compilers."""
    if path.parts[0].endswith(".dist-info"):
        return "licenses" in path.parts
    return path.suffix in (".py", ".so") and {"tests", "f2py"}.isdisjoint(path.parts)


@cache
def numpy_archive(pin: Path = NUMPY_PIN) -> bytes | None:
    """NumPy, and what reads workbooks; None if pip cannot get NumPy. pip checks and caches it."""
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    command += [*_FOR_PYODIDE, "--retries", "1", "--require-hashes", "--requirement", str(pin)]
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run([*command, "--dest", folder], capture_output=True, check=False)
        if b"DO NOT MATCH THE HASHES" in run.stderr:
            raise PublishError(f"NumPy does not have the checksum that {pin.name} gives")
        if run.returncode:
            return None
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            names = [name for name in wheel.namelist() if _is_needed(PurePosixPath(name))]
            files = {name: wheel.read(name) for name in names}
    return _zipped(files | _installed("openpyxl", "et-xmlfile"))
