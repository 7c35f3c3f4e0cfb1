"""Long work, which can be done a piece at a time and shows a person how far it has got."""

import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")

#: Pauses often, each time yielding the share that is done, and returns its result.
Work = Generator[float, None, _T]

_PATIENCE = 1.0  # seconds before a bar appears

_listeners: list[Callable[[str, float], None]] = []


def _in_notebook() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")


def watched() -> bool:
    """Whether standard error is a terminal or a notebook, and not a pipe or a log."""
    return _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


def part(work: Work[_T], index: int, of: int) -> Work[_T]:
    """Do `work` as one of several equal parts, and yield the share of the whole that is done."""
    try:
        while True:
            yield (index + next(work)) / of
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


@contextmanager
def heard(listener: Callable[[str, float], None]) -> Iterator[None]:
    """For a while, tell `listener` what is being done and its share, in place of any bar."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


@contextmanager
def meter(what: str, *, long: bool) -> Iterator[Callable[[float], None]]:
    """Give some work a function to call with the share that it has done.

    Work that is `long` gets a bar at once. Other work gets one when it has kept someone waiting,
    but not in a notebook, whose output must not depend on the clock.
    """
    shown = long if _in_notebook() else watched()
    due = time.monotonic() + (0 if long else _PATIENCE)
    bar = None

    def reach(done: float) -> None:
        nonlocal bar
        if _listeners:
            _listeners[-1](what, done)
        elif bar is not None:
            bar.update(done - bar.n)
        elif shown and time.monotonic() >= due:
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {remaining} left"
            bar = tqdm(desc=what, total=1, initial=done, leave=False, bar_format=layout)

    try:
        yield reach
    finally:
        if bar is not None:
            bar.close()


def finish(work: Work[_T], what: str, *, long: bool) -> _T:
    """Do the work, under a `meter`."""
    with meter(what, long=long) as reach:
        try:
            while True:
                reach(next(work))
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
