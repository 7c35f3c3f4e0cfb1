"""The derby, played with real dice."""

from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from horsesense._core.checks import game_count
from horsesense._core.estimate import Estimate, from_count, from_sums, observed
from horsesense._core.frozen import Widened, stored
from horsesense._core.randomness import Seed, numpy_generator
from horsesense._core.sampling import chunks, random_bytes
from horsesense._core.words import ranked
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Figures, Result, Sheet
from horsesense.derby.rules import HORSES, Race, Table, as_race, as_table, check_dealt, dice_fees
from horsesense.derby.simulate.engine import DICE, Finishes, play
from horsesense.derby.wording import gain, horses_named

_CHUNK = 50_000  # small enough for the working arrays to stay in the processor's cache


def simulate_rolls(rolls: int = 500_000, *, rng: Seed = None) -> Figures[int, Estimate]:
    """How often each total comes up in so many rolls of two dice."""
    rolls = game_count(rolls, "rolls")
    generator = numpy_generator(rng)
    counts = np.zeros(len(HORSES), np.int64)
    for chunk in chunks(rolls, _CHUNK):
        while missing := chunk.stop - counts.sum():  # a cocked die is thrown again
            thrown = DICE(random_bytes(generator, missing), np.ones(missing, bool))
            counts += [np.count_nonzero(row) for row in thrown]
    shares = {horse: from_count(int(counts[horse - 2]), rolls) for horse in HORSES}
    return Figures(shares, ("total", "share"), ("Total", "Share of rolls"), observed)


def simulate_race(race: Race | None = None, *, rng: Seed = None) -> Race:
    """Play one race to its finish. The result holds all its scratches and rolls.

    Examples
    --------
    >>> finished = simulate_race(rng=1)
    >>> finished.rolls[-1] == finished.winner
    True
    """
    random = Random(int(numpy_generator(rng).integers(2**63)))
    return as_race(race).play(random, to_finish=True)


@dataclass(frozen=True, eq=False, repr=False)
class Races(Result):
    """Simulated races, kept in seven bytes each until one of the arrays is read.

    Attributes
    ----------
    race : Race
        The position that they all started from.
    winners, rolls : array of int64
        Each race's winner, and its rolls from that position to the finish.
    bases : array of int64
        What each race added to ``race.kitty``, as a multiple of the base; see `kitties`. Cards that
        are set aside can make it negative.
    players : int or None
        As given to `simulate_races`.
    """

    race: Race
    winners: Widened = Widened()  # noqa: RUF009
    rolls: Widened = Widened()  # noqa: RUF009
    bases: Widened = Widened()  # noqa: RUF009
    players: int | None = field(default=None, kw_only=True)

    def columns(self) -> dict[str, NDArray[Any]]:
        """Each race's ``winner``, ``rolls`` and ``kitty``, which is in dollars."""
        return {
            "winner": stored(self, "winners").astype(np.int64),
            "rolls": stored(self, "rolls").astype(np.int64),
            "kitty": self.kitties,
        }

    def _sentence(self) -> Html:
        kitty = self.mean_kitty
        return join(
            f"In {kitty.games:,} simulated races, ",
            horses_named(ranked(self.win)[0]),
            " won most often. The mean kitty was ",
            strong(f"${kitty:,.2f}"),
            f", after {self.mean_rolls:.1f} rolls.",
        )

    def _summary(self) -> str:
        kitty = f"mean kitty ${self.mean_kitty:,.2f}"
        return f"{self.mean_kitty.games:,} races, {kitty}, {self.mean_rolls:.1f} rolls"

    def _sheet(self) -> Sheet:
        kitties = {horse: f"${mean:,.2f}" for horse, mean in self.mean_kitty_by_winner.items()}
        rows = ((horse, observed(win), kitties.get(horse, "–")) for horse, win in self.win.items())
        return ("Horse", "Share of wins", "Mean kitty when it wins"), rows

    @property
    def kitties(self) -> NDArray[np.float64]:
        """Each race's final kitty, in dollars."""
        return self._dollars(stored(self, "bases"))

    def _dollars(self, bases: NDArray[Any]) -> NDArray[np.float64]:
        """The final kitty, after so many bases were added to what it held at the start."""
        cents = round(100 * self.race.kitty) + bases * float(self.race.rules.cents)
        return np.asarray(cents / 100)

    def _tally(self, name: str, lowest: int = 0) -> NDArray[np.int64]:
        """How often each value from `lowest` came with each winner; in slices, to save memory."""
        winners = stored(self, "winners")
        values = stored(self, name)
        width = int(values.max()) + 1 - lowest
        counts = np.zeros(len(HORSES) * width, np.int64)
        for start in range(0, values.size, 2 * _CHUNK):
            part = slice(start, start + 2 * _CHUNK)
            cells = (winners[part].astype(np.int64) - 2) * width + values[part] - lowest
            counts += np.bincount(cells, minlength=counts.size)
        return counts.reshape(len(HORSES), width)

    @cached_property
    def _lowest_bases(self) -> int:
        return int(stored(self, "bases").min(initial=0))

    @cached_property
    def _kitty_counts(self) -> NDArray[np.int64]:
        return self._tally("bases", self._lowest_bases)

    @property
    def win(self) -> dict[int, Estimate]:
        """Each horse's share of the wins."""
        wins = self._kitty_counts.sum(axis=1)
        return {horse: from_count(int(wins[horse - 2]), int(wins.sum())) for horse in HORSES}

    @property
    def mean_kitty(self) -> Estimate:
        """The mean final kitty, in dollars."""
        return self._mean_kitty(self._kitty_counts.sum(axis=0))

    @property
    def mean_kitty_by_winner(self) -> dict[int, Estimate]:
        """The mean final kitty for each horse that won at least once."""
        rows = zip(HORSES, self._kitty_counts, strict=True)
        return {horse: self._mean_kitty(row) for horse, row in rows if row.any()}

    @property
    def mean_rolls(self) -> Estimate:
        """The mean number of rolls to the finish."""
        return _mean(self._tally("rolls").sum(axis=0))

    def _mean_kitty(self, counts: NDArray[np.int64]) -> Estimate:
        bases = _mean(counts, self._lowest_bases)
        error = bases.error * self.race.rules.base if self.race.rules.base else 0.0
        return Estimate(float(self._dollars(np.array(bases.mean))), error, bases.games)


