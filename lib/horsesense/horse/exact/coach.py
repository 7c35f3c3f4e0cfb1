"""Advice drawn from the solver: what to practise, a fair handicap, and how sure any of it is."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from horsesense._core.checks import chance, whole
from horsesense._core.estimate import Estimate, from_count, observed
from horsesense._core.progress import Work, finish, part
from horsesense._core.randomness import Seed, plain_generator
from horsesense._core.words import points
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Result, Sheet
from horsesense.horse.exact.counts import has_counts, makes
from horsesense.horse.exact.solver import Solution, affordable_solves, as_solution, solving
from horsesense.horse.rules import OPENING, Match, Position, check_position
from horsesense.horse.shot import ByShot, Shot, by_shot

MIN_DRAWS = 20  # with fewer, not one draw would lie in each tail of a 90% interval
MAX_DRAWS = 100_000
GAIN = 0.05
_ALMOST_ALWAYS = 1 - 1e-12
_DIGITS = 11  # chances that agree to so many decimals differ only by rounding

Solver = Callable[[Match], Work[Solution]]


def practice(match: Match, position: Position = OPENING, *, gain: float = GAIN) -> ByShot[float]:
    """How much player 1's chance to win rises with `gain` more on each shot, one at a time.

    The default is 0.05, which is five points. A chance stops at 100%, or just short of it where
    the rival never misses that shot, because a shot that both always make may not be called.
    """
    check_position(match, position)
    work = practising(match, position, chance(gain, "gain"), solving)
    return finish(work, "Practice", long=affordable_solves(match, 2) < len(match.allowed))


def practising(
    match: Match, position: Position, gain: float, solver: Solver
) -> Work[ByShot[float]]:
    """`practice`, a piece at a time."""
    solves = len(match.allowed) + 1
    solution = yield from part(solver(match), 0, solves)
    before = solution.win_probability(position)
    rises = {}
    for index, shot in enumerate(match.allowed, 1):
        ceiling = 1.0 if shot.p2 < 1 else _ALMOST_ALWAYS
        better = replace(shot, p1=min(shot.p1 + gain, ceiling))
        shots = tuple(better if other == shot else other for other in match.shots)
        solution = yield from part(solver(replace(match, shots=shots)), index, solves)
        rise = solution.win_probability(position) - before
        rises[shot] = rise if abs(rise) > 10**-_DIGITS else 0.0
    return gains(rises)


def gains(rises: dict[Shot, float]) -> ByShot[float]:
    """What practice gains, as a result."""
    return ByShot(rises, ("shot", "gain"), ("Shot", "Gain from practice"), points)


def handicap(solution: Solution, caller: int = 1) -> tuple[tuple[int, int], float]:
    """The starting score that makes a match most even, and player 1's chance to win from it.

    Only one of the players starts with letters.

    Examples
    --------
    >>> from horsesense.horse import solve
    >>> score, chance = handicap(solve(Match([Shot("free throw", 0.7, 0.6)])))
    >>> score, round(chance, 2)
    ((3, 0), 0.44)
    """
    solution = as_solution(solution)
    chances = {}
    for letters in range(solution.match.rules.letters):
        for score in ((letters, 0), (0, letters)):
            chances[score] = solution.win_probability(Position(score, caller))
    fairest = min(chances, key=lambda score: round(abs(chances[score] - 0.5), _DIGITS))
    return fairest, chances[fairest]


@dataclass(frozen=True, repr=False)
class Doubt(Result):
    """What counted shots leave uncertain.

    Attributes
    ----------
    low, high : float
        A central 90% interval for player 1's chance to win.
    best : dict of Shot to Estimate
        How likely each shot is to be truly the best call.
    draws : int
        How many plausible pairs of players were solved.
    """

    low: float
    high: float
    best: ByShot[Estimate]
    draws: int

    def columns(self) -> Columns:
        """Each ``shot``, with its ``chance_best`` and the error of that."""
        return self.best.columns()

    def _sentence(self) -> Html:
        if not has_counts(self.best):
            return join("No chance here was counted, so none is in doubt.")
        return join(
            "Given the counts, your chance to win is ",
            strong(interval_words(self)),
            f" (a 90% interval, from {self.draws:,} draws and a uniform prior).",
        )

    def _summary(self) -> str:
        return f"player 1 wins {interval_words(self)}, {self.draws:,} draws"

    def _sheet(self) -> Sheet:
        rows = ((shot.name, observed(share, 1)) for shot, share in self.best.items())
        return ("Shot", "Chance that it is truly best"), rows


def roughly(share: float, error: float) -> str:
    """A share to the nearest 1, 5 or 10 points: the finest step that its error supports."""
    margin = 200 * error  # two standard errors, in points
    step = next((step for step in (1, 5) if step >= margin), 10)
    figure = step * round(100 * share / step)
    if figure == 0:
        return f"<{step}%"
    if figure == 100:
        return f">{100 - step}%"
    return f"{figure}%"


def interval_words(unsure: Doubt) -> str:
    """The interval, with its ends rounded as far as the number of draws leaves them unsure."""
    # For a bell curve, the standard error of the 5th percentile is 2.11 standard deviations over
    # the root of the draws, and the interval is 3.29 of them wide. 0.64 is the one over the other.
    error = 0.64 * (unsure.high - unsure.low) / unsure.draws**0.5
    return f"{roughly(unsure.low, error)} to {roughly(unsure.high, error)}"


def doubt(
    match: Match,
    position: Position = OPENING,
    *,
    draws: int = 1000,
    rng: Seed = None,
) -> Doubt:
    """Solve the match for many plausible true chances, given the counts behind the shots.

    The prior is uniform and independent for each counted chance, so m makes in n attempts give a
    Beta(m + 1, n − m + 1) posterior. A chance without a count is taken as known. In each draw
    both players know the true chances and play their best.
    """
    check_position(match, position)
    draws = whole(draws, "draws", MIN_DRAWS, MAX_DRAWS)
    work = doubting(match, position, draws, plain_generator(rng), solving)
    # Whether the draws take over two seconds, scaled because `affordable_solves` stops at 1,000.
    long = affordable_solves(match, 2000 / draws) < 1000
    return finish(work, "Uncertainty", long=long)


def doubting(
    match: Match,
    position: Position,
    draws: int,
    random: Random,
    solver: Solver,
    win: Callable[[Solution], float] | None = None,
) -> Work[Doubt]:
    """`doubt`, a piece at a time. `win` finds the chance, if it is not that at the position."""

    def plausible(p: float, tries: int | None) -> float:
        if not tries:
            return p
        made = makes(p, tries)
        return random.betavariate(made + 1, tries - made + 1)

    chances = []
    times_best: Counter[str] = Counter()
    for index in range(draws):
        shots = tuple(
            Shot(s.name, plausible(s.p1, s.tries1), plausible(s.p2, s.tries2), s.paint)
            for s in match.shots
        )
        solution = yield from part(solver(replace(match, shots=shots)), index, draws)
        chances.append(win(solution) if win else solution.win_probability(position))
        if call := solution.best_shot(position):
            times_best[call.name] += 1
    chances.sort()
    tail = draws // 20  # the 5% at each end that lie outside the interval
    shares = {shot: from_count(times_best[shot.name], draws) for shot in match.shots}
    likeliest = by_shot(shares, "chance_best", "Chance that it is truly best")
    return Doubt(chances[tail], chances[-1 - tail], likeliest, draws)
