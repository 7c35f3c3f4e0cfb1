"""Shooters whose next shot depends on the last."""

from dataclasses import dataclass

from horsesense._core.checks import chance, number, refusal
from horsesense._core.words import percent, share
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Facts, Result
from horsesense.best_of.exact import win_probability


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
        p, hot, cold = self.p, self.hot, self.cold
        return p * hot + p * (1 - hot) * cold + (1 - p) * cold * hot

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
    p, streak = chance(p, "p"), number(streak, "streak", -1, 1)
    return Streaky(p, min(max(p + streak, 0.0), 1.0), min(max(p - streak, 0.0), 1.0))


def shot_record(shots: str) -> list[str]:
    """Each game's shots, from text with H for a hit, M for a miss and a slash between games.

    Examples
    --------
    >>> shot_record("h, h, m / HM")
    ['HHM', 'HM']
    """
    letters = "".join(str(shots).upper().replace(",", " ").split())
    if set(letters) - set("HM/"):
        raise refusal("shots", "H for a hit and M for a miss, as in HHMH", shots)
    return letters.split("/")
