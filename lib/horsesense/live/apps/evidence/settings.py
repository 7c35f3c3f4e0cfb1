"""What the panels of evidence take from their chapter, so that they give its very figures."""

from random import Random

from horsesense._core.checks import MAX_GAMES, whole
from horsesense.live.kit.controls import Control
from horsesense.live.kit.panel import Params

GAMES = Control("games", 4000, lambda games: whole(games, "games", 100, MAX_GAMES // 1000))
SEED = Control("seed", 2025, lambda seed: whole(seed, "seed", 0, 10**15))


def seed_of_luck(params: Params) -> int:
    """The seed of the simulations. An example is made from `seed`, so luck gets the next."""
    return int(params["seed"]) + 1


def generator_after(tallies: int, races: int, seed: int) -> Random:
    """The chapter's generator, once it has played so many tallies of so many races.

    The chapter plays a run for its chart, then one against a fair board, then one against the odds.
    """
    random = Random(seed)
    for _ in range(tallies):
        random.getrandbits(64 * races)  # the bits that its races would use, drawn at once
    return random
