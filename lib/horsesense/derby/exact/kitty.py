"""The exact distribution of the kitty, by winner.

Between two moves the dice may hit scratched horses any number of times. The fees for that have
the generating function g(z) = live ways / (36 - sum of ways x z^fee), whichever horse then
moves, so a race of m moves has g(z)^m. A Fourier transform turns the sum over m into chances.

Any cards that are set aside take something off. Every horse has as many cards as any other, so how
much does not depend on the dice.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from itertools import permutations, product
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from horsesense._core.arrays import elementwise
from horsesense._core.checks import InputError, chance, whole
from horsesense._core.frozen import lock
from horsesense._core.words import dollars
from horsesense._display.markup import Html, join
from horsesense._display.results import Columns, Facts, Result, Sheet
from horsesense.derby.exact.odds import (
    Field,
    certain_kitty,
    field_without,
    forecast,
    moves_until,
    scratch_weights,
)
from horsesense.derby.exact.outlook import kitty_sentence
from horsesense.derby.rules import HORSES, WAYS, Race, Rules, as_race

_NEGLIGIBLE = 1e-13


@dataclass(frozen=True, eq=False, repr=False)
class KittyDistribution(Result):
    """The chance of each final kitty together with each winner.

    Attributes
    ----------
    amounts : array
        The possible kitties in dollars, rising in equal steps.
    joint : array
        ``joint[horse - 2, i]`` is the chance that the horse wins and the kitty is ``amounts[i]``.
    race, players
        What `kitty_distribution` was given.
    """

    amounts: NDArray[np.float64]
    joint: NDArray[np.float64]
    race: Race = attribute(default=Race(), kw_only=True)
    players: int | None = attribute(default=None, kw_only=True)

    def __post_init__(self) -> None:
        lock(self, "amounts", "joint")

    def chances(self, winner: int | None = None) -> NDArray[np.float64]:
        """The chance of each amount: overall, or given the winner."""
        row = (
            self.joint.sum(0) if winner is None else self.joint[whole(winner, "winner", 2, 12) - 2]
        )
        if not row.any():
            raise InputError(f"horse {winner} does not win")
        return np.asarray(row / row.sum())

    def mean(self, winner: int | None = None) -> float:
        """The mean kitty: overall, or given the winner."""
        return float(self.chances(winner) @ self.amounts)

    def std(self, winner: int | None = None) -> float:
        """The standard deviation of the kitty: overall, or given the winner."""
        return float(np.sqrt(self.chances(winner) @ (self.amounts - self.mean(winner)) ** 2))

    def quantile(self, share: Any, winner: int | None = None) -> Any:
        """The smallest amount that this share of kitties does not exceed. Several may be given."""
        below = self.chances(winner).cumsum()

        def amount(each: float) -> float:
            return float(self.amounts[(below >= chance(each, "share") - 1e-12).argmax()])

        return elementwise(amount, share)

    def columns(self) -> Columns:
        """Each ``winner`` and ``kitty_dollars`` that can go together, with their ``chance``."""
        rows, places = np.nonzero(self.joint)
        amounts, chances = self.amounts[places], self.joint[rows, places]
        return {"winner": rows + 2, "kitty_dollars": amounts, "chance": chances}

    def _sentence(self) -> Html:
        low, high = dollars(self.quantile(0.05)), dollars(self.quantile(0.95))
        usual = f"between {low} and {high}" if low != high else f"just {low}"
        spread = f"At least nine times in ten it is {usual}."
        if self.amounts.size == 1:
            spread = "No other total is possible."
        return join(kitty_sentence(forecast(self.race, players=self.players)), " ", spread)

    def _facts(self) -> Facts:
        mean = forecast(self.race, players=self.players).expected_kitty
        low, high = self.quantile(0.05), self.quantile(0.95)
        usual = f"{dollars(low)} and {dollars(high)}"
        return Facts(
            {"Mean kitty": dollars(mean), "Usually between": usual},
            {"expected_kitty": mean, "kitty_low": low, "kitty_high": high},
        )

    def _summary(self) -> str:
        return f"mean {dollars(self.mean())}, standard deviation {dollars(self.std())}"

    def _sheet(self) -> Sheet:
        winners = {"any": None} | {str(h): h for h in HORSES if self.joint[h - 2].any()}
        return ("Winner", "Mean kitty", "5%", "Median", "95%"), (
            (
                name,
                dollars(self.mean(h)),
                *(dollars(self.quantile(q, h)) for q in (0.05, 0.5, 0.95)),
            )
            for name, h in winners.items()
        )


def kitty_distribution(
    race: Race | None = None, *, players: int | None = None
) -> KittyDistribution:
    """The final kitty from any point of a race; a tail of less than 1e-12 is left out.

    With a number of `players`, it is over all deals, and so allows for cards that are set aside.

    Examples
    --------
    >>> kitty = kitty_distribution()
    >>> round(kitty.mean(), 2), kitty.quantile(0.95)
    (24.45, 35.75)
    """
    race = as_race(race)
    rules, aside = race.rules, race.rules.cards_aside(players)
    full = replace(_with_every_card(race), race=race, players=players)
    if not (aside and rules.opening_kitty):
        return full
    unit = int(np.gcd.reduce(rules.fees))
    unpaid = np.trim_zeros(_unpaid_chances(rules, aside)[::unit], "b")
    joint = np.array([np.convolve(row, unpaid[::-1]) for row in full.joint])
    steps = np.arange(joint.shape[1]) - (unpaid.size - 1)
    cents = round(100 * full.amounts[0]) + steps * unit * rules.cents
    return replace(full, amounts=cents / 100, joint=joint)


def _unpaid_chances(rules: Rules, aside: int) -> NDArray[np.float64]:
    """The chance that so many cards, taken at random, would have paid 0, 1, 2, ... bases."""
    cards = len(HORSES) * rules.copies
    of_runners = cards - len(rules.fees) * rules.copies
    chances = np.zeros(rules.copies * sum(rules.fees) + 1)
    for counts in product(range(rules.copies + 1), repeat=len(rules.fees)):
        if sum(counts) <= aside:
            ways = prod(comb(rules.copies, count) for count in counts)
            ways *= comb(of_runners, aside - sum(counts))
            bases = sum(count * fee for count, fee in zip(counts, rules.fees, strict=True))
            chances[bases] += ways / comb(cards, aside)
    return chances


def _with_every_card(race: Race) -> KittyDistribution:
    rules, start, outlook = race.rules, certain_kitty(race), forecast(race)
    if race.winner or not rules.cents or not any(rules.fees):
        return KittyDistribution(np.array([start]), np.array([[outlook.win[h]] for h in HORSES]))
    unit = int(np.gcd.reduce(rules.fees))
    mean = (outlook.expected_kitty - start) / rules.base / unit
    size = 2 ** int(np.ceil(np.log2(6 * mean + 30 * max(rules.fees) / unit)))
    # Chances beyond the end of the transform wrap round to its start, so its end must be empty.
    while (joint := _joint(race, unit, size))[:, -size // 8 :].sum() > _NEGLIGIBLE:
        size *= 2
    # Rounding leaves specks on each row, in proportion to the row.
    joint[joint < 1e-15 * joint.sum(axis=1, keepdims=True)] = 0
    kept = int(np.count_nonzero(joint.sum(axis=0)[::-1].cumsum() > _NEGLIGIBLE))
    cents = round(100 * start) + np.arange(kept) * unit * rules.cents
    return KittyDistribution(cents / 100, joint[:, :kept])


def _orders(race: Race) -> dict[frozenset[int], dict[tuple[int, ...], float]]:
    """For each set of scratches, the chance of each order, told by the ways of its horses."""
    weights, known = scratch_weights(race), tuple(race.fees)
    orders: dict[frozenset[int], dict[tuple[int, ...], float]] = defaultdict(dict)
    for rest in permutations(race.steps_left, len(race.rules.fees) - len(known)):
        likelihood, free = 1.0, sum(weights[horse] for horse in race.steps_left)
        for horse in rest:
            likelihood *= weights[horse] / free
            free -= weights[horse]
        found, ways = orders[frozenset(known + rest)], tuple(WAYS[h] for h in known + rest)
        found[ways] = found.get(ways, 0.0) + likelihood
    return orders


def _joint(race: Race, unit: int, size: int) -> NDArray[np.float64]:
    z = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
    powers = np.array([z ** (fee // unit) for fee in race.rules.fees])
    # Mirror images leave the same field, and so share all their work.
    fields: dict[Field, list[frozenset[int]]] = defaultdict(list)
    orders = _orders(race)
    for out in orders:
        fields[field_without(race, out)].append(out)
    transform = np.zeros((len(HORSES), z.size), complex)
    for field, outs in fields.items():
        ways = np.array(list(orders[outs[0]]))
        per_roll = np.cumsum(ways[:, :, None] * powers, axis=1)
        # gaps[:, k] is g(z) while k + 1 horses are scratched.
        gaps = (36 - ways.cumsum(axis=1))[:, :, None] / (36 - per_roll)
        term = np.array(list(orders[outs[0]].values()))[:, None] * gaps[:, -1]
        if race.rules.charges_repeats and not race.started:
            term *= gaps[:, max(len(race.fees) - 1, 0) : -1].prod(axis=1)
        lanes = sorted(set(field))
        moves = np.array([moves_until(field, lane) for lane in lanes])
        by_moves = np.empty((moves.shape[1], z.size), complex)
        for row in by_moves:
            term.sum(axis=0, out=row)
            term *= gaps[:, -1]
        by_lane = dict(
            zip(
                lanes,
                np.einsum("lm,mz->lz", moves, by_moves.view(float)).view(complex),
                strict=True,
            )
        )
        for horse, left in race.steps_left.items():
            if running := sum(horse not in out for out in outs):
                transform[horse - 2] += running * by_lane[WAYS[horse], left]
    return np.fft.irfft(transform, size)
