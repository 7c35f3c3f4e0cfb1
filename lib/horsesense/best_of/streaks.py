"""Shooters whose next shot depends on the last."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from horsesense._core.checks import chance, number
from horsesense._core.words import percent, share
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Facts, Result
from horsesense.best_of.exact import win_probability


def _as_chance(value: float) -> float:
    """The nearest number from 0 to 1."""
    return min(max(value, 0.0), 1.0)


class Shooter(NamedTuple):
    """The chance of a first shot, of one after a make, and of one after a miss.

    `nerves` are taken off a third shot, which is always the deciding one.
    """

    p: float
    hot: float
    cold: float
    nerves: float = 0.0

    def next_chance(self, shots: list[bool]) -> float:
        """The chance of the shot that follows these."""
        if not shots:
            return self.p
        usual = self.hot if shots[-1] else self.cold
        if len(shots) == 2:
            return _as_chance(usual - self.nerves)
        return usual

    @property
    def win(self) -> float:
        """The chance of two of three: by make-make, make-miss-make or miss-make-make."""
        make_make = self.p * self.hot
        make_miss_make = self.p * (1 - self.hot) * self.next_chance([True, False])
        miss_make_make = (1 - self.p) * self.cold * self.next_chance([False, True])
        return make_make + make_miss_make + miss_make_make

    def play(self, random: Random) -> list[bool]:
        """Shots, until two have gone in or two have not. The last one tells which."""
        shots: list[bool] = []
        while shots.count(True) < 2 and shots.count(False) < 2:
            shots.append(random.random() < self.next_chance(shots))
        return shots


def at_equal_skill(p: float, streak: float) -> Shooter:
    """A shooter with streaks who still makes the share `p` of all shots.

    Hot and cold are twice `streak` apart, or as far as keeps them both between 0 and 1.
    """
    lowest = -min(p, 1 - p) / max(p, 1 - p)
    gap = min(max(2 * streak, lowest), 1)
    return Shooter(p, hot=_as_chance(p + gap * (1 - p)), cold=_as_chance(p - gap * p))


@dataclass(frozen=True, repr=False)
class Streaky(Result):
    """Two of three for a shooter with streaks, as returned by `streaky`.

    Attributes
    ----------
    p, hot, cold : float
        The chance of making the first shot, one after a make, and one after a miss.
    """

    p: float
    hot: float
    cold: float

    @property
    def win(self) -> float:
        """The chance of two of three."""
        return Shooter(self.p, self.hot, self.cold).win

    @property
    def skill(self) -> float:
        """The share of all three shots that go in."""
        second = self.p * self.hot + (1 - self.p) * self.cold
        third = second * self.hot + (1 - second) * self.cold
        return (self.p + second + third) / 3

    def _sentence(self) -> Html:
        return join(
            f"Say that you make {share(self.p)} of first shots, {share(self.hot)} after a make ",
            f"and {share(self.cold)} after a miss. Then you win two of three ",
            strong(percent(self.win)),
            f" of the time, against {percent(win_probability(self.p))} for a steady ",
            f"{share(self.p)} shooter. But you are making {percent(self.skill)} of all your ",
            "shots, and a steady shooter who does that wins ",
            strong(percent(win_probability(self.skill))),
            ".",
        )

    def _facts(self) -> Facts:
        steady = win_probability(self.p)
        headline = {"With streaks": percent(self.win), "Without": percent(steady)}
        return Facts(headline, {"with_streaks": self.win, "without_streaks": steady})

    def _summary(self) -> str:
        return f"wins {percent(self.win)}, makes {percent(self.skill)}"


def streaky(p: float, streak: float) -> Streaky:
    """Two of three, when a make raises the next chance by `streak` and a miss lowers it.

    A chance stops at 0 and at 1.

    Examples
    --------
    >>> streaky(0.6, 0.2)
    <Streaky: wins 65.6%, makes 63.2%>
    """
    p = chance(p, "p")
    streak = number(streak, "streak", -1, 1)
    return Streaky(p, hot=_as_chance(p + streak), cold=_as_chance(p - streak))
