"""The best way to play out one turn of HORSE, as far as the next letter.

This is where the solver learns the house rules. It takes the shots from `Match.allowed` and the
tries from `Rules.tries`, so a rule that changes only those needs nothing here. Within a turn it
remembers two things, the streak of matches and the shots that are used, and `Caller._work_back`
says how each call changes them. What follows a letter is in `Solution._after_letter`.

A set of used shots is an integer with one bit for each shot, so that it can index a list.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from horsesense.horse.rules import Match
from horsesense.horse.shot import Shot


class Call(NamedTuple):
    """What can come of calling a shot. The three chances sum to 1.

    `bit` marks the shot as used, and is 0 where repeats are free.
    """

    shot: Shot
    bit: int
    letter: float
    both_make: float
    miss: float

    @property
    def persistent(self) -> float:
        """The chance of a letter before a miss, calling this shot again after each match."""
        return self.letter / (self.letter + self.miss)


class Plan(NamedTuple):
    """A way to play a turn.

    `scores` is the chance of giving a letter before a fresh turn passes. `gains` is how much higher
    the caller's chance to win is than if the turn passed now. It is indexed by the streak, which is
    how many shots in a row both players have made, and then by the used shots, as a set of bits.
    """

    scores: float
    gains: Sequence[Sequence[float]]


class _Repertoire(NamedTuple):
    """The calls that a player may make: all that decides the states of a turn, and no chance."""

    order: tuple[int, ...]  # the indexes of the calls, the most preferred first
    bits: tuple[int, ...]  # the `bit` of each call
    is_habit: bool


# The used shots, and each move that is open: the index of its call, and the used shots after it.
_State = tuple[int, tuple[tuple[int, int], ...]]


@lru_cache(16)
def _states(repertoire: _Repertoire) -> list[_State]:
    """The moves at each set of used shots. A habit leaves just the first that is open."""
    order, bits, is_habit = repertoire
    states = []
    for used in range(sum(bits) + 1):
        moves = tuple((index, used | bits[index]) for index in order if not used & bits[index])
        states.append((used, moves[:1] if is_habit else moves))
    return states


@lru_cache(256)
def _reached(repertoire: _Repertoire, fewest: int, most: int) -> list[_State]:
    """The states with a move and with `fewest` to `most` shots used, from the last to the first."""
    return [
        (used, moves)
        for used, moves in reversed(_states(repertoire))
        if moves and fewest <= used.bit_count() <= most
    ]


class Caller:
    """One player's options, against an opponent who gets so many `tries` at matching.

    Attributes
    ----------
    calls : list of Call
        One for each shot that the rules allow.
    repeats : bool
        Whether a shot may be called again in the same turn.
    sets : int
        How many sets of used shots there are.
    cap : int or None
        The streak at which the turn passes, if there is one that can be reached.
    """

    def __init__(self, match: Match, player: int, tries: int, habit: Sequence[Shot] | None) -> None:
        rules = match.rules
        self.calls = []
        for index, shot in enumerate(match.allowed):
            mine, theirs = shot.chances(player)
            fails = (1 - theirs) ** tries
            bit = 1 << index if rules.no_repeats else 0
            self.calls.append(Call(shot, bit, mine * fails, mine * (1 - fails), 1 - mine))
        self.repeats = not rules.no_repeats
        self.sets = 1 if self.repeats else 1 << len(self.calls)
        # A cap that the shots run out before is no cap.
        shots_run_out = rules.no_repeats and (rules.max_matches or 0) >= len(self.calls)
        self.cap = None if shots_run_out else rules.max_matches
        order = tuple(range(len(self.calls)))
        if habit is not None:
            order = tuple(match.allowed.index(shot) for shot in habit if shot in match.allowed)
        bits = tuple(call.bit for call in self.calls)
        self._repertoire = _Repertoire(order, bits, is_habit=habit is not None)
        # With repeats every letter leads to the same position, so the best turn is simply
        # the one most likely to give a letter, whatever the score.
        self._letter_chances = self._likeliest_letter() if self.repeats else []

    def options(self, used: int) -> list[Call]:
        """What this player may choose from."""
        _, moves = _states(self._repertoire)[used]
        return [self.calls[index] for index, _ in moves]

    def _likeliest_letter(self) -> list[float]:
        """With repeats, the best chance of giving a letter in this turn, at each streak."""
        if self.cap is None:
            return [max((call.persistent for call in self.options(0)), default=0.0)]
        # If a letter gains exactly 1, then a plan's gain is its chance of a letter.
        return [gains[0] for gains in self._work_back([1.0], 0).gains]

    def plan(self, edges: Sequence[float], spent: int) -> Plan:
        """The best turn, when a letter given with the shots `used` gains ``edges[used]``.

        It need only be right where at most `spent` shots were used before the streak began. Under
        max matches that saves work: for a fresh turn, with none spent, nearly all of it.
        """
        if self.repeats:
            gains = [[chance * edges[0]] for chance in self._letter_chances]
            return Plan(self._letter_chances[0], gains)
        return self._work_back(edges, spent)

    def after_both_make(self, plan: Plan, streak: int, used: int) -> float:
        """The gain left once one more shot is matched."""
        if self.cap is None:
            return plan.gains[0][used]
        return plan.gains[streak + 1][used] if streak + 1 < self.cap else 0.0

    def _work_back(self, edges: Sequence[float], spent: int) -> Plan:
        """Fill in a plan from the end of the turn to its start.

        A shot that both make lengthens the streak or adds to the used shots, so in this order
        each entry needs only those that are already filled in.
        """
        letter = [call.letter for call in self.calls]
        both_make = [call.both_make for call in self.calls]
        table: list[list[float]] = []
        next_scores = next_gains = [0.0] * self.sets  # at the cap, the turn passes
        for streak in reversed(range(self.cap or 1)):
            scores = [0.0] * self.sets
            gains = [0.0] * self.sets
            if self.cap is None:  # a match only adds to the used shots
                next_scores, next_gains = scores, gains
            fewest = 0 if self.repeats else streak
            most = len(letter) if self.cap is None else min(spent + streak, len(letter))
            for used, moves in _reached(self._repertoire, fewest, most):
                best = -math.inf
                for index, after in moves:
                    gain = letter[index] * edges[after] + both_make[index] * next_gains[after]
                    if gain > best:
                        best = gain
                        best_index, best_after = index, after
                gains[used] = best
                scores[used] = letter[best_index] + both_make[best_index] * next_scores[best_after]
            table.insert(0, gains)
            next_scores, next_gains = scores, gains
        return Plan(next_scores[0], table)
