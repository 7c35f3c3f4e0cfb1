"""The tail of the binomial distribution, for any number of tries."""

import math
from bisect import bisect_left

_NEGLIGIBLE = 1e-17  # a share of a float that is too small to change it


def at_least(k: int, n: int, p: float) -> float:
    """The chance of k or more makes in n tries, each made with chance p."""
    if k == 0:
        return 1.0
    if p in (0, 1):
        return p
    lead = log_odds(k, n, p)
    # This is 1 / (1 + exp(-lead)), written so that it cannot overflow.
    return math.exp(min(lead, 0)) / (1 + math.exp(-abs(lead)))


def usual_range(n: int, p: float) -> tuple[int, int]:
    """The fewest and the most makes in n tries, leaving out the rarest 2.5% at each end."""
    # Each search counts the makes, from 1 up, that come before the first to meet its condition.
    makes = range(1, n + 1)
    fewest = bisect_left(makes, True, key=lambda k: at_least(k, n, p) <= 0.975)
    most = bisect_left(makes, True, key=lambda k: at_least(k, n, p) < 0.025)
    return fewest, most


def log_odds(k: int, n: int, p: float) -> float:
    """log(win / lose), where k or more makes in n win, for k >= 1 and 0 < p < 1.

    It is found from the rarer outcome, so that neither underflows or cancels.
    """
    if p == 0.5 and 2 * k == n + 1:  # even by symmetry, which the logarithms would miss by a hair
        return 0.0
    log_make = math.log(p)
    log_miss = math.log1p(-p)
    if k <= (n + 1) * p:  # losing is rarer: it takes n - k + 1 misses
        return -_log_odds_of_tail(n - k + 1, n, log_miss, log_make)
    return _log_odds_of_tail(k, n, log_make, log_miss)


def _log_odds_of_tail(k: int, n: int, log_p: float, log_q: float) -> float:
    """The log odds that an event of chance p = 1 - q comes k or more times in n.

    Since k is above the mean, each term of the sum is less than the one before.
    """
    log_ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    log_first_term = log_ways + k * log_p + (n - k) * log_q
    term = total = 1.0  # as multiples of the first term
    for j in range(k, n):
        term *= (n - j) / (j + 1) * math.exp(log_p - log_q)
        total += term
        if term < _NEGLIGIBLE * total:
            break
    log_tail = log_first_term + math.log(total)
    return log_tail - math.log(-math.expm1(log_tail))
