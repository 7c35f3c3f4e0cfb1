"""Exact chances for the derby.

Let the rolls arrive at random moments, one per unit of time on average. Then the horses move
independently of each other, and a horse wins with chance

    integral of (it finishes at time t) x (no other horse has finished by t) dt.

The integrand is a polynomial times an exponential, which Gauss–Laguerre quadrature integrates
without error. The mean of t is the mean number of rolls, and fees pile up in proportion to it.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from operator import mul
from typing import Any, NamedTuple

from horsesense._core.arrays import checked, exp
from horsesense._core.checks import ALMOST_CERTAIN, InputError, number, whole
from horsesense.derby.exact.outlook import Forecast, mean_unpaid
from horsesense.derby.exact.quadrature import laguerre, node_count
from horsesense.derby.exact.scratches import card_fees, scratching
from horsesense.derby.rules import HORSES, MAX_STEPS, WAYS, Race, as_race, hand_of

Lane = tuple[int, int]  # the ways to roll a horse, and the steps that it has left
Field = tuple[Lane, ...]  # sorted, so that mirror images are one field


def _arrivals(means: list[Any], steps: int) -> tuple[list[Any], list[Any]]:
    """For Poisson counts with these means: the chances of steps - 1, and of fewer than steps."""
    last = [exp(-mean) for mean in means]
    fewer = last
    for k in range(1, steps):
        last = [term * mean / k for term, mean in zip(last, means, strict=True)]
        fewer = [total + term for total, term in zip(fewer, last, strict=True)]
    return last, fewer


def _one_horse(horse: int, steps: int, time: Any) -> tuple[Any, Any]:
    """The density of a lone horse's finish at this time, and its chance to be running still."""
    rate = WAYS[whole(horse, "horse", 2, 12)] / 36
    means = [rate * checked(number, time, "time", 0, 1e9)]
    last, fewer = _arrivals(means, whole(steps, "steps", 1, MAX_STEPS))
    return rate * last[0], fewer[0]


def finish_density(horse: int, steps: int, time: Any) -> Any:
    """The density of the moment at which a horse running alone makes its last step.

    `time` is a float or an array, in units of the mean gap between rolls.
    """
    return _one_horse(horse, steps, time)[0]


def outlasts(horse: int, steps: int, time: Any) -> Any:
    """The chance that a horse has not made its steps by `time`; see `finish_density`."""
    return _one_horse(horse, steps, time)[1]


@lru_cache(4096)
def _at_nodes(lane: Lane, live_ways: int, count: int) -> tuple[list[float], list[float]]:
    """At each node: the chance that a horse is still running, and if so its rate of finishing."""
    ways, steps = lane
    share = ways / live_ways
    nodes, _ = laguerre(count)
    one_short, running = _arrivals([share * time for time in nodes], steps)
    return running, [share * near / still for near, still in zip(one_short, running, strict=True)]


class _Finish(NamedTuple):
    win: float
    rolls: float  # the mean rolls if the horse wins, times its chance to win


@lru_cache(4096)
def _finishes(field: Field) -> dict[Lane, _Finish]:
    """The integrals for each lane. Their time counts only the rolls that move a horse."""
    live_ways = sum(ways for ways, _ in field)
    count = node_count(degree=sum(steps - 1 for _, steps in field) + 1)
    nodes, weights = laguerre(count)
    racing = list(weights)  # times the chance that no horse has finished
    rates = {}
    for lane in field:
        running, rates[lane] = _at_nodes(lane, live_ways, count)
        racing = list(map(mul, racing, running))
    timed = list(map(mul, racing, nodes))
    return {
        lane: _Finish(sum(map(mul, racing, rate)), sum(map(mul, timed, rate)) * 36 / live_ways)
        for lane, rate in rates.items()
    }


def field_without(race: Race, scratched: frozenset[int]) -> Field:
    """The lanes still in a race once these horses are out."""
    steps_left = race.steps_left.items()
    lanes = [(WAYS[horse], left) for horse, left in steps_left if horse not in scratched]
    return tuple(sorted(lanes))


def _runners(race: Race, out: frozenset[int]) -> dict[int, _Finish]:
    """How each horse that is left finishes, once these horses are out."""
    finishes = _finishes(field_without(race, out))
    steps_left = race.steps_left.items()
    return {horse: finishes[WAYS[horse], left] for horse, left in steps_left if horse not in out}


def certain_kitty(race: Race) -> float:
    """The kitty now, plus what the cards of the horses yet to be scratched will pay."""
    rules = race.rules
    fees_to_come = rules.fees[len(race.fees) :]
    return race.kitty + rules.copies * sum(fees_to_come) * rules.cents / 100


class _Sums(NamedTuple):
    """A race's figures, summed over the ways that its scratching can end."""

    win: dict[int, float]
    takings: dict[int, float]  # the chance to win, times the mean fees still to come if so
    scratched: dict[int, float]
    rolls: float


