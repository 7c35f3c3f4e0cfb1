"""The exact distribution of the kitty, by winner.

Between two moves the dice may hit scratched horses any number of times. The fees for that have
the generating function g(z) = live ways / (36 - sum of ways x z^fee), whichever horse then
moves, so a race of m moves has g(z)^m. A Fourier transform turns the sum over m into chances.

Any cards that are set aside take something off. Every horse has as many cards as any other, so how
much does not depend on the dice.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import permutations, product
from math import comb, gcd, prod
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
    Lane,
    certain_kitty,
    field_without,
    forecast,
    moves_until,
)
from horsesense.derby.exact.outlook import kitty_sentence
from horsesense.derby.exact.scratches import scratch_weights
from horsesense.derby.rules import HORSES, WAYS, Race, Rules, as_race

_NEGLIGIBLE = 1e-13
# The chance of each order of some scratches, told by the ways to roll each of its horses.
_Orders = dict[tuple[int, ...], float]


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
    race: Race = field(default=Race(), kw_only=True)
    players: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        lock(self, "amounts", "joint")

    def chances(self, winner: int | None = None) -> NDArray[np.float64]:
        """The chance of each amount: overall, or given the winner."""
        if winner is None:
            row = self.joint.sum(axis=0)
        else:
            row = self.joint[whole(winner, "winner", 2, 12) - 2]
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
            reached = below >= chance(each, "share") - 1e-12  # which allows for rounding
            return float(self.amounts[reached.argmax()])

        return elementwise(amount, share)

    def columns(self) -> Columns:
        """Each ``winner`` and ``kitty_dollars`` that can go together, with their ``chance``."""
        rows, places = np.nonzero(self.joint)
        return {
            "winner": rows + 2,
            "kitty_dollars": self.amounts[places],
            "chance": self.joint[rows, places],
        }

    def _sentence(self) -> Html:
        low = dollars(self.quantile(0.05))
        high = dollars(self.quantile(0.95))
        if self.amounts.size == 1:
            spread = "No other total is possible."
        elif low == high:
            spread = f"At least nine times in ten it is just {low}."
        else:
            spread = f"At least nine times in ten it is between {low} and {high}."
        return join(kitty_sentence(forecast(self.race, players=self.players)), " ", spread)

    def _facts(self) -> Facts:
        mean = forecast(self.race, players=self.players).expected_kitty
        low = self.quantile(0.05)
        high = self.quantile(0.95)
        usual = f"{dollars(low)} and {dollars(high)}"
        return Facts(
            {"Mean kitty": dollars(mean), "Usually between": usual},
            {"expected_kitty": mean, "kitty_low": low, "kitty_high": high},
        )

    def _summary(self) -> str:
        return f"mean {dollars(self.mean())}, standard deviation {dollars(self.std())}"

    def _sheet(self) -> Sheet:
        def figures(winner: int | None) -> list[str]:
            quantiles = [self.quantile(share, winner) for share in (0.05, 0.5, 0.95)]
            return [dollars(amount) for amount in (self.mean(winner), *quantiles)]

        rows = [("any", *figures(None))]
        rows += [(str(horse), *figures(horse)) for horse in HORSES if self.joint[horse - 2].any()]
        return ("Winner", "Mean kitty", "5%", "Median", "95%"), rows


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
    aside = race.rules.cards_aside(players)
    kitty = replace(_with_every_card(race), race=race, players=players)
    if aside and race.rules.opening_kitty:
        return _less_cards_aside(kitty, aside)
    return kitty


def _unit(rules: Rules) -> int:
    """The step from one possible kitty to the next, in bases."""
    return gcd(*rules.fees)


def _less_cards_aside(full: KittyDistribution, aside: int) -> KittyDistribution:
    """The kitty if so many cards, taken at random, pay nothing."""
    rules = full.race.rules
    unit = _unit(rules)
    unpaid = np.trim_zeros(_unpaid_chances(rules, aside)[::unit], "b")
    # Convolving adds two amounts, so to subtract one its chances are taken backwards.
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
    """The final kitty if no card is set aside."""
    rules = race.rules
    least = certain_kitty(race)
    outlook = forecast(race)
    if race.winner or not rules.cents or not any(rules.fees):  # nothing more is left to chance
        wins = np.array([[outlook.win[horse]] for horse in HORSES])
        return KittyDistribution(np.array([least]), wins)
    unit = _unit(rules)
    mean = (outlook.expected_kitty - least) / rules.base / unit
    likely_reach = 6 * mean + 30 * max(rules.fees) / unit
    size = 2 ** int(np.ceil(np.log2(likely_reach)))
    joint = _joint(race, size)
    # Chances beyond the end of the transform wrap round to its start, so its end must be empty.
    while joint[:, -size // 8 :].sum() > _NEGLIGIBLE:
        size *= 2
        joint = _joint(race, size)
    # Rounding leaves specks on each row, in proportion to the row.
    joint[joint < 1e-15 * joint.sum(axis=1, keepdims=True)] = 0
    tails = joint.sum(axis=0)[::-1].cumsum()
    kept = int(np.count_nonzero(tails > _NEGLIGIBLE))
    cents = round(100 * least) + np.arange(kept) * unit * rules.cents
    return KittyDistribution(cents / 100, joint[:, :kept])


def _orders(race: Race) -> dict[frozenset[int], _Orders]:
    """For each set of horses that may be scratched, the orders in which that can happen."""
    weights = scratch_weights(race)
    known = tuple(race.fees)
    runners = tuple(race.steps_left)
    orders: dict[frozenset[int], _Orders] = defaultdict(lambda: defaultdict(float))
    for rest in permutations(runners, len(race.rules.fees) - len(known)):
        likelihood = 1.0
        free = sum(weights[horse] for horse in runners)
        for horse in rest:
            likelihood *= weights[horse] / free
            free -= weights[horse]
        scratches = known + rest
        ways = tuple(WAYS[horse] for horse in scratches)
        orders[frozenset(scratches)][ways] += likelihood
    return orders


def _joint(race: Race, size: int) -> NDArray[np.float64]:
    """By horse, the chance that it wins after throws that cost 0, 1, ..., size - 1 more units."""
    z = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
    unit = _unit(race.rules)
    z_to_fees = np.array([z ** (fee // unit) for fee in race.rules.fees])
    orders = _orders(race)
    # Mirror images leave the same field, and so share all their work.
    outs_by_field: dict[Field, list[frozenset[int]]] = defaultdict(list)
    for out in orders:
        outs_by_field[field_without(race, out)].append(out)
    transform = np.zeros((len(HORSES), z.size), complex)
    for lanes, outs in outs_by_field.items():
        by_lane = _transforms(race, lanes, orders[outs[0]], z_to_fees)
        for horse, left in race.steps_left.items():
            if times_running := sum(horse not in out for out in outs):
                transform[horse - 2] += times_running * by_lane[WAYS[horse], left]
    return np.fft.irfft(transform, size)


def _transforms(
    race: Race, lanes: Field, orders: _Orders, z_to_fees: NDArray[np.complex128]
) -> dict[Lane, NDArray[np.complex128]]:
    """For the winner in each lane, the sum over m of (its chance to win on move m) x g(z)^m."""
    ways = np.array(list(orders))  # by order and scratch
    chances = np.array(list(orders.values()))
    # g[order, k] is g(z) while the first k + 1 horses of that order are scratched.
    live_ways = 36 - ways.cumsum(axis=1)
    g = live_ways[:, :, None] / (36 - np.cumsum(ways[:, :, None] * z_to_fees, axis=1))
    g_in_race = g[:, -1]
    term = chances[:, None] * g_in_race
    if race.rules.charges_repeats and not race.started:
        # The repeats before each scratch to come cost what the throws before a move do.
        latest = max(len(race.fees) - 1, 0)
        term *= g[:, latest:-1].prod(axis=1)

    winners = sorted(set(lanes))
    wins_by_move = np.array([moves_until(lanes, winner) for winner in winners])
    fees_by_move = np.empty((wins_by_move.shape[1], z_to_fees.shape[1]), complex)
    for row in fees_by_move:
        term.sum(axis=0, out=row)
        term *= g_in_race
    # The chances are real, so the complex numbers can be multiplied as pairs of floats.
    sums = np.einsum("lm,mz->lz", wins_by_move, fees_by_move.view(float)).view(complex)
    return dict(zip(winners, sums, strict=True))
