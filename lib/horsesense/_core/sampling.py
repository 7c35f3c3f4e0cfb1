"""Long simulations run in chunks, so that memory stays flat and progress can be shown."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from horsesense._core.progress import meter

_LONG_RUN = 5_000_000  # quick games that are worth a progress bar from the start


def chunks(games: int, size: int, *, effort: int = 1) -> Iterator[slice]:
    """Cut `games` into slices; `effort` is how much dearer a game is than a quick one."""
    with meter("Simulating", long=games * effort >= _LONG_RUN) as reach:
        for start in range(0, games, size):
            reach(start / games)
            yield slice(start, min(start + size, games))


def random_bytes(generator: np.random.Generator, count: int) -> NDArray[np.uint8]:
    """Uniform bytes, drawn eight at a time, which is several times faster than one by one."""
    words = generator.integers(0, 2**64, (count + 7) // 8, np.uint64)
    return words.view(np.uint8)[:count]
