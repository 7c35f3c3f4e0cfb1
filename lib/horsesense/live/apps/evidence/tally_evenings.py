"""The evenings that the tally's panel simulates, and how each is scored against the reader's."""

from collections import Counter
from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from horsesense.derby.exact.odds import forecast
from horsesense.derby.rules import Race
from horsesense.derby.simulate.tallies import FAIR, pearson, reaches, winners
from horsesense.live.apps.derby.rules import rules_of
from horsesense.live.apps.evidence.entering import ODDS_KEYS, wins_of
from horsesense.live.kit import luck
from horsesense.live.kit.panel import Params
from horsesense.live.kit.playing import Games


class LuckyEvening(NamedTuple):
    """The winners of as many races as the reader's, their score, and whether it reaches theirs."""

    winners: list[int]
    score: float
    far: bool


def model_chances(params: Params) -> Mapping[int, float]:
    """Each horse's chance to win a race, under the model that is being tested."""
    if params["model"] == "fair":
        return FAIR
    return forecast(Race(rules=rules_of(params))).win


def race_count(params: Params) -> int:
    """How many races the reader's tally has."""
    return sum(wins_of(params).values())


def own_score(params: Params) -> float:
    """How far the reader's tally is from what the model expects."""
    return pearson(wins_of(params), model_chances(params))


def _player(params: Params) -> Callable[[Random], LuckyEvening]:
    chances = model_chances(params)
    races = race_count(params)
    ours = own_score(params)

    def play(random: Random) -> LuckyEvening:
        won = winners(chances, races, random)
        score = pearson(Counter(won), chances)
        return LuckyEvening(won, score, reaches(score, ours))

    return play


EVENINGS = Games(
    ("wins", "races", "seed", "model", *ODDS_KEYS),
    _player,
    lambda tally, evening: luck.count_score(tally, evening.score, far=evening.far),
)
