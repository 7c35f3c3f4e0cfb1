"""The house rules that are meant to weaken the easy shot, side by side."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from horsesense._core.checks import InputError
from horsesense._core.randomness import Seed
from horsesense._core.words import listed, percent
from horsesense._display.markup import Html, join
from horsesense._display.results import Columns, Result, Sheet, columns_of
from horsesense.horse.exact.solver import Solution, solve
from horsesense.horse.rules import Match, Rules
from horsesense.horse.shot import Shot, shots_of

if TYPE_CHECKING:
    from horsesense.horse.simulate.matches import Matches

_COMPARED: dict[str, dict[str, Any]] = {
    "plain": {},
    "no paint": {"no_paint": True},
    "no repeats": {"no_repeats": True},
    "max matches 3": {"max_matches": 3},
    "all three": {"no_paint": True, "no_repeats": True, "max_matches": 3},
}


@dataclass(frozen=True, repr=False)
class HouseRules(Result):
    """Best play under each house rule, as returned by `compare_rules`.

    Attributes
    ----------
    solutions : dict of str to Solution
    remarks : list of str
        Why a rule was left out, or changes nothing.
    """

    solutions: dict[str, Solution]
    remarks: list[str]

    def played(self, games: int = 4000, *, rng: Seed = None) -> dict[str, "Matches"]:
        """Simulate `games` well-played games under each rule."""
        from horsesense.horse.simulate.matches import simulate_matches  # which needs NumPy

        return {
            name: simulate_matches(best.match, best.best_shot, games=games, rng=rng)
            for name, best in self.solutions.items()
        }

    def columns(self) -> Columns:
        """Each set of ``rules``, with player 1's opening ``shot`` and chance to ``win``."""
        rows = []
        for name, best in self.solutions.items():
            opening = best.best_shot()
            rows.append((name, opening.name if opening else "", best.win_probability()))
        return columns_of(("rules", "shot", "win"), rows)

    def _sentence(self) -> Html:
        chances = self.columns()["win"]
        span = f"from {percent(min(chances))} to {percent(max(chances))}"
        return join(" ".join([f"Under these rules your chance to win runs {span}.", *self.remarks]))

    def _summary(self) -> str:
        return listed(self.solutions)

    def _sheet(self) -> Sheet:
        rows = zip(*self.columns().values(), strict=True)
        header = "Rules", "You open with", "You win"
        return header, ((name, shot, percent(win)) for name, shot, win in rows)


def compare_rules(shots: Any, letters: int = 5, *, equal: bool = False) -> HouseRules:
    """Solve a game under plain rules, no paint, no repeats, max matches 3, and all three.

    With `equal`, both players make each shot with the mean of their two chances.

    Examples
    --------
    >>> from horsesense.horse import EXAMPLE_SHOTS
    >>> compare_rules(EXAMPLE_SHOTS).solutions["no paint"].best_shot().name
    'free throw'
    """
    shots = shots_of(shots)
    plain = Rules(letters)
    if equal:
        shots = [_equalled(shot) for shot in shots]
    solutions = {}
    remarks = []
    for name, house in _COMPARED.items():
        try:
            solutions[name] = solve(Match(shots, replace(plain, **house)))
        except InputError as reason:
            if name == "plain":  # then the fault is in the shots, and not in a house rule
                raise
            remarks.append(f"Left out, {name}: {reason}.")
    if not any(shot.paint for shot in shots):
        remarks.append("No shot is marked as in the paint, so no paint bans nothing.")
    return HouseRules(solutions, remarks)


def _equalled(shot: Shot) -> Shot:
    """The shot as it would be if both players had the mean of their two chances."""
    mean = (shot.p1 + shot.p2) / 2
    return replace(shot, p1=mean, p2=mean)
