"""CodeMirror, the editor of the live cells, as modules that a browser loads without a bundler."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from horsesense._core.words import slug
from horsesense.live.embed import FRONT_END
from horsesense.publish.npm import npm_files
from horsesense.publish.sources import STATIC

_PINS = json.loads((STATIC / "editor.json").read_text(encoding="utf-8"))
_IMPORT = re.compile(rf"""from ['"]({"|".join(map(re.escape, _PINS))})['"]""")


def _module(name: str) -> str | None:
    """A package's one module, behind its licence."""
    pin = _PINS[name]
    files = npm_files(name, pin["version"], pin["sha256"], ["LICENSE", pin["module"]])
    return f"/*\n{files['LICENSE'].decode()}*/\n{files[pin['module']].decode()}" if files else None


def editor_files() -> dict[str, bytes]:
    """The editor's modules, by name. Without npm there are none, and cells are plain text."""
    with ThreadPoolExecutor(4) as pool:
        modules = dict(zip(_PINS, pool.map(_module, _PINS), strict=True))
    modules["editor"] = (FRONT_END / "editor.js").read_text(encoding="utf-8")
    link = partial(_IMPORT.sub, lambda found: f'from "./{slug(found[1])}.js"')
    files = {f"editor/{slug(name)}.js": link(str(text)).encode() for name, text in modules.items()}
    return {} if None in modules.values() else files
