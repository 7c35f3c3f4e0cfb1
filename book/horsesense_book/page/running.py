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

_REMEMBERED = 64  # lists of cells
_ROOM = {"printed": 10_000, "shown": 300_000}  # characters of a cell's output
_PACE = 0.1  # seconds between news of a long run


class _Output(io.TextIOBase):
    """Sends on printed text and markup as they come, up to a limit."""

    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._room = dict(_ROOM)
        self._told = time.monotonic()

    def send(self, kind: str, text: str) -> None:
        room = self._room[kind]
        if room < 0:  # the reader has been told
            return
        self._room[kind] -= len(text)
        if len(text) <= room:
            self._tell(kind, text)
            return
        if kind == "printed" and room > 0:  # markup cannot be cut short
            self._tell(kind, text[:room])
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
        as_html = getattr(type(value), "_repr_html_", None)
        if as_html and (markup := as_html(value)):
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
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr):  # whose value is shown, as in a notebook
            tree.body.pop()
            exec(compile(tree, file, "exec"), _names)
            _display(eval(compile(ast.Expression(last.value), file, "eval"), _names))
        else:
            exec(compile(tree, file, "exec"), _names)


def _resume(above: list[str]) -> int:
    """Bring back what the longest beginning of these cells left, and say how many cells that is."""
    for count in range(len(above), 0, -1):
        memory = _after.get(tuple(above[:count]))
        if memory and memory.restore(_names):
            return count
    _START.restore(_names)
    random.seed()  # as in a new Python, and unlike the memory image that this one came from
    return 0


def _remember(sources: list[str]) -> None:
    _after[tuple(sources)] = Memory(_names)
    if len(_after) > _REMEMBERED:
        oldest = next(iter(_after))
        del _after[oldest]


def _file(index: int) -> str:
    return f"<cell {index}>"


def run(sources: list[str], tell: Tell) -> bool:
    """Run the last cell, after those above it that have to run again. False if one fails."""
    for index in range(_resume(sources[:-1]), len(sources)):
        so_far = sources[: index + 1]
        tell("running", index)
        try:
            _execute(sources[index], _file(index), _Output(tell))
        except Wanted:
            raise
        except BaseException as error:  # even exit() must not end the worker
            files = {_file(place): source for place, source in enumerate(so_far)}
            tell("shown", explained(error, files))
            return False
        _remember(so_far)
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
