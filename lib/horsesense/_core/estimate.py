"""A simulated figure, which never travels without its standard error."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from horsesense._core.binomial import at_least
from horsesense._core.checks import InputError

_FALSE_ALARMS = 0.001  # the share of runs in which noise alone is called a real difference
# A standard error is a yardstick only for more games than this, with so many hits and misses.
_FEW_GAMES = 30
_ENOUGH_HITS = 10
_HITS_FOR_BELL_CURVE = 1000  # with fewer hits or misses, its far tails are not the binomial's


@dataclass(frozen=True)
class Estimate(float):
    """The mean of a simulated quantity. It is a float, and is written with its standard error.

    Arithmetic with it gives a plain float.

    Attributes
    ----------
    mean : float
        The average over the games.
    error : float
        Its standard error; infinite for a single game.
    games : int
        How many games were averaged.
    cut_off : int
        How many of them were stopped at a cap. If any were, `mean` is only a lower bound.

    Examples
    --------
    >>> f"{Estimate(0.6481, 0.0015, 100_000):.3f}"
    '0.648 ± 0.002'
    >>> f"{Estimate(0.6481, 0.0015, 100_000):.0%}"
    '64.8% ± 0.1%'
    >>> f"{Estimate(200.0, 0.5, 1000, cut_off=12):.1f}"
    'at least 200.0 ± 0.5'
    >>> 100 * Estimate(0.25, 0.01, 2000)
    25.0
    """

    mean: float
    error: float
    games: int
    cut_off: int = 0

    def __new__(cls, mean: float, error: float, games: int, cut_off: int = 0) -> "Estimate":
        return super().__new__(cls, mean)

    def __reduce__(self) -> tuple[type, tuple[float, ...]]:
        return Estimate, (self.mean, self.error, self.games, self.cut_off)

    def __ne__(self, other: object) -> bool:
        return not self == other  # float's own would pass over the errors

    def __hash__(self) -> int:
        return hash(self.mean)

    def _repr_html_(self) -> str:
        stopped = f", of which {self.cut_off:,} were cut off" if self.cut_off else ""
        digits = 2
        if 0 < self.error < math.inf:  # as many as give the error two significant figures
            digits = max(1 - math.floor(math.log10(self.error)), 0)
        said = f"The mean of {self.games:,} games{stopped} is <strong>{self:,.{digits}f}</strong>."
        return f'<p class="hs">{said} The second figure is its standard error.</p>'

    @staticmethod
    def of(results: Iterable[float]) -> "Estimate":
        """The mean of some games' results, with its standard error. True counts as 1.

        Examples
        --------
        >>> print(Estimate.of([True, False, True, True]))
        0.75 ± 0.25
        """
        values = [float(result) for result in results]
        if not values:
            raise InputError("there are no results to average")
        mean = math.fsum(values) / len(values)
        # The deviations from the mean have the same error, and lose no digits when squared.
        squares = math.fsum((value - mean) ** 2 for value in values)
        deviations = from_sums(0, squares, len(values))
        return Estimate(mean, deviations.error, len(values))

    def __format__(self, spec: str) -> str:
        spec = spec or ".4g"
        if 0 < self.error < math.inf:
            spec = _fine_enough(spec, self.error)
        bound = "at least " if self.cut_off else ""
        if self.games == 1:
            return f"{bound}{self.mean:{spec}} (1 game)"
        return f"{bound}{self.mean:{spec}} ± {self.error:{spec.lstrip('+')}}"

    def __str__(self) -> str:
        return format(self)

    def errors_from(self, exact: float) -> float:
        """How many standard errors the mean lies above (+) or below (−) an exact value."""
        if math.isclose(self.mean, exact, rel_tol=1e-12):
            return 0.0
        gap = self.mean - exact
        return gap / self.error if self.error else math.copysign(math.inf, gap)


def _fine_enough(spec: str, error: float) -> str:
    """A format such as ``.2f``, with more decimals, up to six, if it shows the error as zero."""
    while precision := re.search(r"\.(?P<decimals>[0-5])(?P<kind>[f%])$", spec):
        if re.search("[1-9]", format(error, spec)):
            break
        finer = f".{int(precision['decimals']) + 1}{precision['kind']}"
        spec = spec.removesuffix(precision[0]) + finer
    return spec


def from_sums(total: float, squares: float, games: int, cut_off: int = 0) -> Estimate:
    """The estimate for values with this sum and this sum of squares."""
    mean = float(total) / games
    if games < 2:
        return Estimate(mean, math.inf, games, cut_off)
    variance = max(float(squares) - float(total) * mean, 0.0) / (games - 1)
    return Estimate(mean, math.sqrt(variance / games), games, cut_off)


def from_count(hits: int, games: int, cut_off: int = 0) -> Estimate:
    """The estimate of a chance that came up `hits` times."""
    return from_sums(hits, hits, games, cut_off)


def observed(share: Estimate, digits: int = 2) -> str:
    """A simulated share with its standard error, or in words where it has none.

    >>> observed(Estimate(0.25, 0.04, 100), 0), observed(Estimate(0, 0, 100))
    ('25% ± 4%', 'none of 100')
    """
    if share.error or share.cut_off:
        return f"{share:.{digits}%}"
    return f"{'all' if share.mean else 'none'} of {share.games:,}"


def _left_to_chance(pairs: Iterable[tuple[Estimate, float]]) -> list[tuple[Estimate, float]]:
    """The pairs that are worth comparing. A certainty that came out exactly right is not."""
    return [(seen, exact) for seen, exact in pairs if seen.error or seen.errors_from(exact)]


def _rarer_count(seen: Estimate) -> float:
    """For a share, the fewer of its hits and its misses. For any other mean, infinity."""
    hits = seen.mean * seen.games
    if seen.cut_off or not 0 <= seen.mean <= 1 or not math.isclose(hits, round(hits)):
        return math.inf
    if seen.error and not math.isclose(seen.error, from_count(round(hits), seen.games).error):
        return math.inf
    return min(round(hits), seen.games - round(hits))


def measurable(seen: Estimate) -> bool:
    """Whether there is enough to go on for the standard error to be a yardstick."""
    if seen.cut_off or not seen.error:
        return False
    return seen.games > _FEW_GAMES and _rarer_count(seen) >= _ENOUGH_HITS


def _chance_of_gap(seen: Estimate, exact: float) -> float:
    """The chance that noise puts a mean this far from the exact one, on either side."""
    # A share with few hits, or few misses, understates its own error: count exactly instead.
    if _rarer_count(seen) < _HITS_FOR_BELL_CURVE and 0 <= exact <= 1:
        hits = round(seen.mean * seen.games)
        as_many = at_least(hits, seen.games, exact)
        as_few = at_least(seen.games - hits, seen.games, 1 - exact)
        return 2 * min(as_many, as_few)
    if not measurable(seen):
        return 1.0
    return math.erfc(abs(seen.errors_from(exact)) / math.sqrt(2))


def beyond_noise(pairs: Iterable[tuple[Estimate, float]]) -> bool:
    """Whether simulated values are further from exact ones than in 999 runs of 1,000."""
    compared = _left_to_chance(pairs)
    # Each comparison is another try at a fluke, so they share the allowance (Bonferroni's rule).
    return any(_chance_of_gap(*pair) < _FALSE_ALARMS / len(compared) for pair in compared)


def agreement(pairs: Iterable[tuple[Estimate, float]]) -> str:
    """A sentence on whether simulated values differ from exact ones by more than noise would.

    The bar allows for the number of comparisons: noise clears it once in a thousand runs.

    >>> agreement([(Estimate(0.65, 0.002, 50_000), 0.648)])
    'The difference is 1.0 standard errors, which is ordinary noise.'
    """
    compared = _left_to_chance(pairs)
    if not compared:
        return "Nothing here is left to chance, and the two agree."
    if beyond_noise(compared):
        return (
            "These differ by more than noise. If you changed a rule, the exact is for the old one."
        )
    gaps = [abs(seen.errors_from(exact)) for seen, exact in compared if measurable(seen)]
    if not gaps:
        return "These games are too few, too alike or too long to measure their noise."
    subject = "The difference" if len(compared) == 1 else "The largest difference"
    if len(gaps) < len(compared):
        subject += f" among the {len(gaps)} whose noise can be measured"
    return f"{subject} is {max(gaps):.1f} standard errors, which is ordinary noise."
