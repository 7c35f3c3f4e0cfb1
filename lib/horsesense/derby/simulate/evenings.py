"""Whole evenings: a fresh deal for each race, the lead moving round, and whole cents.

Arrays have a row for each seat and a column for each evening.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from horsesense._core.arrays import elementwise
from horsesense._core.checks import chance, game_count, whole
from horsesense._core.estimate import Estimate, from_count, from_sums, observed
from horsesense._core.randomness import Seed, numpy_generator
from horsesense._core.sampling import chunks
from horsesense._core.words import counted, dollars
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Figures, Result, Sheet, columns_of
from horsesense.derby.money import MAX_RACES
from horsesense.derby.rules import HORSES, Race, Rules, as_rules
from horsesense.derby.simulate.engine import play
from horsesense.derby.wording import gain

_CELLS = 150_000  # seats times evenings, at a time
_Cents = NDArray[np.int64]


class _Counts(NamedTuple):
    """How often each amount came up. It stops growing once the likely amounts have been seen."""

    cents: _Cents
    times: NDArray[Any]

    def quantile(self, share: Any) -> Any:
        return elementwise(self._quantile, share)

    def _quantile(self, share: float) -> float:
        reached = self.times.cumsum() >= chance(share, "share") * self.times.sum() - 1e-6
        return int(self.cents[reached.argmax()]) / 100


def _counted(cents: _Cents) -> _Counts:
    amounts, times = np.unique(cents, return_counts=True)
    return _Counts(amounts, times.astype(float))


def _together(*parts: _Counts) -> _Counts:
    cents = np.concatenate([part.cents for part in parts])
    times = np.concatenate([part.times for part in parts])
    amounts, places = np.unique(cents, return_inverse=True)
    return _Counts(amounts, np.bincount(places, times))


@dataclass(frozen=True, eq=False, repr=False)
class Evenings(Result):
    """Simulated evenings, as returned by `simulate_evenings`. All the money is in dollars.

    Seats count from 1, which leads the first race. A method that is given no `seat` answers for
    a player who sits anywhere. Single evenings are not kept, only how often each amount came up.

    Attributes
    ----------
    players, races, games : int
        The seats, the races in an evening, and the evenings that were played.
    rules : Rules
    """

    players: int
    races: int
    games: int
    rules: Rules
    _profits: tuple[_Counts, ...]
    _deepest: tuple[_Counts, ...]  # how far out of pocket a seat was, at its worst moment

    def _of(self, counts: tuple[_Counts, ...], seat: int | None) -> _Counts:
        if seat is None:
            return _together(*counts)
        return counts[whole(seat, "seat", 1, self.players) - 1]

    @property
    def mean_profit(self) -> Figures[int, Estimate]:
        """Each seat's mean profit for the evening."""
        means = {}
        for seat, (cents, times) in enumerate(self._profits, 1):
            total = np.sum(times * cents) / 100
            squares = np.sum(times * (cents / 100) ** 2)
            means[seat] = from_sums(total, squares, self.games)
        return Figures(means, ("seat", "profit_dollars"), ("Seat", "Mean profit"), gain)

    def chances(self, seat: int | None = None) -> Figures[float, float]:
        """Each profit that came up, from the worst, with its share of the evenings."""
        cents, times = self._of(self._profits, seat)
        shares = dict(zip((cents / 100).tolist(), (times / times.sum()).tolist(), strict=True))
        return Figures(
            shares, ("profit_dollars", "share"), ("Profit in dollars", "Share"), "{:.4%}".format
        )

    def std(self, seat: int | None = None) -> float:
        """The standard deviation of an evening's profit."""
        cents, times = self._of(self._profits, seat)
        mean = np.average(cents, weights=times)
        return math.sqrt(np.average((cents - mean) ** 2, weights=times)) / 100

    def quantile(self, share: Any, seat: int | None = None) -> Any:
        """The smallest profit that this share of evenings does not exceed. Several may be given."""
        return self._of(self._profits, seat).quantile(share)

    def to_bring(self, share: Any = 0.95, seat: int | None = None) -> Any:
        """The money that is enough to make every payment, on this share of evenings.

        It is more than is lost by the end, since a player pays in before any kitty pays out.
        """
        return self._of(self._deepest, seat).quantile(share)

    def _losing(self, seat: int) -> Estimate:
        cents, times = self._profits[seat - 1]
        return from_count(int(times[cents < 0].sum()), self.games)

    def columns(self) -> Columns:
        """A row for each ``seat``.

        It has the mean ``profit_dollars``, its ``std_dollars``, the share of evenings that end in
        a ``loss``, the 5% and 95% points ``low_dollars`` and ``high_dollars``, and
        ``bring_dollars``, as from `to_bring`.
        """
        titles = ("seat", "profit_dollars", "std_dollars", "loss")
        titles_of_extremes = ("low_dollars", "high_dollars", "bring_dollars")
        rows = (
            (
                seat,
                mean,
                self.std(seat),
                self._losing(seat),
                self.quantile(0.05, seat),
                self.quantile(0.95, seat),
                self.to_bring(seat=seat),
            )
            for seat, mean in self.mean_profit.items()
        )
        return columns_of((*titles, *titles_of_extremes), rows)

    def _sentence(self) -> Html:
        low = _roughly(self.quantile(0.05))
        high = _roughly(self.quantile(0.95))
        return join(
            f"With {self.players} players, {counted(self.races, 'race')} and a base of "
            f"{dollars(self.rules.base)}, nine evenings in ten leave you between about {low} and "
            f"{high}. Bring ",
            strong(_rounded_up(self.to_bring())),
            " to be able to pay all night on 19 evenings in 20. That is from "
            f"{self.games:,} simulated evenings.",
        )

    def _facts(self) -> Facts:
        results = {
            "evening_low": self.quantile(0.05),
            "evening_high": self.quantile(0.95),
            "bring": self.to_bring(),
        }
        return Facts({}, results)

    def _summary(self) -> str:
        size = f"{self.games:,} of {counted(self.races, 'race')}, {self.players} players"
        return f"{size}, standard deviation {dollars(self.std())}, bring {dollars(self.to_bring())}"

    def _sheet(self) -> Sheet:
        rows = []
        for seat, mean in self.mean_profit.items():
            bring = _rounded_up(self.to_bring(seat=seat))
            rows.append((seat, gain(mean), observed(self._losing(seat), 1), bring))
        return ("Seat", "Mean profit", "Ends down", "Bring"), rows


