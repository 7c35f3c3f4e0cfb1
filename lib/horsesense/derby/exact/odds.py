"""Exact chances for the derby.

Let the rolls arrive at random moments, one per unit of time on average. Then the horses move
independently of each other, and a horse wins with chance

    integral of (it finishes at time t) x (no other horse has finished by t) dt.

The integrand is a polynomial times an exponential, which Gauss–Laguerre quadrature integrates
without error. The mean of t is the mean number of rolls, and fees pile up in proportion to it.
"""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import mul
from typing import Any, Generic, NamedTuple, TypeVar

from horsesense._core.arrays import checked, exp
from horsesense._core.checks import ALMOST_CERTAIN, InputError, number, whole
from horsesense.derby.exact.outlook import Forecast, mean_unpaid
from horsesense.derby.exact.quadrature import laguerre, node_count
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
def _lane(lane: Lane, live_ways: int, count: int) -> tuple[list[float], list[float]]:
    """At each node: the chance that a horse is still running, and if so its rate of finishing."""
    share = lane[0] / live_ways
    last, running = _arrivals([share * x for x in laguerre(count)[0]], lane[1])
    return running, [share * a / b for a, b in zip(last, running, strict=True)]


@lru_cache(4096)
def _finish(field: Field) -> dict[Lane, tuple[float, float]]:
    """For a horse in each lane: its chance to win, and that chance times the mean rolls if so."""
    live_ways = sum(ways for ways, _ in field)
    count = node_count(sum(steps - 1 for _, steps in field) + 1)
    nodes, weights = laguerre(count)
    racing = list(weights)
    for lane in field:
        racing = list(map(mul, racing, _lane(lane, live_ways, count)[0]))
    timed = list(map(mul, racing, nodes))
    rates = {lane: _lane(lane, live_ways, count)[1] for lane in field}
    return {
        lane: (sum(map(mul, racing, rate)), sum(map(mul, timed, rate)) * 36 / live_ways)
        for lane, rate in rates.items()
    }


def field_without(race: Race, scratched: frozenset[int]) -> Field:
    """The lanes still in a race once these horses are out."""
    return tuple(
        sorted((WAYS[h], left) for h, left in race.steps_left.items() if h not in scratched)
    )


_Weight = TypeVar("_Weight", float, complex)


class Scratching(NamedTuple, Generic[_Weight]):
    """The ways that the scratching can end. Fees are in bases.

    `ends` gives for each set of scratched horses its chance, and that chance times two means:
    the fee per roll of the race, and the fees yet to be paid for repeats. `fees` is each horse's
    mean fee, and `repeats` the mean of the fees for repeats.
    """

    ends: dict[frozenset[int], tuple[_Weight, _Weight, _Weight]]
    fees: dict[int, _Weight]
    repeats: _Weight


def scratch_weights(race: Race) -> dict[int, int]:
    """How likely each horse is to come up while scratching, in proportion."""
    return WAYS if race.rules.scratch_by == "dice" else dict.fromkeys(HORSES, 1)


def walk_scratching(
    race: Race, turn: _Weight, ways: Mapping[int, int] = WAYS
) -> Scratching[_Weight]:
    """Follow the scratching to its end, with everything multiplied by `turn` for each throw.

    At 1 that gives plain chances. `profit` uses other values to tell whose throw it is. With
    other `ways`, the fee per roll becomes the sum of each scratch's fee times its ways, over 36.
    """
    known, weights, zero = race.fees, scratch_weights(race), 0 * turn
    rate = zero + sum(fee * ways[horse] for horse, fee in known.items()) / 36
    ends = {frozenset(known): (zero + 1, rate, zero)}
    fees, all_repeats = {horse: zero + known.get(horse, 0) for horse in HORSES}, zero
    for fee in race.rules.fees[len(known) :]:
        before, ends = ends, {}
        for out, (chance, rate, repeats) in before.items():
            # Dividing by this sums over any number of repeats before a fresh horse comes up.
            free = sum(weights.values()) - turn * sum(weights[horse] for horse in out)
            if race.rules.charges_repeats:
                repeats += rate * 36 / free
                all_repeats += rate * 36 / free
            for horse in (horse for horse in HORSES if horse not in out):
                share = turn * weights[horse] / free
                a, b, c = ends.get(out | {horse}, (zero, zero, zero))
                faster = rate + chance * fee * ways[horse] / 36
                ends[out | {horse}] = a + share * chance, b + share * faster, c + share * repeats
                fees[horse] += share * chance * fee
    return Scratching(ends, fees, all_repeats)


