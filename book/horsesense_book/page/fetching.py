"""NumPy is fetched only when some code imports it, and so is what reads a workbook.

Python cannot wait for a download. So the import gives the whole request up, and the worker fetches
the packages and asks again.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_LATER = ("numpy", "openpyxl")


class Wanted(BaseException):
    """The packages must be fetched. It is no `Exception`, so code that catches those lets it by."""


class _LastResort:
    """Is asked for a module that Python has not found."""

    def __init__(self, fetched: bool) -> None:
        self._fetched = fetched

    def find_spec(self, name: str, *_: object) -> None:
        if name not in _LATER:
            return
        if self._fetched:
            raise ImportError(f"{name} could not be fetched", name=name)
        raise Wanted


@contextmanager
def on_demand(*, fetched: bool) -> Iterator[None]:
    """Raise `Wanted` for a missing package, unless the worker has already tried to fetch it."""
    finder = _LastResort(fetched)
    sys.meta_path.append(finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