def _digits(amount: float) -> int:
    """The decimals of an amount that a simulation bears out: none, or else dimes or cents."""
    if abs(amount) >= 10:
        return 0
    return 1 if abs(amount) >= 1 else 2


def _roughly(amount: float) -> str:
    digits = _digits(amount)
    return dollars(round(amount, digits), 2 if digits else 0, signed=True)


def _rounded_up(amount: float) -> str:
    digits = _digits(amount)
    scaled = round(amount * 10**digits, 6)  # or a speck of error would be rounded up too
    return dollars(math.ceil(scaled) / 10**digits, 2 if digits else 0)


class _Deck:
    """The deals of many races, told one horse at a time.

    A horse's cards are as likely to be in any places of the deal that are still free, whichever
    horse it is. So only the scratched horses and the winner need be dealt.
    """

    def __init__(self, rules: Rules, players: int, size: int, generator: np.random.Generator):
        self._copies = rules.copies
        self._generator = generator
        self._free = len(HORSES) * rules.copies
        held = self._free - rules.cards_aside(players)
        hand_sizes = [len(range(seat, held, players)) for seat in range(players)]
        # The free places are numbered hand by hand, with any that are set aside at the end.
        ends_of_hands = np.cumsum(hand_sizes, dtype=np.uint8)
        self._ends = np.repeat(ends_of_hands[:, None], size, axis=1)

    def next_horse(self) -> NDArray[np.uint8]:
        """How many of its cards each seat has, from the lead."""
        before = self._ends.copy()
        for _ in range(self._copies):
            place = self._generator.integers(0, self._free, before.shape[1], np.uint16)
            # The card takes that place, so every hand that ends after it now ends one sooner.
            self._ends -= (place.astype(np.uint8) < self._ends).view(np.uint8)
            self._free -= 1
        return np.diff(before - self._ends, axis=0, prepend=np.uint8(0))


