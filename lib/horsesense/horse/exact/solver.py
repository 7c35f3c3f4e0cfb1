"""The exact chance to win a two-player game of HORSE.

Letters are never taken back, so scores are solved from the end of the game to its start. At one
score the only loop is the turn passing to and fro, and for given ways of playing the two turns
that loop has a closed form. Nothing is iterated towards a limit, so a chance of 0.999999 costs
no more than one of 0.5. Under no repeats the players improve their turns in rotation
(strategy iteration), which ends after a few rounds.

Each figure is the caller's own chance to win, and is kept in two parts: the chance if the turn
passed now, which is called `passing`, and the `gain` over that from playing on. An `edge` is the
gain from giving a letter. `turn_plan` finds the best turn for given edges.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from horsesense._core.checks import ALMOST_CERTAIN, InputError, of_kind, several
from horsesense._core.progress import Work, finish
from horsesense._core.words import listed, percent
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Result, Sheet, columns_of
from horsesense.horse.exact.turn_plan import Caller, Plan
from horsesense.horse.rules import (
    OPENING,
    Match,
    Position,
    as_match,
    check_position,
    letters_given,
    opponent,
    with_letter,
)
from horsesense.horse.shot import ByShot, Shot, by_shot

Habit = Shot | str | Sequence[Shot | str] | None
_Score = tuple[int, int]

# A letter is worth a hair extra, so a player whose fate is sealed to the last digit still plays on.
_NUDGE = 1e-14
_NOISE = 1e-13  # a difference as small as this comes from rounding
# Plans are kept until they have so many rows in all, or are so many, whichever comes later.
_KEPT_ROWS = 512
_KEPT_PLANS = 64


class _Turn(NamedTuple):
    """A plan, and the caller's chance to win after passing that it was made for."""

    plan: Plan
    passing: float

    @property
    def scores(self) -> float:
        """The chance of giving the next letter in this turn."""
        return self.plan.scores

    @property
    def wins(self) -> float:
        """The chance of giving the next letter in this turn and going on to win."""
        return self.plan.gains[0][0] + self.scores * (self.passing - _NUDGE)


def _passing(mine: _Turn, theirs: _Turn) -> float:
    """My chance to win when it is their turn, and we alternate until someone gives a letter."""
    ends = mine.scores + theirs.scores * (1 - mine.scores)
    if not ends:
        raise InputError("the game cannot end: with these habits nobody can give a letter")
    return (theirs.scores - theirs.wins + (1 - theirs.scores) * mine.wins) / ends


