"""The site's scripts, as the files that a browser gets.

They are written as modules. esbuild makes each page's into one plain script, which runs before the
page is drawn and so misses no tap. A build without npm serves the modules as they are.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from horsesense.live.embed import FRONT_END
from horsesense_book.chapters.sources import PublishError
from horsesense_book.website.npm import node_modules

SCRIPTS = Path(__file__).with_name("scripts")
MODULES = SCRIPTS / "modules"
# A page loads just one of these.
_FOR_PAGES = ("book.js", "recorded.js", "host.js", "chapter.js")
_FOR_LATER = ("worker.js", "editor.js")


def _modules(setup: dict[str, object]) -> dict[str, bytes]:
    """The site's own modules, the panels' beside them, and what the build tells the worker."""
    paths = [*MODULES.glob("*.js"), *FRONT_END.glob("*.js")]
    files = {path.name: path.read_bytes() for path in paths}
    return files | {"setup.js": f"export default {json.dumps(setup)};\n".encode()}


def _esbuild(packages: Path, folder: str, *arguments: str) -> None:
    program = ["node", str(packages / "esbuild" / "bin" / "esbuild")]
    options = ["--bundle", "--minify", "--target=es2022", "--outdir=bundles"]
    run = subprocess.run(
        [*program, *options, *arguments],
        cwd=folder,
        env=os.environ | {"NODE_PATH": str(packages)},
        capture_output=True,
        check=False,
    )
    if run.returncode:
        raise PublishError(f"the scripts have an error:\n{run.stderr.decode(errors='replace')}")


def _licences(packages: Path, report: Path) -> bytes:
    """A comment with the licence of each package that esbuild's report names."""
    inputs = json.loads(report.read_bytes())["inputs"]
    sources = [(report.parent / name).resolve() for name in inputs]
    used = {folder for source in sources for folder in source.parents}
    files = (path for path in sorted(packages.resolve().rglob("LICENSE")) if path.parent in used)
    texts = dict.fromkeys(path.read_bytes() for path in files)
    return b"/*\n" + b"\n".join(texts) + b"*/\n"


def scripts(setup: dict[str, object]) -> dict[str, bytes]:
    """The files by name. The worker imports `setup`."""
    modules = _modules(setup)
    packages = node_modules()
    if packages is None:
        return modules
    with tempfile.TemporaryDirectory() as folder:
        for name, source in modules.items():
            Path(folder, name).write_bytes(source)
        own_address = "--define:import.meta.url=document.currentScript.src"
        _esbuild(packages, folder, *_FOR_PAGES, "--format=iife", own_address)
        _esbuild(packages, folder, *_FOR_LATER, "--format=esm", "--metafile=report.json")
        bundles = {path.name: path.read_bytes() for path in Path(folder, "bundles").iterdir()}
        bundles["editor.js"] += _licences(packages, Path(folder, "report.json"))
    return bundles