@lru_cache(512)
def _sums(race: Race) -> _Sums:
    win = dict.fromkeys(HORSES, 0.0)
    takings = dict.fromkeys(HORSES, 0.0)
    scratched = dict.fromkeys(HORSES, 0.0)
    rolls = 0.0
    if race.winner:
        win[race.winner] = 1.0
        return _Sums(win, takings, scratched, rolls)
    for out, (chance, rate, repeats) in scratching(race).ends.items():
        for horse in out:
            scratched[horse] += chance
        for horse, finish in _runners(race, out).items():
            win[horse] += chance * finish.win
            takings[horse] += rate * finish.rolls + repeats * finish.win
            rolls += chance * finish.rolls
    return _Sums(win, takings, scratched, rolls)


@lru_cache(8)
def _unpaid(race: Race, aside: tuple[int, ...]) -> dict[int, float]:
    """Each horse's chance to win, times the mean fees that these cards would have paid if so."""
    unpaid = dict.fromkeys(HORSES, 0.0)
    if not aside:
        return unpaid
    if race.winner:
        return unpaid | {race.winner: sum(race.fees.get(card, 0) for card in aside)}
    for out, fees in card_fees(race, aside).items():
        for horse, finish in _runners(race, out).items():
            unpaid[horse] += fees * finish.win
    return unpaid


def forecast(
    race: Race | None = None, *, aside: Iterable[int] = (), players: int | None = None
) -> Forecast:
    """The exact outlook at any point of a race, averaged over any scratches still to come.

    Without a race, it is the outlook for the article's game before it has begun. `aside` are any
    cards that nobody holds, and that so pay nothing in. If the deal is not known, give the number
    of `players` instead: the kitty is then the mean over the cards that the rules may set aside.

    Examples
    --------
    >>> outlook = forecast(Race(scratches=(7, 3, 10, 9)).after(7, 4, 6, 7, 10))
    >>> round(outlook.win[4], 4), round(outlook.expected_kitty, 2)
    (0.2269, 23.73)
    >>> from horsesense.derby import Rules
    >>> dimes = Race(rules=Rules(base=0.10, leftovers="aside"))
    >>> round(forecast(dimes, players=6).expected_kitty, 2)
    9.6
    """
    race = as_race(race)
    aside = hand_of(aside)
    if aside and players is not None:
        raise InputError("give the cards that are aside or the number of players, not both")
    sums = _sums(race)
    base = race.rules.base
    kitty = certain_kitty(race) - mean_unpaid(race.rules, players)
    unpaid = _unpaid(race, aside)
    takings = {horse: fees - unpaid[horse] for horse, fees in sums.takings.items()}
    # Rounding must not make a horse certain to win a race that is still open.
    highest = 1.0 if race.winner else ALMOST_CERTAIN
    return Forecast(
        win={horse: min(chance, highest) for horse, chance in sums.win.items()},
        scratched=sums.scratched | dict.fromkeys(race.fees, 1.0),
        expected_kitty=kitty + base * sum(takings.values()),
        expected_kitty_by_winner={
            horse: kitty + base * takings[horse] / chance if chance else None
            for horse, chance in sums.win.items()
        },
        expected_rolls_left=sums.rolls,
        race=race,
        aside=aside,
        players=players,
    )


@lru_cache(1024)
def moves_until(field: Field, winner: Lane | None = None) -> list[float]:
    """The chance that no horse has finished after 0, 1, 2, ... moves of any of them.

    With a `winner` from the field: the chance that this horse then finishes on the next move.
    Orders of moves are counted by multiplying exponential generating functions.
    """
    live_ways = sum(ways for ways, _ in field)
    # Any scale cancels in the end; this one keeps every coefficient within a float's range.
    scale = sum(steps for _, steps in field) / 2 / live_ways

    def series(ways: int, terms: int) -> list[float]:
        """The first coefficients of exp(ways * scale * x)."""
        values = [1.0]
        for k in range(1, terms):
            values.append(values[-1] * ways * scale / k)
        return values

    lanes = list(field)
    product = [1.0]
    if winner:  # it makes all its steps but one, and then the next move is its own
        lanes.remove(winner)
        ways, steps = winner
        product = [0.0] * (steps - 1) + [series(ways, steps)[-1] * ways / live_ways]
    for ways, steps in lanes:  # each of the others makes fewer steps than it needs
        product = _multiplied(product, series(ways, steps))
    every_order = series(live_ways, len(product))
    return [some / every for some, every in zip(product, every_order, strict=True)]


def _multiplied(first: list[float], second: list[float]) -> list[float]:
    """The coefficients of the product of two polynomials."""
    size = len(second)
    backwards = second[::-1]
    padded = [0.0] * (size - 1) + first
    return [sum(map(mul, padded[n : n + size], backwards)) for n in range(len(padded))]


def lasts_beyond(rolls: int, race: Race | None = None) -> float:
    """The chance that a race needs more than so many further rolls, for up to 1,000.

    Examples
    --------
    >>> f"{lasts_beyond(200):.0e}"
    '9e-19'
    """
    rolls = whole(rolls, "rolls", 0, 1000)
    race = as_race(race)
    if race.winner:
        return 0.0
    total = 0.0
    for out, end in scratching(race).ends.items():
        field = field_without(race, out)
        live = sum(ways for ways, _ in field) / 36  # the chance that a roll moves a horse
        for moves, unfinished in enumerate(moves_until(field)[: rolls + 1]):
            orders = math.comb(rolls, moves)
            total += end.chance * unfinished * orders * live**moves * (1 - live) ** (rolls - moves)
    return total
