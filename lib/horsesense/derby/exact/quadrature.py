"""Gauss–Laguerre quadrature in plain Python, because the browser has no NumPy."""

import math
from functools import cache


@cache
def laguerre(count: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Nodes and weights such that sum(w * f(x)) is the integral of f from 0 to infinity.

    That is exact when f is exp(-x) times a polynomial of degree below ``2 * count``.
    """
    nodes: list[float] = []
    for _ in range(count):
        nodes.append(_next_root(count, nodes))
    return tuple(nodes), tuple(_weight(count, node) for node in nodes)


def _next_root(degree: int, known: list[float]) -> float:
    """The smallest root of a Laguerre polynomial that is not yet known, by Newton's method."""
    # The gaps between roots grow, so this guess lies to the left of the next root. From there
    # Newton's method, with the known roots divided out, cannot overshoot.
    if known:
        before_last = known[-2] if len(known) > 1 else 0.0
        x = 2 * known[-1] - before_last
    else:
        x = 0.5 / degree
    step = math.inf
    while abs(step) > 1e-9 * x:
        ratio = _ratios(degree, x)[-1]
        if ratio == 0:  # x is the root itself
            break
        slope_of_log = degree * (1 - 1 / ratio) / x - sum(1 / (x - root) for root in known)
        step = 1 / slope_of_log
        x -= step
    return x


def _weight(count: int, x: float) -> float:
    """e^x over the sum of L_k(x)^2 for k below `count`; by logarithms, since the parts overflow."""
    log_size = -x / 2
    squares = [math.exp(-x)]
    for ratio in _ratios(count - 1, x):
        log_size += math.log(abs(ratio))
        squares.append(math.exp(2 * log_size))
    return 1 / math.fsum(squares)


def _ratios(degree: int, x: float) -> list[float]:
    """L_k(x) / L_(k-1)(x) for the Laguerre polynomials up to this degree."""
    ratios = [1 - x]
    for k in range(1, degree):
        ratios.append((2 * k + 1 - x - k / ratios[-1]) / (k + 1))
    return ratios


def node_count(degree: int) -> int:
    """Enough nodes for a polynomial of this degree, rounded up so that few rules get built."""
    return 8 * (degree // 16 + 1)
