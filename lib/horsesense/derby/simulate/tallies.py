"""Could luck alone have given a tally of wins? This needs no NumPy."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from horsesense._core import p_values
from horsesense._core.checks import InputError, chance, items, whole
from horsesense._core.progress import Work, finish
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import counted, percent
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Result, Sheet, columns_of
from horsesense.derby.rules import HORSES

_MAX_WINS = 10**6
_MAX_DRAWS = 10**9
_FEW_RACES = 60  # with fewer, a wrong model often passes the test
FAIR = dict.fromkeys(HORSES, 1 / len(HORSES))


def pearson(wins: Mapping[int, int], chances: Mapping[int, float]) -> float:
    """The sum over the horses of (wins − expected)² / expected."""
    races = sum(wins.values())
    score = 0.0
    for horse, share in chances.items():
        if expected := races * share:
            score += (wins[horse] - expected) ** 2 / expected
        elif wins[horse]:
            return float("inf")
    return score


def reaches(score: float, ours: float) -> bool:
    """Whether a score is at least ours. Equal scores may differ in their last digits."""
    return score >= ours - 1e-9


def winners(chances: Mapping[int, float], races: int, random: Random) -> list[int]:
    """The winners of so many races that follow these chances."""
    return random.choices(HORSES, list(chances.values()), k=races)


def lucky_scores(
    chances: Mapping[int, float], races: int, games: int, random: Random
) -> Work[list[float]]:
    """The scores of so many `games`, each a tally of `races` that follow these chances."""
    scores = []
    for game in range(games):
        yield game / games
        scores.append(pearson(Counter(winners(chances, races, random)), chances))
    return scores


@dataclass(frozen=True, repr=False)
class TallyTest(Result):
    """A tally of wins beside what luck gives under a model, as returned by `tally_test`.

    Attributes
    ----------
    wins : dict of int to int
    chances : dict of int to float
        Each horse's chance under the model.
    luck : list of float
        The scores of the model's own tallies, of as many races.
    """

    wins: dict[int, int]
    chances: dict[int, float]
    luck: list[float]

    @property
    def score(self) -> float:
        """Pearson's measure: the sum over the horses of (wins − expected)² / expected."""
        return pearson(self.wins, self.chances)

    @property
    def p_value(self) -> float:
        """The share of tallies that score at least as much. Ours counts too, so it is never 0."""
        ours = self.score
        as_far = sum(reaches(score, ours) for score in self.luck)
        return p_values.p_value(as_far, len(self.luck))

    @property
    def _races(self) -> int:
        return sum(self.wins.values())

    def columns(self) -> Columns:
        """Each ``horse``, with its ``wins`` and those ``expected`` under the model."""
        rows = [(horse, won, self._races * self.chances[horse]) for horse, won in self.wins.items()]
        return columns_of(("horse", "wins", "expected"), rows)

    def _how_often(self) -> str:
        if self.p_value == 1 / (len(self.luck) + 1):
            return f"so seldom that none of {len(self.luck):,} simulations did"
        return f"{p_values.written(self.p_value)} of the time"

    def _sentence(self) -> Html:
        if not self._races:
            return join("With no races there is ", strong("no evidence"), " either way.")
        is_evidence = self.p_value <= p_values.EVIDENCE
        if self.chances == FAIR:
            return self._against_a_fair_board(is_evidence)
        return self._against_the_odds(is_evidence)

    def _against_a_fair_board(self, is_evidence: bool) -> Html:
        tally = f"a tally as uneven as this one of {counted(self._races, 'race')}"
        lead = f"A fair board gives {tally} {self._how_often()}. That is "
        if is_evidence:
            return join(lead, strong("evidence that the board is unfair"), ".")
        verdict = strong("not enough to call the board unfair")
        return join(lead, verdict, ", and it does not show that it is fair.")

    def _against_the_odds(self, is_evidence: bool) -> Html:
        low = percent(min(self.chances.values()), 0)
        high = percent(max(self.chances.values()), 0)
        lead = f"The odds say that the horses win from {low} to {high} of races. The tally "
        reason = f" that: luck strays as far from those odds {self._how_often()}."
        if is_evidence:
            return join(lead, "is ", strong("evidence against"), reason)
        if self._races < _FEW_RACES:
            reason += " With so few races, a wrong model often passes."
        return join(lead, strong("fits"), reason)

    def _facts(self) -> Facts:
        written = p_values.written(self.p_value)
        p_value = self.p_value if self._races else None
        if self.chances != FAIR:
            return Facts({"p, exact odds": written}, {"p_model": p_value})
        headline = {
            "Races": f"{self._races:,}",
            "Pearson’s measure": f"{self.score:.2f}",
            "p, fair board": written,
        }
        return Facts(headline, {"p_fair": p_value})

    def _summary(self) -> str:
        races = counted(self._races, "race")
        return f"{races}, score {self.score:.2f}, p = {p_values.written(self.p_value)}"

    def _sheet(self) -> Sheet:
        figures = zip(*self.columns().values(), strict=True)
        rows = ((horse, wins, f"{expected:.1f}") for horse, wins, expected in figures)
        return ("Horse", "Wins", "Expected"), rows


def _by_horse(values: Any, name: str) -> dict[int, Any]:
    """A value for each horse, from a dictionary or from a list of eleven."""
    if hasattr(values, "keys"):  # such as a Counter, which leaves out what is 0
        given = {whole(h, f"a horse in {name}", 2, 12): value for h, value in values.items()}
        return dict.fromkeys(HORSES, 0) | given
    entries = items(values)
    if len(entries) != len(HORSES):
        raise InputError(f"{name} needs 11 numbers, for horses 2 to 12, not {len(entries)}")
    return dict(zip(HORSES, entries, strict=True))


def tally_test(wins: Any, chances: Any = None, *, games: int = 4000, rng: Seed = None) -> TallyTest:
    """Test each horse's wins against a model, by playing `games` tallies under that model.

    Parameters
    ----------
    wins : dict by horse, or 11 counts
    chances : dict by horse, or 11 chances, optional
        The model, such as ``forecast(race).win``. By default it is a fair board.

    Examples
    --------
    >>> found = tally_test([9, 2, 3, 1, 0, 2, 1, 3, 4, 5, 10], games=1000, rng=1)
    >>> round(found.score, 2), found.p_value < 0.01
    (28.75, True)
    """
    wins = _by_horse(wins, "wins")
    wins = {horse: whole(won, "each of the wins", 0, _MAX_WINS) for horse, won in wins.items()}
    model = FAIR if chances is None else _by_horse(chances, "chances")
    model = {horse: chance(share, "each of the chances") for horse, share in model.items()}
    if abs(sum(model.values()) - 1) > 1e-6:
        raise InputError(f"the chances must sum to 1, not {sum(model.values()):g}")
    races = sum(wins.values())
    games = whole(games, "games", 20, _MAX_DRAWS // max(races, 100))
    work = lucky_scores(model, races, games, plain_generator(rng))
    return TallyTest(wins, model, finish(work, "Simulating", long=games * races > 10**7))
