"""Best-of games, played shot by shot."""

import numpy as np

from horsesense._core.checks import chance, game_count
from horsesense._core.estimate import Estimate, from_count
from horsesense._core.randomness import Seed, numpy_generator
from horsesense._core.sampling import chunks
from horsesense.best_of.rules import BestOf

_SHOTS = 100_000  # at a time, which stay in the processor's cache
_QUICK_GAME = 100  # shots


def simulate_games(
    p: float, need: int = 2, of: int = 3, *, games: int = 100_000, rng: Seed = None
) -> Estimate:
    """The share of games won, when each shot goes in with chance `p`.

    Examples
    --------
    >>> abs(simulate_games(0.6, rng=1).errors_from(0.648)) < 4
    True
    """
    game = BestOf(need, of)
    p = chance(p, "p")
    games = game_count(games)
    generator = numpy_generator(rng)
    wins = 0
    for chunk in chunks(games, _SHOTS // game.of, effort=1 + game.of // _QUICK_GAME):
        made = generator.random((chunk.stop - chunk.start, game.of)) < p
        makes = made @ np.ones(game.of, np.float32)  # many times as quick as a sum of short rows
        wins += int(np.count_nonzero(makes >= game.need))
    return from_count(wins, games)