def _mean(counts: NDArray[np.int64], lowest: int = 0) -> Estimate:
    """The mean of whole numbers, given how often each came up, from the `lowest`."""
    values = lowest + np.arange(counts.size, dtype=float)
    return from_sums(float(counts @ values), float(counts @ values**2), int(counts.sum()))


def simulate_races(
    race: Race | None = None, *, games: int = 100_000, players: int | None = None, rng: Seed = None
) -> Races:
    """Play many races from one position; by default the article's game from its very start.

    With a number of `players`, each race has its own deal, and any cards that the rules set aside
    pay nothing.

    Examples
    --------
    >>> abs(simulate_races(games=10_000, rng=1).mean_kitty.errors_from(24.448)) < 4
    True
    """
    race = as_race(race)
    games = game_count(games)
    generator = numpy_generator(rng)
    rules = race.rules
    aside = rules.cards_aside(players)
    for_cards = rules.copies * sum(rules.fees[len(race.fees) :])  # of the scratches to come

    winners = np.empty(games, np.uint8)
    rolls = np.empty(games, np.uint16)
    bases = np.empty(games, np.int32)
    for chunk in chunks(games, _CHUNK):
        ends = play(race, chunk.stop - chunk.start, generator)
        winners[chunk] = ends.winner
        rolls[chunk] = ends.rolls
        bases[chunk] = for_cards + ends.by_seat[0]
        if aside:
            bases[chunk] -= _unpaid(ends, rules.copies, aside, generator)
    return Races(race, winners, rolls, bases, players=players)


def _unpaid(
    ends: Finishes, copies: int, aside: int, generator: np.random.Generator
) -> NDArray[np.int64]:
    """For each race, the bases that so many cards, drawn at random, would have paid."""
    deck = [copies] * len(HORSES)
    cards = generator.multivariate_hypergeometric(deck, aside, ends.winner.size, method="count")
    return np.asarray(np.einsum("rh,hr->r", cards, ends.fees))  # by race and horse


def simulate_profits(
    race: Race, table: Table, *, games: int = 100_000, rng: Seed = None
) -> Figures[str, Estimate]:
    """Each player's mean profit in dollars over many finishes of one race, with the cards as dealt.

    The kitty is shared without rounding to whole cents.
    """
    race = as_race(race)
    table = as_table(table)
    games = game_count(games)
    generator = numpy_generator(rng)
    check_dealt(table, race.rules)
    seats = len(table.players)
    already_paid = np.zeros(seats)
    for seat, bases in dice_fees(race, table):
        already_paid[seat] += bases

    totals = np.zeros(seats)
    squares = np.zeros(seats)
    for chunk in chunks(games, _CHUNK):
        ends = play(race, chunk.stop - chunk.start, generator, seats)
        profit = _profits(ends, table, already_paid) * race.rules.base
        totals += profit.sum(axis=1)
        squares += np.square(profit).sum(axis=1)
    profits = {
        name: from_sums(totals[seat], squares[seat], games)
        for seat, name in enumerate(table.players)
    }
    return Figures(profits, ("player", "profit_dollars"), ("Player", "Mean profit"), gain)


def _profits(
    ends: Finishes, table: Table, already_paid: NDArray[np.float64]
) -> NDArray[np.float64]:
    """What each seat gains in each race, in bases."""
    cards = np.array([[hand.count(horse) for hand in table.hands] for horse in HORSES], float)
    # If nobody holds a horse, each player has a share of its kitty.
    shares = np.where(cards.any(axis=1, keepdims=True), cards, 1)
    shares = shares / shares.sum(axis=1, keepdims=True)
    for_cards = cards.T @ ends.fees.astype(float)
    for_throws = np.roll(ends.by_seat, table.lead, axis=0)
    paid = for_cards + already_paid[:, None] + for_throws
    taken = shares.T.take(ends.winner - 2, axis=1) * paid.sum(axis=0)
    return np.asarray(taken - paid)
