"""The ways that the scratching can go, and what it costs. Fees are in bases."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from horsesense.derby.rules import HORSES, WAYS, Race

_Weight = TypeVar("_Weight", float, complex)


class End(NamedTuple, Generic[_Weight]):
    """The chance that some set of horses is scratched, and two means if it is.

    Both means are multiplied by that chance, so the ways to reach one set can simply be added.
    """

    chance: _Weight
    rate: _Weight  # of fees, for each roll of the race
    repeats: _Weight  # the fees that are yet to be paid for repeats while scratching


class Scratching(NamedTuple, Generic[_Weight]):
    """All the ways that the scratching can end."""

    ends: dict[frozenset[int], End[_Weight]]  # by the horses that are then out
    fees: dict[int, _Weight]  # each horse's mean fee
    repeats: _Weight  # the mean of the fees for repeats


def scratch_weights(race: Race) -> dict[int, int]:
    """How likely each horse is to come up while scratching, in proportion."""
    return WAYS if race.rules.scratch_by == "dice" else dict.fromkeys(HORSES, 1)


def walk_scratching(
    race: Race, turn: _Weight, ways: Mapping[int, int] = WAYS
) -> Scratching[_Weight]:
    """Follow the scratching to its end, with everything multiplied by `turn` for each throw.

    At 1 that gives plain chances. `profit` uses other values to tell whose throw it is.
    `ways` says how often each horse comes up in 36 rolls of the race.
    """
    known = race.fees
    weights = scratch_weights(race)
    zero = 0 * turn  # real or complex, as `turn` is
    known_rate = zero + sum(fee * ways[horse] for horse, fee in known.items()) / 36
    ends = {frozenset(known): End(zero + 1, known_rate, zero)}
    fees = {horse: zero + known.get(horse, 0) for horse in HORSES}
    all_repeats = zero
    for fee in race.rules.fees[len(known) :]:
        # Plain tuples are quicker to make, and each of these is made many times over.
        sums: dict[frozenset[int], tuple[_Weight, _Weight, _Weight]] = {}
        for out, (chance, rate, repeats) in ends.items():
            # Dividing by this sums over any number of repeats before a fresh horse comes up.
            free = sum(weights.values()) - turn * sum(weights[horse] for horse in out)
            if race.rules.charges_repeats:
                repeats += rate * 36 / free
                all_repeats += rate * 36 / free
            for horse in HORSES:
                if horse in out:
                    continue
                share = turn * weights[horse] / free
                higher_rate = rate + chance * fee * ways[horse] / 36
                now_out = out | {horse}
                chance_sum, rate_sum, repeats_sum = sums.get(now_out, (zero, zero, zero))
                sums[now_out] = (
                    chance_sum + share * chance,
                    rate_sum + share * higher_rate,
                    repeats_sum + share * repeats,
                )
                fees[horse] += share * chance * fee
        ends = {out: End(*figures) for out, figures in sums.items()}
    return Scratching(ends, fees, all_repeats)


@lru_cache(8)  # one tap asks for it three times: for the odds, the cards and the seats
def scratching(race: Race) -> Scratching[float]:
    """How the scratching can go on from where it stands."""
    return walk_scratching(race, 1.0)


def card_fees(race: Race, cards: tuple[int, ...]) -> dict[frozenset[int], float]:
    """For each set of horses that can be out, its chance times what these cards pay if it is."""
    # If a horse came up on every roll, once for each of its cards, a roll would cost what they pay.
    ways = {horse: 36 * cards.count(horse) for horse in HORSES}
    return {out: end.rate for out, end in walk_scratching(race, 1.0, ways).ends.items()}
