"""Slow answers, worked out in short spells between events so that no tap waits for them."""

import math
import time
from typing import Generic, TypeVar

from horsesense._core.progress import Work
from horsesense._display.markup import Html, tag

_T = TypeVar("_T")


class Job(Generic[_T]):
    """Some work and, once it has finished, its result. What is `quick` is done at once."""

    def __init__(self, work: Work[_T], *, quick: bool = False) -> None:
        self._work = work
        self.done = 0.0  # the share of the work
        self.result: _T | None = None
        if quick:
            self.advance()

    def advance(self, seconds: float = math.inf) -> None:
        """Work for about so long, or to the end."""
        deadline = time.perf_counter() + seconds
        try:
            while self.result is None and time.perf_counter() < deadline:
                self.done = next(self._work)
        except StopIteration as end:
            self.result = end.value

    def progress(self, words: str) -> Html:
        """A bar that stands in for the result. While a page holds one, it asks for more work."""
        bar = tag("progress", value=f"{self.done:.3f}", aria_label=words, data_more=True)
        return tag("span", f"{words}… ", bar, class_="hs-working")
