"""The tail of the binomial distribution, for any number of tries."""

import math
from bisect import bisect_left


def at_least(k: int, n: int, p: float) -> float:
    """The chance of k or more makes in n tries, each made with chance p."""
    if k == 0:
        return 1.0
    if p in (0, 1):
        return p
    odds = log_odds(k, n, p)
    return math.exp(min(odds, 0)) / (1 + math.exp(-abs(odds)))


def usual_range(n: int, p: float) -> tuple[int, int]:
    """The fewest and the most makes in n tries, leaving out the rarest 2.5% at each end."""

    def first_rarer(than: float) -> int:
        return bisect_left(range(1, n + 1), True, key=lambda k: at_least(k, n, p) < than)

    return first_rarer(math.nextafter(0.975, 1)), first_rarer(0.025)


def log_odds(k: int, n: int, p: float) -> float:
    """log(win / lose), where k or more makes in n win, for k >= 1 and 0 < p < 1.

    It is found from the rarer outcome, so that neither underflows or cancels.
    """
    if p == 0.5 and 2 * k == n + 1:  # even by symmetry, which the logarithms would miss by a hair
        return 0.0
    make, miss, sign = math.log(p), math.log1p(-p), 1
    if k <= (n + 1) * p:  # losing is rarer: it takes n - k + 1 misses
        k, make, miss, sign = n - k + 1, miss, make, -1
    term = total = 1.0
    for j in range(k, n):
        term *= (n - j) / (j + 1) * math.exp(make - miss)
        total += term
        if term < 1e-17 * total:
            break
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    rare = ways + k * make + (n - k) * miss + math.log(total)
    return sign * (rare - math.log(-math.expm1(rare)))
