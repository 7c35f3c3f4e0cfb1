"""One player's turns at HORSE, played call by call.

For speed, many games are played at once as arrays, which the functions in `rules` cannot take. So
the house rules are stated again here, in `_Games._call`. A rule that only bans shots needs nothing.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from horsesense._core.checks import MAX_CAP, chance, game_count, whole
from horsesense._core.estimate import Estimate
from horsesense._core.frozen import lock
from horsesense._core.randomness import Seed, numpy_generator
from horsesense._core.sampling import chunks, random_bytes
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Result
from horsesense.horse.rules import Rules, rules_from

_CHUNK = 65_536  # small enough for the working arrays to stay in the processor's cache
_SWEEP = 400_000  # calls, in all the games together, between looks at which have finished
_LONGEST_SWEEP = 100  # calls in each game: too few for a count in one byte to overflow
_CLEAR_BELOW = 0.7  # the share of games still going at which it pays to clear out the others
_VALUES = 2**16  # that a random number of 16 bits can have
_ROUGH = _VALUES - 2  # so many of those values settle a call by themselves

_Floats = NDArray[np.float64]
_Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False, repr=False)
class TurnGrid(Result):
    """Simulated turns over a grid. Rows go with `p2` and columns with `p1`.

    Attributes
    ----------
    p1, p2 : array
        The chances along each side.
    mean, error : array
        Mean turns and their standard errors. Where `cut_off` is not 0 the mean is a lower bound.
    cut_off : array
        How many games at each point were stopped at a cap.
    games, max_turns, max_shots : int
        Games at each point, and the caps on each game.
    """

    p1: NDArray[np.float64]
    p2: NDArray[np.float64]
    mean: NDArray[np.float64]
    error: NDArray[np.float64]
    cut_off: NDArray[np.int64]
    games: int
    max_turns: int
    max_shots: int

    def __post_init__(self) -> None:
        lock(self, "p1", "p2", "mean", "error", "cut_off")

    def columns(self) -> Columns:
        """A row for each point: ``p1``, ``p2``, ``turns``, ``turns_error`` and ``cut_off``."""
        arrays = (*np.meshgrid(self.p1, self.p2), self.mean, self.error, self.cut_off)
        names = ("p1", "p2", "turns", "turns_error", "cut_off")
        return {name: array.flatten() for name, array in zip(names, arrays, strict=True)}

    def _sentence(self) -> Html:
        row, column = np.unravel_index(self.mean.argmin(), self.mean.shape)
        return join(
            f"In {self.games:,} games at each of {self.mean.size:,} points, the fewest turns are ",
            strong(f"{_estimate(self, row, column):.2f}"),
            f", where p1 is {self.p1[column]:.3g} and p2 is {self.p2[row]:.3g}. ",
            f"Of all the games, {self.cut_off.sum():,} were cut off.",
        )

    def _summary(self) -> str:
        size = f"{self.p1.size} by {self.p2.size} points"
        return f"{size}, {self.games:,} games at each, {self.cut_off.sum():,} cut off"


def _estimate(grid: TurnGrid, *at: Any) -> Estimate:
    return Estimate(float(grid.mean[at]), float(grid.error[at]), grid.games, int(grid.cut_off[at]))


def simulate_grid(
    p1: Any,
    p2: Any,
    letters: int = 5,
    *,
    rules: Rules | None = None,
    games: int = 1000,
    max_turns: int | None = None,
    max_shots: int | None = None,
    rng: Seed = None,
) -> TurnGrid:
    """Count player 1's turns in `games` games at every pairing of the chances `p1` and `p2`.

    A game that reaches a cap counts with the turns that it has begun, which makes the mean a
    lower bound. The default caps are 200 + 40 × letters turns, which a game that averages
    10 × letters turns reaches with a chance below one in a billion, and 2,000 + 2,000 × letters
    shots. Each call counts as two shots. `rules` are as for `expected_turns`.
    """
    across = np.array([chance(p, "p1") for p in np.ravel(p1)])
    up = np.array([chance(p, "p2") for p in np.ravel(p2)])
    rules = rules_from(letters, rules)
    games = game_count(games)
    game_count(across.size * up.size * games, "the number of games over the whole grid")
    max_turns = 200 + 40 * rules.letters if max_turns is None else max_turns
    max_shots = 2000 + 2000 * rules.letters if max_shots is None else max_shots
    max_turns = whole(max_turns, "max_turns", 1, MAX_CAP)
    max_shots = whole(max_shots, "max_shots", 2, MAX_CAP)
    each_p1, each_p2 = np.meshgrid(across, up)
    sums = _sum_games(
        each_p1.ravel(),
        each_p2.ravel(),
        games,
        rules,
        max_turns,
        max_shots // 2,
        numpy_generator(rng),
    )
    total, squares, cut_off = sums.reshape(3, up.size, across.size)
    mean = total / games
    error = np.sqrt((squares - total * mean).clip(0) / (games - 1) / games)
    return TurnGrid(across, up, mean, error, cut_off.astype(np.int64), games, max_turns, max_shots)


def _sum_games(
    p1: _Floats,
    p2: _Floats,
    games: int,
    rules: Rules,
    max_turns: int,
    max_calls: int,
    generator: np.random.Generator,
) -> _Floats:
    """Three rows of sums for some points: of turns, of their squares, and of games cut off.

    The games of all the points stand in one long line, which is played a chunk at a time.
    """
    # Games whose letters come about as often sit together in a chunk, and so finish together.
    order = np.argsort(p1 * (1 - p2), kind="stable")
    sums = np.zeros((3, p1.size))
    for chunk in chunks(p1.size * games, _CHUNK):
        first = chunk.start // games
        last = (chunk.stop - 1) // games
        points = order[first : last + 1]
        # Where in the chunk each point's games begin, and then where the last point's end.
        edges = (games * np.arange(first, last + 2)).clip(chunk.start, chunk.stop) - chunk.start
        calls = _Calls(p1[points], p2[points], np.diff(edges), generator)
        turns, cut = _count_turns(_Games(calls, rules), max_turns, max_calls)
        for total, values in zip(sums, (turns, turns**2, cut), strict=True):
            total[points] += np.add.reduceat(values, edges[:-1])
    return sums


class _Calls:
    """What comes of the calls of many games: so many `counts` at each of some points.

    A call is one random number of 16 bits. The lowest values are a letter, the highest a miss, and
    those between a shot that both make. Each outcome's share is rounded down, and the last two
    values are kept for what that leaves over, which a finer number then shares out.
    """

    def __init__(
        self, p1: _Floats, p2: _Floats, counts: NDArray[np.intp], generator: np.random.Generator
    ) -> None:
        self._p2 = p2
        self._generator = generator
        # By point: how many of the values each outcome deserves, and how many it gets.
        letter = _VALUES * p1 * (1 - p2)
        miss = _VALUES * (1 - p1)
        whole_letter = np.minimum(np.floor(letter), _ROUGH)
        whole_miss = np.minimum(np.floor(miss), _ROUGH - whole_letter)
        self._left_over = np.array([letter - whole_letter, miss - whole_miss])
        # By game: its point, and the values at which the letters end and the misses begin.
        self.point = np.repeat(np.arange(p1.size, dtype=np.uint16), counts)
        bars = np.array([whole_letter, _ROUGH - whole_miss], np.uint16)
        self._bars = np.repeat(bars, counts, axis=1)
        self._room = np.empty((2, _SWEEP), bool)  # fresh memory costs more than the arithmetic

    def draw(self, calls: int) -> tuple[_Mask, _Mask]:
        """By call and game: whether the caller misses, and whether only the rival does."""
        size = self.point.size
        luck = random_bytes(self._generator, 2 * calls * size).view(np.uint16).reshape(calls, size)
        missed, unmatched = self._room[:, : luck.size].reshape(2, calls, size)
        # This only borrows the memory of `missed`, which is filled in below.
        unsettled = np.flatnonzero(np.greater_equal(luck, _ROUGH, out=missed))
        np.less(luck, self._bars[0], out=unmatched)
        np.greater_equal(luck, self._bars[1], out=missed)
        fine = (_VALUES - _ROUGH) * self._generator.random(unsettled.size)
        letter, miss = self._left_over[:, self.point[unsettled % size]]
        unmatched.put(unsettled, fine < letter)
        missed.put(unsettled, (letter <= fine) & (fine < letter + miss))
        return missed, unmatched

    def second_try(self) -> _Mask:
        """By game: whether the rival would make a second try."""
        return self._generator.random(self.point.size) < self._p2[self.point]

    def keep(self, columns: NDArray[np.intp]) -> None:
        """Drop all the games but these."""
        self.point = self.point[columns]
        self._bars = self._bars.take(columns, axis=1)


class _Games:
    """Many games in progress, one to each column of the arrays. Bytes are used for their speed."""

    def __init__(self, calls: _Calls, rules: Rules) -> None:
        self._calls = calls
        self._rules = rules
        size = calls.point.size
        self.numbers = np.arange(size)  # the game that each column holds
        self.passes = np.zeros(size, np.int32)  # how many turns have ended without a win
        self._given = np.zeros(size, np.uint8)  # the rival's letters
        self._streak = np.zeros(size, np.uint8)  # matches in a row

    @property
    def playing(self) -> _Mask:
        """Whether each game has yet to be won."""
        return self._given < self._rules.letters

    def play(self, calls: int) -> None:
        """Make so many calls in every game. One that is won gets no more passes."""
        passed = np.zeros(self.numbers.size, np.uint8)
        for missed, unmatched in zip(*self._calls.draw(calls), strict=True):
            passed += self._call(missed, unmatched).view(np.uint8)
        self.passes += passed
        self._given = np.minimum(self._given, self._rules.letters)  # lest a byte overflow

    def _call(self, missed: _Mask, unmatched: _Mask) -> _Mask:
        """Play one call in every game under the house rules, and tell where the turn passes."""
        rules = self._rules
        letter = unmatched
        passing = missed
        if rules.prove_it:
            on_last_letter = self._given == rules.letters - 1
            letter = unmatched & ~(on_last_letter & self._calls.second_try())
        if rules.max_matches:
            # To multiply by a mask is the quickest way to reset some of the streaks.
            self._streak += 1
            self._streak *= ~(missed | letter)
            capped = self._streak == rules.max_matches
            self._streak *= ~capped
            passing = missed | capped
        self._given += letter.view(np.uint8)
        if rules.no_repeats:  # any call uses up the one shot
            return self.playing
        return self.playing & passing

    def keep(self, columns: NDArray[np.intp]) -> None:
        """Drop all the games but these."""
        self.numbers = self.numbers[columns]
        self.passes = self.passes[columns]
        self._given = self._given[columns]
        self._streak = self._streak[columns]
        self._calls.keep(columns)


def _count_turns(games: _Games, max_turns: int, max_calls: int) -> tuple[_Floats, _Floats]:
    """Play games to their end. The results are each game's turns, and 1 if it was cut off."""
    turns, cut = np.zeros((2, games.numbers.size))
    while size := games.numbers.size:
        sweep = min(_SWEEP // size, _LONGEST_SWEEP, max_calls)
        games.play(sweep)
        max_calls -= sweep
        playing = games.playing
        going = playing & (games.passes < max_turns) & (max_calls > 0)
        if np.count_nonzero(going) < _CLEAR_BELOW * size:
            over = np.flatnonzero(~going)
            passes = games.passes[over]
            turns[games.numbers[over]] = np.minimum(passes + 1, max_turns)
            cut[games.numbers[over]] = playing[over] | (passes >= max_turns)
            games.keep(np.flatnonzero(going))
    return turns, cut


def simulate_turns(
    p1: float,
    p2: float,
    letters: int = 5,
    *,
    rules: Rules | None = None,
    games: int = 100_000,
    max_turns: int | None = None,
    max_shots: int | None = None,
    rng: Seed = None,
) -> Estimate:
    """Player 1's mean turns with one shot. The `rules` and caps are those of `simulate_grid`.

    Examples
    --------
    >>> print(simulate_turns(0, 0.5, games=10, max_turns=30))
    at least 30 ± 0
    """
    grid = simulate_grid(
        [chance(p1, "p1")],
        [chance(p2, "p2")],
        letters,
        rules=rules,
        games=games,
        max_turns=max_turns,
        max_shots=max_shots,
        rng=rng,
    )
    return _estimate(grid, 0, 0)