@lru_cache(8)  # one tap asks for it three times: for the odds, the cards and the seats
def scratching(race: Race) -> Scratching[float]:
    """How the scratching can go on from where it stands."""
    return walk_scratching(race, 1.0)


def certain_kitty(race: Race) -> float:
    """The kitty now, plus what the cards of the horses yet to be scratched will pay."""
    rules = race.rules
    return race.kitty + rules.copies * sum(rules.fees[len(race.fees) :]) * rules.cents / 100


class _Sums(NamedTuple):
    win: dict[int, float]
    takings: dict[int, float]  # the chance to win, times the mean fees still to come if so
    scratched: dict[int, float]
    rolls: float


@lru_cache(512)
def _sums(race: Race) -> _Sums:
    win, takings, scratched = (dict.fromkeys(HORSES, 0.0) for _ in range(3))
    rolls = 0.0
    for out, (chance, rate, repeats) in scratching(race).ends.items():
        for horse in out:
            scratched[horse] += chance
        if race.winner:
            win[race.winner] = 1.0
            continue
        finish = _finish(field_without(race, out))
        for horse, left in race.steps_left.items():
            if horse not in out:
                wins, timed = finish[WAYS[horse], left]
                win[horse] += chance * wins
                takings[horse] += rate * timed + repeats * wins
                rolls += chance * timed
    return _Sums(win, takings, scratched, rolls)


@lru_cache(8)
def _unpaid(race: Race, aside: tuple[int, ...]) -> dict[int, float]:
    """Each horse's chance to win, times the mean fees that these cards would have paid if so."""
    unpaid = dict.fromkeys(HORSES, 0.0)
    cards = {horse: 36 * aside.count(horse) for horse in HORSES}
    for out, (_, fees, _) in walk_scratching(race, 1.0, cards).ends.items() if aside else ():
        if race.winner:
            return unpaid | {race.winner: fees}
        finish = _finish(field_without(race, out))
        for horse, left in race.steps_left.items():
            if horse not in out:
                unpaid[horse] += fees * finish[WAYS[horse], left][0]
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
    race, aside = as_race(race), hand_of(aside)
    if aside and players is not None:
        raise InputError("give the cards that are aside or the number of players, not both")
    sums, base = _sums(race), race.rules.base
    kitty = certain_kitty(race) - mean_unpaid(race.rules, players)
    unpaid = _unpaid(race, aside)
    takings = {horse: fees - unpaid[horse] for horse, fees in sums.takings.items()}
    return Forecast(
        win={h: win if race.winner else min(win, ALMOST_CERTAIN) for h, win in sums.win.items()},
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
    lanes = list(field)
    if winner:
        lanes.remove(winner)
    live_ways, most = sum(ways for ways, _ in field), sum(steps for _, steps in field)
    # Any scale cancels in the end; this one keeps every coefficient within a float's range.
    scale = most / 2 / live_ways

    def series(ways: int, terms: int) -> list[float]:
        values = [1.0]
        for k in range(1, terms):
            values.append(values[-1] * ways * scale / k)
        return values

    product = [1.0]
    if winner:
        product = [0.0] * (winner[1] - 1) + [series(*winner)[-1] * winner[0] / live_ways]
    for ways, steps in lanes:
        factor = series(ways, steps)[::-1]
        padded = [0.0] * (steps - 1) + product
        product = [sum(map(mul, padded[n : n + steps], factor)) for n in range(len(padded))]
    return [a / b for a, b in zip(product, series(live_ways, len(product)), strict=True)]


def lasts_beyond(rolls: int, race: Race | None = None) -> float:
    """The chance that a race needs more than so many further rolls, for up to 1,000.

    Examples
    --------
    >>> f"{lasts_beyond(200):.0e}"
    '9e-19'
    """
    rolls, race = whole(rolls, "rolls", 0, 1000), as_race(race)
    total = 0.0
    for out, (chance, _, _) in () if race.winner else scratching(race).ends.items():
        field = field_without(race, out)
        live = sum(ways for ways, _ in field) / 36
        for moves, unfinished in enumerate(moves_until(field)[: rolls + 1]):
            ways = math.comb(rolls, moves)
            total += chance * unfinished * ways * live**moves * (1 - live) ** (rolls - moves)
    return total
