"""Exact chances for best-of games."""

import math
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from horsesense._core.arrays import checked, clipped, elementwise
from horsesense._core.binomial import at_least, log_odds
from horsesense._core.checks import ALMOST_CERTAIN, chance, of_kind, whole
from horsesense._core.words import percent, share
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Figures, Result, Sheet
from horsesense.best_of.rules import BestOf

_SHORT_GAME = 100  # up to here the binomial sum is safe to take as written
_SAME_ODDS = 1e-14  # a gap in log odds that rounding alone can make
_TIE = 1e-9  # a gap in log odds that is too small to give advice on
_LONGEST_LISTED = 16  # shots in a game whose sequences are listed
_ONE_SHOT = BestOf(1, 1)
#: The colours of one shot, and of the longer game.
COLOURS = ("blue", "orange")


def win_probability(p: Any, need: int = 2, of: int = 3) -> Any:
    """The chance of at least `need` makes in `of` shots.

    Parameters
    ----------
    p : float or array
        The chance of making one shot.

    Examples
    --------
    >>> round(win_probability(0.6), 3)
    0.648
    """
    game = BestOf(need, of)
    p = checked(chance, p, "p")
    k, n = game.need, game.of
    if n <= _SHORT_GAME:
        win = sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(k, n + 1))
    else:
        win = elementwise(lambda each: at_least(k, n, each), p)
    highest = clipped(p, ALMOST_CERTAIN, 1)  # a win is certain only if every shot is
    return clipped(win, 0, highest)


def crossing(first: BestOf, second: BestOf | None = None) -> float | None:
    """The chance strictly between 0 and 1 at which two games are equally good.

    The second game is one shot unless given. Two games cross once if one of them both needs
    more makes and allows more misses than the other. Otherwise they never do: the result is None.

    Examples
    --------
    >>> round(crossing(BestOf(2, 3)), 12)
    0.5
    >>> crossing(BestOf(3, 3)) is None
    True
    """
    games = [
        of_kind(game, BestOf, "a game", "best_of.BestOf(need, of)")
        for game in (first, second or _ONE_SHOT)
    ]
    short, long = sorted(games, key=lambda game: game.of)
    if long.need <= short.need or long.of - long.need <= short.of - short.need:
        return None
    low, high = 0.0, 1.0
    while low < (middle := (low + high) / 2) < high:
        lead = log_odds(long.need, long.of, middle) - log_odds(short.need, short.of, middle)
        if abs(lead) < _SAME_ODDS:
            break
        low, high = (middle, high) if lead < 0 else (low, middle)
    return middle


class _Found(NamedTuple):
    """The three values that a `Comparison` unpacks into."""

    better: BestOf | None
    win: float
    crossing: float | None


class Comparison(Result, _Found):
    """One shot against a longer game, as returned by `compare`. It is a tuple of the first three.

    Attributes
    ----------
    better : BestOf or None
        The game to choose; None for a tie.
    win : float
        The chance of winning the longer game. It is 0 or 1 only if that is certain.
    crossing : float or None
        As from `crossing`.
    p : float
    game : BestOf
        What was asked about.
    """

    p: float
    game: BestOf

    def columns(self) -> Columns:
        """Each ``game``, and the chance to ``win`` it."""
        return {"game": [str(_ONE_SHOT), str(self.game)], "win": [self.p, self.win]}

    def _sentence(self) -> Html:
        choice = strong("it is a tie")
        if self.better:
            of_one_shot, of_longer_game = COLOURS
            colour = of_one_shot if self.better == _ONE_SHOT else of_longer_game
            choice = strong(f"take {self.better}", colour)
        lead = join(f"If you make {share(self.p)} of your shots, ", choice, ". ")
        if self.game == _ONE_SHOT:
            return join(lead, "The two are the same game.")
        if self.crossing is None:
            always = self.game if self.game.need == 1 else _ONE_SHOT
            rule = f"Whatever your skill, {always} is at least as good."
        else:
            rule = f"One shot is better below {percent(self.crossing)}, and {self.game} above it."
        wins = f" with {self.game}, and {percent(self.p)} with one shot. "
        return join(lead, "You win ", strong(percent(self.win)), wins, rule)

    def _facts(self) -> Facts:
        headline = {
            "Longer game wins": percent(self.win),
            "One shot wins": percent(self.p),
            "Advice": f"take {self.better}" if self.better else "it is a tie",
        }
        return Facts(headline, {"win_probability": self.win, "crossing": self.crossing})

    def _summary(self) -> str:
        choice = f"take {self.better}" if self.better else "a tie"
        return f"{choice}; {self.game} wins {percent(self.win)}, one shot {percent(self.p)}"

    def _sheet(self) -> Sheet:
        rows = [(_ONE_SHOT, percent(self.p, 2)), (self.game, percent(self.win, 2))]
        return ("Game", "Chance to win"), rows


def _better_game(game: BestOf, p: float) -> BestOf | None:
    """This game or one shot, whichever is won more often, for 0 < p < 1. None is a tie."""
    # Odds, because two chances that are both near 0 or 1 may be too close to tell apart.
    lead = log_odds(game.need, game.of, p) - log_odds(1, 1, p)
    if abs(lead) < _TIE:
        return None
    return game if lead > 0 else _ONE_SHOT


def compare(p: float, need: int = 2, of: int = 3) -> Comparison:
    """Whether to take one shot, or to try for `need` makes in `of` shots.

    Examples
    --------
    >>> print(compare(0.6).better, "|", compare(0.4).better, "|", compare(0.5).better)
    2 of 3 | one shot | None
    """
    game = BestOf(need, of)
    p = chance(p, "p")
    if p in (0, 1):  # every game is lost, or every game is won
        better = None
        win = p
    else:
        better = _better_game(game, p)
        win = max(win_probability(p, need, of), math.ulp(0))  # a tiny chance is still not 0
    found = Comparison(better, win, crossing(game))
    found.p = p
    found.game = game
    return found


class _Sequences(Figures[tuple[bool, ...], float]):
    """The chances of sequences of shots, which a table writes as HHM."""

    def _rows(self) -> Iterable[tuple[object, float]]:
        for shots, likelihood in self.items():
            yield "".join("H" if made else "M" for made in shots), likelihood


def winning_sequences(p: float, need: int = 2, of: int = 3) -> Figures[tuple[bool, ...], float]:
    """Each sequence of makes and misses that wins, with its chance; for up to 16 shots.

    Examples
    --------
    >>> winning_sequences(0.5, 2, 2)
    {(True, True): 0.25}
    """
    game = BestOf(need, whole(of, "of", 1, _LONGEST_LISTED))
    p = chance(p, "p")
    wins = {
        shots: math.prod(p if made else 1 - p for made in shots)
        for shots in product((True, False), repeat=game.of)
        if game.won(list(shots))
    }
    return _Sequences(wins, ("shots", "chance"), ("Hits and misses", "Chance"), percent)