class Solution(Result):
    """A solved match, as returned by `solve`.

    Attributes
    ----------
    match : Match
    """

    def __init__(self, match: Match, habit1: Habit = None, habit2: Habit = None) -> None:
        long = not affordable_solves(as_match(match), 2)
        finish(self._work(match, habit1, habit2), "Solving", long=long)

    def _work(self, match: Match, habit1: Habit, habit2: Habit) -> Work[None]:
        """Solve every score, from the last to the first."""
        self.match = match
        self._habits = {1: self._named(habit1), 2: self._named(habit2)}
        held = range(match.rules.letters)
        self._callers = {
            (player, tries): Caller(match, player, tries, habit)
            for player, habit in self._habits.items()
            for tries in set(map(match.rules.tries, held))
        }
        # By score and caller: their chance if they pass, and if they play on from each set of
        # used shots with no streak.
        self._passes: dict[tuple[_Score, int], float] = {}
        self._values: dict[tuple[_Score, int], Sequence[float]] = {}
        self._plans: dict[tuple[_Score, int, bool], tuple[Plan, Sequence[float]]] = {}
        scores = list(product(held, held))
        for index, score in enumerate(reversed(scores)):
            for _ in self._solve(score):
                yield index / len(scores)

    @property
    def forbidden(self) -> str:
        """Which of the habits' shots may not be called, in words; empty if all of them may."""
        said = []
        for player, habit in self._habits.items():
            banned = [shot.name for shot in habit or () if shot not in self.match.allowed]
            if habit and banned:
                passes = ", and so only passes" if len(banned) == len(habit) else ""
                said.append(f"Player {player} may not call {listed(banned, 'or')}{passes}.")
        return " ".join(said)

    def columns(self) -> Columns:
        """A row for each score and caller at the start of a turn, with ``best_shot`` and ``win``.

        That is player 1's chance. The score is in ``letters1`` and ``letters2``.
        """
        held = range(self.match.rules.letters)
        rows = []
        for first, second, caller in product(held, held, (1, 2)):
            position = Position((first, second), caller)
            best = self.best_shot(position)
            name = best.name if best else None
            rows.append((first, second, caller, name, self.win_probability(position)))
        return columns_of(("letters1", "letters2", "caller", "best_shot", "win"), rows)

    def _sentence(self) -> Html:
        best = self.best_shot()
        return join(
            f"With {self.match.rules}, player 1 ",
            ["opens with ", strong(best.name)] if best else "passes",
            " and wins ",
            strong(percent(self.win_probability())),
            f" of games. {self.forbidden}".rstrip(),
        )

    def _summary(self) -> str:
        win = f"player 1 wins {percent(self.win_probability())} calling first"
        return f"{self.match.rules}; {win}. {self.forbidden}".rstrip(". ")

    def _sheet(self) -> Sheet:
        rows = ((shot.name, percent(win, 2)) for shot, win in self.calls().items())
        return ("Opening call", "Player 1 wins"), rows

    def _named(self, habit: Habit) -> list[Shot] | None:
        if habit is None:
            return None
        return [self.match.shot(name) for name in several(habit, "habits")]

    def _caller(self, score: _Score, player: int) -> Caller:
        return self._callers[player, self.match.rules.tries(letters_given(score, player))]

    def _after_letter(self, score: _Score, player: int, beyond: bool) -> Sequence[float]:
        """The caller's chance to win on giving a letter, for each set of shots used by then."""
        after = with_letter(score, player), player
        if after not in self._passes:  # it was the last letter
            return [1.0] * self._caller(score, player).sets
        # Whoever gives a letter calls again, with the same shots used and no streak.
        if beyond:
            plan, _ = self._plan(*after, beyond)
            return [self._passes[after] + gain for gain in plan.gains[0]]
        return self._values[after]

    def _edges(
        self, score: _Score, player: int, passing: float, beyond: bool = False
    ) -> list[float]:
        """What a letter gains over passing, for each set of used shots that it is given with."""
        return [value - passing + _NUDGE for value in self._after_letter(score, player, beyond)]

    def _turn(self, score: _Score, player: int, passing: float) -> _Turn:
        """The best fresh turn, if the caller's chance after passing is as given."""
        edges = self._edges(score, player, passing)
        return _Turn(self._caller(score, player).plan(edges, spent=0), passing)

    def _spent(self, score: _Score, player: int) -> int:
        """The most shots that a turn can have used on its letters, under max matches."""
        return letters_given(score, player) * (self.match.rules.max_matches or 0)

    def _plan(self, score: _Score, player: int, beyond: bool) -> tuple[Plan, Sequence[float]]:
        """A solved score's plan and edges. They can be large, so only the latest are kept.

        A person may ask about a position with more shots used than play could have used. That
        needs a plan that goes `beyond` what was solved, and so do the scores that follow it.
        """
        key = score, player, beyond
        if key not in self._plans:
            found = self._new_plan(score, player, beyond)
            rows_in_each = self.match.rules.max_matches or 1
            if len(self._plans) >= max(_KEPT_PLANS, _KEPT_ROWS // rows_in_each):
                self._plans.clear()
            self._plans[key] = found
        return self._plans[key]

    def _new_plan(self, score: _Score, player: int, beyond: bool) -> tuple[Plan, Sequence[float]]:
        caller = self._caller(score, player)
        edges = self._edges(score, player, self._passes[score, player], beyond)
        spent = len(caller.calls) if beyond else self._spent(score, player)
        scores, gains = caller.plan(edges, spent)
        # An array of doubles takes a quarter of the memory of a list.
        return Plan(scores, [array("d", row) for row in gains]), array("d", edges)

    def _improve(
        self, score: _Score, player: int, mine: _Turn, theirs: _Turn
    ) -> tuple[_Turn, bool]:
        """A new plan for what passing is now worth, and whether it hurts the other player more."""
        new = self._turn(score, player, _passing(mine, theirs))
        return new, _passing(theirs, new) < _passing(theirs, mine) - _NOISE

    def _solve(self, score: _Score) -> Iterator[None]:
        """Find two turns at this score of which each is the best reply to the other.

        Player 1 improves as far as possible, and only then does player 2 take one step. In that
        order player 2's guaranteed chance rises with every round, so no pair of plans comes back.
        It pauses after each plan.
        """
        # The first plans suppose that passing loses, so both try for a letter and the game ends.
        one, two = self._turn(score, 1, 0.0), self._turn(score, 2, 0.0)
        two_gained = True
        while two_gained:
            one_gained = True
            while one_gained:
                yield
                one, one_gained = self._improve(score, 1, one, two)
            yield
            two, two_gained = self._improve(score, 2, two, one)
        for player, (plan, passing) in ((1, one), (2, two)):
            caller = self._caller(score, player)
            if caller.cap and not caller.repeats:
                # That plan was for a fresh turn. Earlier scores lead here with some shots used.
                yield
                plan = caller.plan(self._edges(score, player, passing), self._spent(score, player))
            self._passes[score, player] = passing
            self._values[score, player] = array("d", [passing + gain for gain in plan.gains[0]])

    def _locate(self, position: Position) -> tuple[Caller, int]:
        """Who calls at a position, and which shots they have used."""
        check_position(self.match, position)
        caller = self._caller(position.score, position.caller)
        shots = {self.match.shot(name) for name in position.used}
        return caller, sum(call.bit for call in caller.calls if call.shot in shots)

    def _gains(self, position: Position) -> dict[Shot, float]:
        """What each shot that may be called at a position gains over passing."""
        caller, used = self._locate(position)
        spent = len(position.used) - position.matches
        beyond = bool(caller.cap) and spent > self._spent(position.score, position.caller)
        plan, edges = self._plan(position.score, position.caller, beyond)
        gains = {}
        for call in caller.calls:
            if not used & call.bit:
                after = used | call.bit
                if_matched = caller.after_both_make(plan, position.matches, after)
                gains[call.shot] = call.letter * edges[after] + call.both_make * if_matched
        return gains

    def _for_player_1(self, position: Position, gain: float) -> float:
        """Player 1's chance, from the caller's gain. Rounding must not make it a certainty."""
        value = self._passes[position.score, position.caller] + gain
        low = 0.0 if self._unstoppable(2, position) else math.ulp(0)
        high = 1.0 if self._unstoppable(1, position) else ALMOST_CERTAIN
        return min(max(value if position.caller == 1 else 1 - value, low), high)

    def _unstoppable(self, player: int, position: Position) -> bool:
        """Whether a win may be certain: a sure shot, or a rival who can give no letter."""
        mine = self._caller(position.score, player).options(0)
        theirs = self._caller(position.score, opponent(player)).options(0)
        return any(not call.miss for call in mine) or not any(call.letter for call in theirs)

    def win_probability(self, position: Position = OPENING) -> float:
        """Player 1's chance to win; by default from the start, calling first."""
        shot = self.best_shot(position)
        return self._for_player_1(position, self._gains(position)[shot] if shot else 0.0)

    def calls(self, position: Position = OPENING) -> ByShot[float]:
        """Player 1's chance to win if each allowed shot is called now, and as solved after.

        It is a dictionary by shot, in which a name works too: ``calls()["layup"]``.
        """
        gains = self._gains(position)
        wins = {shot: self._for_player_1(position, gain) for shot, gain in gains.items()}
        return by_shot(wins, "win", "Player 1 wins if it is called now")

    def best_shot(self, position: Position = OPENING) -> Shot | None:
        """The caller's choice, the first listed among equals; None if the turn must pass."""
        caller, used = self._locate(position)
        if caller.repeats and caller.cap is None:
            worth = {call.shot: call.persistent for call in caller.options(0)}
        else:
            gains = self._gains(position)
            worth = {call.shot: gains[call.shot] for call in caller.options(used)}
        best = max(worth.values(), default=0.0)
        return next((shot for shot in worth if worth[shot] >= best - _NOISE * abs(best)), None)


def as_solution(solution: object) -> Solution:
    """An argument that must be a solution."""
    return of_kind(solution, Solution, "solution", "horse.solve(match)")


def solving(match: Match) -> Work[Solution]:
    """`solve`, a piece at a time."""
    solution = Solution.__new__(Solution)
    yield from solution._work(match, None, None)  # noqa: SLF001
    return solution


def affordable_solves(match: Match, seconds: float) -> int:
    """About how many times, up to 1,000, a match can be solved in that time on a slow laptop.

    It goes by the size of the match and not by a clock, so that results are repeatable.
    """
    rules = match.rules
    shots = len(match.allowed)
    # The figures are rough costs in microseconds.
    setting_up = shots * (25 + (rules.max_matches or 0))
    per_score = 40.0
    if rules.no_repeats:  # each shot is weighed at each set of used shots and each streak
        per_score += shots * 2**shots / 3 * (rules.max_matches or 1)
    microseconds = setting_up + rules.letters**2 * per_score
    return min(int(seconds * 1e6 / microseconds), 1000)


def solve(match: Match, *, habit1: Habit = None, habit2: Habit = None) -> Solution:
    """Find the chance to win and the best shot at every position of a match.

    Parameters
    ----------
    match : Match
    habit1, habit2 : Shot, name, or a list of those, optional
        A player with a habit calls the first of these shots that is allowed, and passes when
        none is; the solution's `forbidden` then says so. A player without one plays as well as
        possible.

    Examples
    --------
    >>> solution = solve(Match([Shot("layup", 0.9, 0.9), Shot("three", 0.3, 0.3)]))
    >>> solution.best_shot().name, round(solution.win_probability(), 6)
    ('layup', 0.544993)
    """
    return Solution(match, habit1, habit2)
