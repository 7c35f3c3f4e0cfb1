"""The derby, played with real dice."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from horsesense._core.checks import game_count
from horsesense._core.estimate import Estimate, from_count, from_sums, observed
from horsesense._core.frozen import lock
from horsesense._core.randomness import Seed, numpy_generator
from horsesense._core.sampling import chunks, random_bytes
from horsesense._display.results import Result, Sheet
from horsesense.derby.rules import HORSES, Race, Table, check_dealt, dice_fees
from horsesense.derby.simulate.engine import DICE, play

_CHUNK = 50_000  # small enough for the working arrays to stay in the processor's cache


def simulate_rolls(rolls: int = 500_000, *, rng: Seed = None) -> dict[int, Estimate]:
    """How often each total comes up in so many rolls of two dice."""
    rolls, generator = game_count(rolls, "rolls"), numpy_generator(rng)
    counts = np.zeros(len(HORSES), np.int64)
    for chunk in chunks(rolls, _CHUNK):
        while missing := chunk.stop - counts.sum():  # a cocked die is thrown again
            counts += DICE(random_bytes(generator, missing), np.ones(missing, bool)).sum(axis=1)
    return {horse: from_count(int(counts[horse - 2]), rolls) for horse in HORSES}


def simulate_race(race: Race | None = None, *, rng: Seed = None) -> Race:
    """Play one race to its finish. The result holds all its scratches and rolls.

    Examples
    --------
    >>> finished = simulate_race(rng=1)
    >>> finished.rolls[-1] == finished.winner
    True
    """
    race, random = race or Race(), Random(int(numpy_generator(rng).integers(2**63)))
    while not race.winner:
        race = race.play(random)
    return race


@dataclass(frozen=True, eq=False, repr=False)
class Races(Result):
    """Simulated races, kept in seven bytes each.

    Attributes
    ----------
    race : Race
        The position that they all started from.
    winners, rolls : array
        Each race's winner, and its rolls from that position to the finish.
    bases : array
        What each race added to the kitty, as a multiple of the base; see `kitties`.
    """

    race: Race
    winners: NDArray[np.uint8]
    rolls: NDArray[np.uint16]
    bases: NDArray[np.uint32]

    def __post_init__(self) -> None:
        lock(self, "winners", "rolls", "bases")

    def columns(self) -> dict[str, NDArray[Any]]:
        """Each race's ``winner``, ``rolls`` and ``kitty``, as ``pandas.DataFrame`` takes them."""
        winners, rolls = self.winners.astype(np.int64), self.rolls.astype(np.int64)
        return {"winner": winners, "rolls": rolls, "kitty": self.kitties}

    def _summary(self) -> str:
        kitty = f"mean kitty ${self.mean_kitty:,.2f}"
        return f"{self.winners.size:,} races, {kitty}, {self.mean_rolls:.1f} rolls"

    def _sheet(self) -> Sheet:
        wins, kitties = self.win, self.mean_kitty_by_winner
        return ("Horse", "Share of wins", "Mean kitty when it wins"), (
            (h, observed(wins[h]), f"${kitties[h]:,.2f}" if h in kitties else "–") for h in HORSES
        )

    @property
    def kitties(self) -> NDArray[np.float64]:
        """Each race's final kitty, in dollars."""
        return self._dollars(self.bases)

    def _dollars(self, bases: NDArray[Any]) -> NDArray[np.float64]:
        return np.asarray(
            (round(100 * self.race.kitty) + bases * float(self.race.rules.cents)) / 100
        )

    def _tally(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """How often each value came with each winner; in slices, to keep memory flat."""
        width = int(values.max()) + 1
        counts = np.zeros(len(HORSES) * width, np.int64)
        for start in range(0, values.size, 2 * _CHUNK):
            part = slice(start, start + 2 * _CHUNK)
            cells = (self.winners[part].astype(np.int64) - 2) * width + values[part]
            counts += np.bincount(cells, minlength=counts.size)
        return counts.reshape(len(HORSES), width)

    @cached_property
    def _kitty_counts(self) -> NDArray[np.int64]:
        return self._tally(self.bases)

    @property
    def win(self) -> dict[int, Estimate]:
        """Each horse's share of the wins."""
        wins = self._kitty_counts.sum(axis=1)
        return {horse: from_count(int(wins[horse - 2]), self.winners.size) for horse in HORSES}

    @property
    def mean_kitty(self) -> Estimate:
        """The mean final kitty, in dollars."""
        return self._mean_kitty(self._kitty_counts.sum(axis=0))

    @property
    def mean_kitty_by_winner(self) -> dict[int, Estimate]:
        """The same for each horse that won at least once."""
        rows = zip(HORSES, self._kitty_counts, strict=True)
        return {horse: self._mean_kitty(row) for horse, row in rows if row.any()}

    @property
    def mean_rolls(self) -> Estimate:
        """The mean number of rolls to the finish."""
        return _mean(self._tally(self.rolls).sum(axis=0))

    def _mean_kitty(self, counts: NDArray[np.int64]) -> Estimate:
        bases = _mean(counts)
        error = bases.error * self.race.rules.base if self.race.rules.base else 0.0
        return Estimate(float(self._dollars(np.array(bases.mean))), error, bases.games)


def _mean(counts: NDArray[np.int64]) -> Estimate:
    values = np.arange(counts.size, dtype=float)
    return from_sums(float(counts @ values), float(counts @ values**2), int(counts.sum()))


def simulate_races(race: Race | None = None, *, games: int = 100_000, rng: Seed = None) -> Races:
    """Play many races from one position; by default the article's game from its very start.

    Examples
    --------
    >>> abs(simulate_races(games=10_000, rng=1).mean_kitty.errors_from(24.448)) < 4
    True
    """
    race, games, generator = race or Race(), game_count(games), numpy_generator(rng)
    winners, rolls = np.empty(games, np.uint8), np.empty(games, np.uint16)
    bases = np.empty(games, np.uint32)
    for_cards = race.rules.copies * sum(race.rules.fees[len(race.fees) :])
    for chunk in chunks(games, _CHUNK):
        ends = play(race, chunk.stop - chunk.start, generator)
        winners[chunk], rolls[chunk] = ends.winner, ends.rolls
        bases[chunk] = for_cards + ends.rolled
    return Races(race, winners, rolls, bases)


def simulate_profits(
    race: Race, table: Table, *, games: int = 100_000, rng: Seed = None
) -> dict[str, Estimate]:
    """Each player's mean profit in dollars over many finishes of one race, with the cards as dealt.

    The kitty is shared without rounding to whole cents.
    """
    games, generator, rules = game_count(games), numpy_generator(rng), race.rules
    check_dealt(table, rules)
    seats = len(table.players)
    cards = np.array([[hand.count(horse) for hand in table.hands] for horse in HORSES])
    shares = np.where(cards.any(axis=1, keepdims=True), cards, 1)
    shares = shares / shares.sum(axis=1, keepdims=True)
    already = np.zeros(seats)
    for seat, bases in dice_fees(race, table):
        already[seat] += bases
    sums = np.zeros((2, seats))
    for chunk in chunks(games, _CHUNK):
        ends = play(race, chunk.stop - chunk.start, generator, seats)
        paid = ends.fees.T @ cards + already + np.roll(ends.by_seat.T, table.lead, axis=1)
        taken = shares[ends.winner - 2] * paid.sum(axis=1, keepdims=True)
        profit = (taken - paid) * rules.base
        sums += profit.sum(axis=0), np.square(profit).sum(axis=0)
    return {
        name: from_sums(sums[0, seat], sums[1, seat], games)
        for seat, name in enumerate(table.players)
    }
