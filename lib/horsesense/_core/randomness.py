"""Everything random takes `rng`: a seed, a generator of Python's or NumPy's, or None."""

from numbers import Integral
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

from horsesense._core.checks import refusal

if TYPE_CHECKING:
    import numpy as np

Seed: TypeAlias = "int | np.integer | np.random.Generator | np.random.SeedSequence | Random | None"


def numpy_generator(rng: Seed) -> "np.random.Generator":
    """The generator for many games at once."""
    import numpy as np

    try:
        return np.random.default_rng(rng.getrandbits(128) if isinstance(rng, Random) else rng)
    except (TypeError, ValueError):
        raise refusal("rng", "a whole number from 0, or a random generator", rng) from None


class _DrawnFromNumpy(Random):
    """A generator with the methods of Python's, whose numbers come from one of NumPy's."""

    def __init__(self, rng: Seed) -> None:
        self._generator = numpy_generator(rng)

    def random(self) -> float:
        """Python makes all its other draws from this one."""
        return self._generator.random()

    def shuffle(self, x: Any) -> None:
        self._generator.shuffle(x)


def plain_generator(rng: Seed) -> Random:
    """The generator for one throw at a time. It needs NumPy only if it is given one of NumPy's."""
    given: Any = rng
    if isinstance(given, Random):
        return given
    if isinstance(given, Integral):
        return Random(int(given))
    if isinstance(given, str | bytes | float | None):
        return Random(given)
    # The random module itself is used as it is, and so is anything like it.
    like_pythons = hasattr(given, "random") and not type(given).__module__.startswith("numpy")
    return given if like_pythons else _DrawnFromNumpy(given)
