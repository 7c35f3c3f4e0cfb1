"""One player's turns at HORSE, played call by call."""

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
_VALUES = 2**16
_ROUGH = _VALUES - 2  # so many of those values settle a call by themselves

_Floats = NDArray[np.float64]
_Bytes = NDArray[np.uint8]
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
    rules, games, points = rules_from(letters, rules), game_count(games), across.size * up.size
    game_count(points * games, "the number of games over the whole grid")
    max_turns = 200 + 40 * rules.letters if max_turns is None else max_turns
    max_shots = 2000 + 2000 * rules.letters if max_shots is None else max_shots
    max_turns = whole(max_turns, "max_turns", 1, MAX_CAP)
    max_shots = whole(max_shots, "max_shots", 2, MAX_CAP)
    generator = numpy_generator(rng)
    chances = np.reshape(np.meshgrid(across, up), (2, points))
    # Games whose letters come about as often sit together in a chunk, and so finish together.
    order = np.argsort(chances[0] * (1 - chances[1]), kind="stable")
    sums = np.zeros((3, points))
    for chunk in chunks(points * games, _CHUNK):
        first, end = chunk.start // games, (chunk.stop - 1) // games + 1
        part = order[first:end]  # its points
        edges = (games * np.arange(first, end + 1)).clip(chunk.start, chunk.stop)
        calls = _Calls(chances[0, part], chances[1, part], np.diff(edges), generator)
        turns, cut = _count_turns(calls, rules, max_turns, max_shots // 2)
        for total, values in zip(sums, (turns, turns**2, cut), strict=True):
            total[part] += np.add.reduceat(values, edges[:-1] - chunk.start)
    total, squares, cut_off = sums.reshape(3, up.size, across.size)
    mean = total / games
    error = np.sqrt((squares - total * mean).clip(0) / (games - 1) / games)
    return TurnGrid(across, up, mean, error, cut_off.astype(np.int64), games, max_turns, max_shots)


class _Calls:
    """What comes of the calls of many games: so many `counts` at each of some points.

    A call is one random number of 16 bits. The lowest values are a letter, the highest a miss, and
    those between a shot that both make. Each outcome's share is rounded down, and the last two
    values are kept for what that leaves over, which a finer number then shares out.
    """

    def __init__(self, p1: _Floats, p2: _Floats, counts: Any, generator: np.random.Generator):
        self._p2, self._generator = p2, generator
        letter, miss = _VALUES * p1 * (1 - p2), _VALUES * (1 - p1)
        letters = np.minimum(np.floor(letter), _ROUGH)
        misses = np.minimum(np.floor(miss), _ROUGH - letters)
        self._left_over = np.array([letter - letters, miss - misses])
        self._bars = np.repeat(np.array([letters, _ROUGH - misses], np.uint16), counts, axis=1)
        self._room = np.empty((2, _SWEEP), bool)  # fresh memory costs more than the arithmetic
        self.point = np.repeat(np.arange(p1.size, dtype=np.uint16), counts)

    def draw(self, calls: int) -> tuple[_Mask, _Mask]:
        """By call and game: whether the caller misses, and whether the rival does."""
        size = self.point.size
        luck = random_bytes(self._generator, 2 * calls * size).view(np.uint16).reshape(calls, size)
        missed, unmatched = self._room[:, : luck.size].reshape(2, calls, size)
        kept = np.flatnonzero(np.greater_equal(luck, _ROUGH, out=missed))
        np.less(luck, self._bars[0], out=unmatched)
        np.greater_equal(luck, self._bars[1], out=missed)
        fine = (_VALUES - _ROUGH) * self._generator.random(kept.size)
        letter, miss = self._left_over[:, self.point[kept % size]]
        unmatched.put(kept, fine < letter)
        missed.put(kept, (letter <= fine) & (fine < letter + miss))
        return missed, unmatched

    def second_try(self) -> _Mask:
        """Whether the rival makes one."""
        return self._generator.random(self.point.size) < self._p2[self.point]

    def keep(self, columns: NDArray[np.intp]) -> None:
        self.point, self._bars = self.point[columns], self._bars.take(columns, axis=1)


def _count_turns(
    calls: _Calls, rules: Rules, max_turns: int, max_calls: int
) -> tuple[_Floats, _Floats]:
    """Each game's turns, and 1 if it was cut off."""
    size = calls.point.size
    turns, cut = np.zeros((2, size))
    game = np.arange(size)  # the game that each column holds
    given, streak = np.zeros((2, size), np.uint8)
    passes = np.zeros(size, np.int32)
    while game.size:
        sweep = min(_SWEEP // game.size, 100, max_calls)
        max_calls -= sweep
        # A sweep is too short for a byte to overflow, and bytes are quick.
        passed = np.zeros(game.size, np.uint8)
        for passing, letter in zip(*calls.draw(sweep), strict=True):
            if rules.max_matches or rules.prove_it:
                passing, letter = _house_rules(passing, letter, given, streak, calls, rules)
            given += letter.view(np.uint8)
            playing = given < rules.letters
            # Under no repeats the one shot is used up by any call.
            passed += (playing if rules.no_repeats else playing & passing).view(np.uint8)
        passes += passed
        given = np.minimum(given, rules.letters)
        going = playing & (passes < max_turns) & (max_calls > 0)
        # Clearing out costs more than carrying a few games that are over.
        if np.count_nonzero(going) < 0.7 * game.size:
            over, on = np.flatnonzero(~going), np.flatnonzero(going)
            turns[game[over]] = np.minimum(passes[over] + 1, max_turns)
            cut[game[over]] = playing[over] | (passes[over] >= max_turns)
            game, given, streak, passes = game[on], given[on], streak[on], passes[on]
            calls.keep(on)
    return turns, cut


def _house_rules(
    missed: _Mask, letter: _Mask, given: _Bytes, streak: _Bytes, calls: _Calls, rules: Rules
) -> tuple[_Mask, _Mask]:
    """Whether a call passes the turn, and whether it gives a letter. It updates the `streak`."""
    if rules.prove_it:
        letter = letter & ~((given == rules.letters - 1) & calls.second_try())
    if not rules.max_matches:
        return missed, letter
    streak += 1
    streak *= ~(missed | letter)
    capped = streak == rules.max_matches
    streak *= ~capped
    return missed | capped, letter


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