def _one_race(
    rules: Rules, players: int, size: int, generator: np.random.Generator
) -> tuple[_Cents, _Cents]:
    """The cents that each seat pays in and takes out, from the lead."""
    bases = play(Race(rules=rules), size, generator, players).by_seat
    deck = _Deck(rules, players, size, generator)
    for fee in rules.fees:
        bases += deck.next_horse() * np.uint8(fee)
    paid = bases * np.int64(rules.cents)
    return paid, _shared_out(paid.sum(axis=0), deck.next_horse())


def _shared_out(kitty: _Cents, winning_cards: NDArray[np.uint8]) -> _Cents:
    """The cents that each seat takes. If nobody holds the winner, each player has a share."""
    shares = winning_cards | ~winning_cards.any(axis=0)
    per_share, remainder = np.divmod(kitty, shares.sum(axis=0, dtype=np.uint8))
    taken: _Cents = shares * per_share
    odd_cents = remainder.astype(np.uint8)
    for seat, held in enumerate(shares):  # they go one to a share, in seat order
        extra = np.minimum(held, odd_cents)
        taken[seat] += extra
        odd_cents -= extra
    return taken


def _whole_evenings(
    rules: Rules, players: int, races: int, size: int, generator: np.random.Generator
) -> tuple[_Cents, _Cents]:
    """Each seat's profit at the end, and how far it was out of pocket at its worst moment."""
    balance = np.zeros((players, size), np.int64)
    lowest = np.zeros((players, size), np.int64)
    for lead in range(races):
        paid, taken = _one_race(rules, players, size, generator)
        balance -= np.roll(paid, lead, axis=0)
        np.minimum(lowest, balance, out=lowest)
        balance += np.roll(taken, lead, axis=0)
    return balance, -lowest


def simulate_evenings(
    players: int = 5,
    rules: Rules | None = None,
    *,
    races: int = 10,
    games: int = 20_000,
    rng: Seed = None,
) -> Evenings:
    """Play `games` evenings of so many `races`, to see how much a player may win or lose.

    Each race has a fresh deal and fresh scratches, and the lead then moves on one seat. The money
    is that of `Evening`, odd cents and all. ``seat_values(players, rules, races=races)`` gives the
    exact means, but for those odd cents.

    Examples
    --------
    >>> tonight = simulate_evenings(6, Rules(base=0.10), races=12, games=5000, rng=1)
    >>> round(tonight.std()), round(tonight.to_bring())
    (7, 13)
    """
    rules = as_rules(rules)
    generator = numpy_generator(rng)
    players = whole(players, "players", 2, len(HORSES) * rules.copies)
    races = whole(races, "races", 1, MAX_RACES)
    games = game_count(games)
    game_count(games * races, "the number of races over all the evenings")

    nothing = _counted(np.zeros(0, np.int64))
    profits = [nothing] * players
    deepest = [nothing] * players
    for chunk in chunks(games, _CELLS // max(players, 4), effort=2 * races):
        size = chunk.stop - chunk.start
        balance, out_of_pocket = _whole_evenings(rules, players, races, size, generator)
        for seat in range(players):
            profits[seat] = _together(profits[seat], _counted(balance[seat]))
            deepest[seat] = _together(deepest[seat], _counted(out_of_pocket[seat]))
    return Evenings(players, races, games, rules, tuple(profits), tuple(deepest))
