"""Is a record of shots streakier than its own shuffles? This needs no NumPy."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from horsesense._core import p_values
from horsesense._core.checks import refusal, whole
from horsesense._core.progress import meter
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import counted
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Result

_FEWEST_SHUFFLES = 20  # enough for a p-value under 5%
_MAX_DRAWS = 10**9  # shots that are drawn, over all the shuffles
_LEAST_COST = 100  # a short record is reckoned as this many shots, which bounds the list of scores
_LONG_RUN = 10**7  # draws that are worth a progress bar from the start


def shot_record(shots: str) -> list[str]:
    """Each game's shots, from text with H for a hit, M for a miss and a slash between games.

    Examples
    --------
    >>> shot_record("h, h, m / HM")
    ['HHM', 'HM']
    """
    if stray := re.search(r"[^HMhm/,\s]+", str(shots)):
        raise refusal("shots", "H for a hit and M for a miss, as in HHMH", stray[0])
    letters = re.sub(r"[,\s]", "", str(shots)).upper()
    return letters.split("/")


def hits_after_hits(record: Iterable[str]) -> int:
    """How often a hit follows a hit in the same game."""
    return sum(list(pairwise(game)).count(("H", "H")) for game in record)


def new_orders(record: list[str], random: Random) -> list[list[int]]:
    """A shuffle: for each game, the places that its shots are taken from."""
    return [random.sample(range(len(game)), len(game)) for game in record]


def reordered(record: list[str], orders: list[list[int]]) -> list[str]:
    """The record after a shuffle."""
    games = zip(record, orders, strict=True)
    return ["".join([game[place] for place in order]) for game, order in games]


@dataclass(frozen=True, repr=False)
class StreakTest(Result):
    """A record of shots beside its shuffles, as returned by `streak_test`.

    Attributes
    ----------
    record : list of str
        Each game's shots.
    luck : list of int
        The scores of the shuffles.
    """

    record: list[str]
    luck: list[int]

    @property
    def score(self) -> int:
        """How often a hit follows a hit in the same game."""
        return hits_after_hits(self.record)

    @property
    def p_value(self) -> float:
        """The share of orders that score at least as much. Ours counts too, so it is never 0."""
        ours = self.score
        return p_values.p_value(sum(score >= ours for score in self.luck), len(self.luck))

    def _sentence(self) -> Html:
        shots = counted(len("".join(self.record)), "shot")
        streaky = self.p_value <= p_values.EVIDENCE
        return join(
            f"In {shots}, a hit follows a hit {counted(self.score, 'time')}. ",
            f"A shuffle is at least as streaky {p_values.written(self.p_value)} of the time. ",
            "That is ",
            strong("evidence of streaks" if streaky else "no evidence of streaks"),
            ".",
        )

    def _summary(self) -> str:
        return f"score {self.score}, p = {p_values.written(self.p_value)}"


def streak_test(shots: str, *, games: int = 4000, rng: Seed = None) -> StreakTest:
    """Test shots for streaks, by shuffling each game's shots so many times.

    The `shots` are text, as for `shot_record`, and `games` is the number of shuffles.

    Examples
    --------
    >>> found = streak_test("HHHHHHMMMMMM", games=1000, rng=1)
    >>> found.score, found.p_value < 0.05
    (5, True)
    """
    record = shot_record(shots)
    random = plain_generator(rng)
    taken = len("".join(record))
    shuffles = whole(games, "games", _FEWEST_SHUFFLES, _MAX_DRAWS // max(taken, _LEAST_COST))
    luck = []
    with meter("Shuffling", long=shuffles * taken > _LONG_RUN) as reach:
        for done in range(shuffles):
            reach(done / shuffles)
            shuffled = reordered(record, new_orders(record, random))
            luck.append(hits_after_hits(shuffled))
    return StreakTest(record, luck)
