"""A game followed attempt by attempt, as it is played on the court."""

from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense.horse.exact.solver import Solution
from horsesense.horse.rules import (
    Match,
    Position,
    answered,
    check_call,
    letters_given,
    opponent,
    passed,
)
from horsesense.horse.shot import Shot


class Moment(NamedTuple):
    """A position, and the shot that must be matched there, with so many tries left."""

    position: Position
    called: Shot | None = None
    tries: int = 0

    @property
    def shooter(self) -> int:
        """Who has the ball."""
        return opponent(self.position.caller) if self.called else self.position.caller


def after_attempt(match: Match, moment: Moment, shot: Shot, made: bool) -> Moment:
    """The moment after one attempt. A caller with no shot left has passed by then."""
    position, called, tries = moment
    if match.winner(position):
        raise InputError("this game is over: start a new one, or undo the last shot")
    if called is None:
        check_call(match, shot, position.used)
        tries = match.rules.tries(letters_given(position.score, position.caller))
        return Moment(position, shot, tries) if made else Moment(passed(position))
    if shot != called:
        raise InputError(f'the shot to match is "{called.name}"')
    if not made and tries > 1:
        return Moment(position, called, tries - 1)
    position = answered(match.rules, position, called, made)
    if len(position.used) == len(match.allowed) and not match.winner(position):
        return Moment(passed(position))
    return Moment(position)


def chance_at(solution: Solution, moment: Moment) -> float:
    """Player 1's chance to win, even with a shot waiting to be matched."""
    position, called, _ = moment
    if winner := solution.match.winner(position):
        return float(winner == 1)
    if called is None:
        return solution.win_probability(position)
    p, _ = called.chances(moment.shooter)
    if_made = chance_at(solution, after_attempt(solution.match, moment, called, made=True))
    if_missed = chance_at(solution, after_attempt(solution.match, moment, called, made=False))
    return p * if_made + (1 - p) * if_missed


def call_costs(solution: Solution, position: Position) -> dict[Shot, float]:
    """How much of the caller's chance to win each call gives up."""
    best = solution.win_probability(position)
    return {shot: abs(win - best) for shot, win in solution.calls(position).items()}
