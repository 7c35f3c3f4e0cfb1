"""The best way to play out one turn of HORSE, as far as the next letter."""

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


# The used shots, and each call that is open: its index, and the used shots after it.
_State = tuple[int, tuple[tuple[int, int], ...]]


@lru_cache(16)
def _states(order: tuple[int, ...], bits: tuple[int, ...], habit: bool) -> list[_State]:
    """The choices at each set of used shots. A habit leaves just its first that is open."""
    states = []
    for used in range(sum(bits) + 1):
        moves = tuple((index, used | bits[index]) for index in order if not used & bits[index])
        states.append((used, moves[:1] if habit else moves))
    return states


@lru_cache(256)
def _reached(
    order: tuple[int, ...], bits: tuple[int, ...], habit: bool, fewest: int, most: int
) -> list[_State]:
    """The states with a choice and with so many shots used, from the last to the first."""
    states = reversed(_states(order, bits, habit))
    return [state for state in states if state[1] and fewest <= state[0].bit_count() <= most]


class Caller:
    """One player's options, against an opponent who gets so many `tries` at matching."""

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
        idle = rules.no_repeats and (rules.max_matches or 0) >= len(self.calls)
        self.cap = None if idle else rules.max_matches
        order = tuple(range(len(self.calls)))
        if habit is not None:
            order = tuple(match.allowed.index(shot) for shot in habit if shot in match.allowed)
        self._shape = order, tuple(call.bit for call in self.calls), habit is not None
        # With repeats every letter leads to the same position, so the best turn is simply
        # the one most likely to give a letter, whatever the score.
        self._always = self._likeliest_letter() if self.repeats else []

    def options(self, used: int) -> list[Call]:
        """What this player may choose from."""
        return [self.calls[index] for index, _ in _states(*self._shape)[used][1]]

    def _likeliest_letter(self) -> list[float]:
        if self.cap is None:
            return [max((call.persistent for call in self.options(0)), default=0.0)]
        return [row[0] for row in self._work_back([1.0], 0).gains]

    def plan(self, edges: Sequence[float], spent: int) -> Plan:
        """The best turn, when a letter given with the shots `used` gains ``edges[used]``.

        It need only be right where at most `spent` shots were used before the streak began. Under
        max matches that saves work: for a fresh turn, with none spent, nearly all of it.
        """
        if self.repeats:
            return Plan(self._always[0], [[scores * edges[0]] for scores in self._always])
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
        next_scores = next_gains = [0.0] * self.sets
        for streak in reversed(range(self.cap or 1)):
            scores, gains = [0.0] * self.sets, [0.0] * self.sets
            if self.cap is None:  # a match only adds to the used shots
                next_scores, next_gains = scores, gains
            fewest = 0 if self.repeats else streak
            most = len(letter) if self.cap is None else min(spent + streak, len(letter))
            for used, moves in _reached(*self._shape, fewest, most):
                best = -math.inf
                for index, after in moves:
                    gain = letter[index] * edges[after] + both_make[index] * next_gains[after]
                    if gain > best:
                        best, chosen, then = gain, index, after
                gains[used] = best
                scores[used] = letter[chosen] + both_make[chosen] * next_scores[then]
            table.insert(0, gains)
            next_scores, next_gains = scores, gains
        return Plan(next_scores[0], table)
