"""`expected_turns` and `optimum`, as results that say their answer in a sentence."""

import math
from dataclasses import dataclass

from horsesense._core.checks import chance
from horsesense._core.words import amount, counted, percent, share
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Facts, Result
from horsesense.horse.exact.turns import expected_turns, optimum
from horsesense.horse.rules import letter_count, skill_gap


@dataclass(frozen=True, repr=False)
class Rating(Result):
    """A shot's expected `turns`, as returned by `rate_shot`."""

    p1: float
    p2: float
    letters: int
    turns: float

    def _sentence(self) -> Html:
        shot = f"A shot that you make {share(self.p1)} of the time and your rival {share(self.p2)} "
        if math.isinf(self.turns):
            return join(shot, strong("never wins"), ".")
        letters = f" on average to hand out {counted(self.letters, 'letter')}."
        return join(shot, "takes ", strong(self._summary()), letters)

    def _facts(self) -> Facts:
        return Facts({"Turns": amount(self.turns)}, {"expected_turns": self.turns})

    def _summary(self) -> str:
        return f"{amount(self.turns)} turns"


def rate_shot(p1: float, p2: float, letters: int = 5) -> Rating:
    """`expected_turns` for one shot, in a sentence.

    Examples
    --------
    >>> rate_shot(0.6, 0.6)
    <Rating: 9.3 turns>
    """
    p1, p2 = chance(p1, "p1"), chance(p2, "p2")
    letters = letter_count(letters)
    return Rating(p1, p2, letters, expected_turns(p1, p2, letters))


@dataclass(frozen=True, repr=False)
class SweetSpot(Result):
    """The worse shooter's best `chance`, and its `turns`, as returned by `sweet_spot`."""

    gap: float
    chance: float
    turns: float

    def _sentence(self) -> Html:
        easiest = join(
            "If you are as good as your rival or better, call the ",
            strong("easiest shot"),
            " that they can still miss. ",
        )
        turns = f"{amount(self.turns)} turns"
        if not self.gap:
            return join(easiest, f"With no gap at all, you can get close to {turns}.")
        return join(
            easiest,
            f"If you are {100 * self.gap:.4g} percentage points worse, call a shot that you make ",
            strong(percent(self.chance)),
            f" of the time, and expect {turns}.",
        )

    def _facts(self) -> Facts:
        best = percent(self.chance) if self.gap else "just under 100%"
        headline = {"Worse shooter's best shot": best, "Its turns": amount(self.turns)}
        return Facts(headline, {"best_chance": self.chance, "best_turns": self.turns})

    def _summary(self) -> str:
        return f"{percent(self.chance)}, {amount(self.turns)} turns"


def sweet_spot(gap: float, letters: int = 5) -> SweetSpot:
    """`optimum` for the worse of two shooters, in a sentence. The gap may have either sign.

    Examples
    --------
    >>> sweet_spot(0.1)
    <SweetSpot: 68.4%, 11.7 turns>
    """
    gap = abs(skill_gap(gap))
    return SweetSpot(gap, *optimum(-gap, letters))
