"""A cell's output is what it would be if the cells were run from the top, whatever ran before."""

import ast
import base64
import contextlib
import io
import linecache
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from horsesense._core import progress
from horsesense._display import output
from horsesense_book.page.errors import explained, no_input
from horsesense_book.page.fetching import Wanted
from horsesense_book.page.memory import Memory
from horsesense_book.page.values import shown

#: Passes news to the page at once: "running" and a cell's index, "printed" text, "shown" markup,
#: and "working" with words on how far a long run has got.
Tell = Callable[[str, Any], None]

_REMEMBERED = 64
_PACE = 0.1  # seconds between news of a long run


class _Output(io.TextIOBase):
    """Sends on printed text and markup as they come, up to a limit."""

    def __init__(self, tell: Tell) -> None:
        self._tell, self._room = tell, {"printed": 10_000, "shown": 300_000}
        self._told = time.monotonic()

    def send(self, kind: str, text: str) -> None:
        room = self._room[kind]
        self._room[kind] -= len(text)
        if room >= (len(text) if kind == "shown" else 1):
            self._tell(kind, text[:room])
        if room >= 0 > self._room[kind]:
            self._tell("shown", "<p>The rest of the output is left out.</p>")

    def working(self, what: str, done: float) -> None:
        if time.monotonic() - self._told > _PACE:
            self._told = time.monotonic()
            self._tell("working", f"{what}… {done:.0%}")

    def write(self, text: str) -> int:
        self.send("printed", text)
        return len(text)


def _display(*values: object) -> None:
    """Show values as a notebook would."""
    for value in values:
        if markup := getattr(type(value), "_repr_html_", lambda _: None)(value):
            output.show(markup)
        elif value is not None:
            print(repr(value))


# Functions keep hold of their globals, so there is only ever this one dictionary.
_names: dict[str, Any] = {}
_START = Memory({"__name__": "__main__", "display": _display, "input": no_input})
_after: dict[tuple[str, ...], Memory] = {}


def _execute(source: str, file: str, sink: _Output) -> None:
    linecache.cache[file] = (len(source), None, source.splitlines(), file)  # for tracebacks
    with (
        contextlib.redirect_stdout(sink),
        contextlib.redirect_stderr(sink),
        output.caught(lambda markup, _: sink.send("shown", markup)),
        progress.heard(sink.working),
    ):
        tree = ast.parse(source, file)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, file, "exec"), _names)
        if isinstance(last, ast.Expr):
            _display(eval(compile(ast.Expression(last.value), file, "eval"), _names))


def run(sources: list[str], tell: Tell) -> bool:
    """Run the last cell, after those above it that have to run again. False if one fails."""
    start = len(sources) - 1
    while start and not ((known := _after.get(tuple(sources[:start]))) and known.restore(_names)):
        start -= 1
    if not start:
        _START.restore(_names)
        random.seed()  # as in a new Python, and unlike the memory image that this one came from
    files = {f"<cell {index}>": source for index, source in enumerate(sources)}
    for index, (file, source) in list(enumerate(files.items()))[start:]:
        tell("running", index)
        try:
            _execute(source, file, _Output(tell))
        except Wanted:
            raise
        except BaseException as error:  # even exit() must not end the worker
            tell("shown", explained(error, dict(list(files.items())[: index + 1])))
            return False
        _after[tuple(sources[: index + 1])] = Memory(_names)
        if len(_after) > _REMEMBERED:
            del _after[next(iter(_after))]
    return True


def keep_file(name: str, data: str) -> None:
    """Put a reader's file, which comes in Base64, where cells find it by its name."""
    Path(name).write_bytes(base64.b64decode(data))
    _after.clear()  # they may have read another of that name


def texts_in(source: str, names: list[str]) -> dict[str, str] | None:
    """What a parameters' cell that was edited in an earlier edition sets. None if it fails."""
    if not run([source], lambda *_: None):
        return None
    return {name: shown(_names[name]) for name in names if name in _names}
