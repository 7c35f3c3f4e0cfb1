"""Whole games of HORSE between two players, played call by call."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from horsesense._core.checks import MAX_CAP, InputError, game_count, whole
from horsesense._core.estimate import Estimate, from_count, from_sums, observed
from horsesense._core.randomness import Seed, numpy_generator
from horsesense._core.sampling import chunks
from horsesense._core.words import percent
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Result, Sheet
from horsesense.horse.rules import (
    OPENING,
    Match,
    Position,
    answered,
    check_call,
    check_position,
    passed,
)
from horsesense.horse.shot import ByShot, Shot, by_shot

_CHUNK = 32_768
_SWEEP = 6  # calls between clearing finished games out of the arrays

Strategy = Callable[[Position], Shot | str | None]


@dataclass(frozen=True, repr=False)
class Matches(Result):
    """The results of playing one `Match` many times.

    Attributes
    ----------
    win : Estimate
        The share won by player 1.
    shots : Estimate
        Shots taken in a game, by both players.
    called : dict of Shot to float
        Each shot's share of all the calls.
    """

    win: Estimate
    shots: Estimate
    called: ByShot[float]

    def columns(self) -> Columns:
        """Each ``shot``, and its ``share_of_calls``."""
        return self.called.columns()

    def _sentence(self) -> Html:
        stopped = f" Of those, {self.win.cut_off:,} were cut off." if self.win.cut_off else ""
        return join(
            "Player 1 wins ",
            strong(observed(self.win, 1)),
            f" in {self.win.games:,} games, which take {self.shots:.1f} shots each.{stopped}",
        )

    def _summary(self) -> str:
        return f"{self.win.games:,} games, player 1 wins {self.win:.1%}, {self.shots:.1f} shots"

    def _sheet(self) -> Sheet:
        return ("Shot", "Share of calls"), ((s.name, percent(n)) for s, n in self.called.items())


def simulate_matches(
    match: Match,
    strategy: Strategy,
    position: Position = OPENING,
    *,
    games: int = 100_000,
    max_calls: int = 10_000,
    rng: Seed = None,
) -> Matches:
    """Play whole games between two players.

    Parameters
    ----------
    match : Match
    strategy : function
        Gives the shot that the caller picks at a position, or its name, or None to pass.
        `Solution.best_shot` is one.
    position : Position
        Where each game starts.
    max_calls : int
        A game is cut off after this many calls and passes; the results are then lower bounds.
    """
    games, max_calls = game_count(games), whole(max_calls, "max_calls", 1, MAX_CAP)
    check_position(match, position)
    if not callable(strategy):
        example = 'horse.solve(match).best_shot, or lambda position: "layup"'
        raise InputError(f"strategy must be a function of the position; pass {example}")
    generator, players = numpy_generator(rng), _Players(match, strategy, position)
    wins = cut_off = 0
    total = squares = 0.0
    for chunk in chunks(games, _CHUNK, effort=5):
        ends, shots = players.play(chunk.stop - chunk.start, max_calls, generator)
        wins, cut_off = wins + int(np.sum(ends == 0)), cut_off + int(np.sum(ends > 1))
        total, squares = total + shots.sum(), squares + np.square(shots).sum()
    return Matches(
        from_count(wins, games, cut_off),
        from_sums(total, squares, games, cut_off),
        by_shot(players.shares_of_calls(), "share_of_calls", "Share of calls"),
    )


class _Players:
    """Two players who follow a strategy through many games at once.

    Positions are numbered as games come to them: 0 and 1 are wins for the two players, and 2 is
    the start. The strategy is asked once about each, and the rules then say where a call leads.
    A call has four outcomes: a miss, a match, a match at the second try, and a letter.
    """

    def __init__(self, match: Match, strategy: Strategy, start: Position) -> None:
        self._match, self._strategy = match, strategy
        start = replace(start, used=frozenset(match.shot(name).name for name in start.used))
        self._positions, self._numbers = [start] * 3, {start: 2}
        self._calls: dict[int, Shot | None] = {0: None, 1: None}
        # By position: where the first three outcomes end between 0 and 1, and how often it is met.
        self._bars, self._visits = np.ones((3, 3)), np.zeros(3, np.int64)
        self._known = np.array([True, True, False])
        # By position and outcome: the position that follows, and the shots that were taken.
        self._next, self._shots = np.repeat(np.arange(3)[:, None], 4, 1), np.zeros((3, 4), np.uint8)

    def _number(self, position: Position) -> int:
        if winner := self._match.winner(position):
            return winner - 1
        if position not in self._numbers:
            self._numbers[position] = len(self._positions)
            self._positions.append(position)
        return self._numbers[position]

    def _make_room(self) -> None:
        if len(self._positions) > (size := self._known.size):
            more = size + 4
            self._bars = np.pad(self._bars, ((0, 0), (0, more)))
            self._visits, self._known = (np.pad(a, (0, more)) for a in (self._visits, self._known))
            self._next = np.pad(self._next, ((0, more), (0, 0)))
            self._shots = np.pad(self._shots, ((0, more), (0, 0)))

    def _learn(self, number: int) -> None:
        position, rules = self._positions[number], self._match.rules
        shot, after = self._strategy(position), [passed(position)] * 4
        if shot is not None:
            shot = shot if isinstance(shot, Shot) else self._match.shot(shot)
            check_call(self._match, shot, position.used)
            mine, theirs = shot.chances(position.caller)
            tries = rules.tries(position.score[2 - position.caller])
            unmatched = mine * (1 - theirs) ** np.array([0, 1, tries])
            self._bars[:, number], self._shots[number] = 1 - unmatched, (1, 2, 3, 1 + tries)
            after[1] = after[2] = answered(rules, position, shot, matched=True)
            after[3] = answered(rules, position, shot, matched=False)
        self._next[number] = [self._number(each) for each in after]
        self._calls[number], self._known[number] = shot, True
        self._make_room()

    def play(
        self, size: int, max_calls: int, generator: np.random.Generator
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The number of the position at which each game ended, and how many shots it took."""
        ends, shots = np.empty(size, np.intp), np.zeros(size)
        game, at = np.arange(size), np.full(size, 2, np.intp)
        while game.size and max_calls:
            taken = np.zeros(game.size, np.uint8)
            for _ in range(sweep := min(_SWEEP, max_calls)):
                visits = np.bincount(at, minlength=self._known.size)
                self._visits += visits
                for number in np.flatnonzero((visits > 0) & ~self._known).tolist():
                    self._learn(number)
                beyond = generator.random(game.size) >= self._bars.take(at, axis=1)
                step = 4 * at + beyond.sum(axis=0, dtype=np.uint8)
                at = self._next.take(step)
                taken += self._shots.take(step)
            max_calls -= sweep
            ends[game] = at
            shots[game] += taken
            on = np.flatnonzero(at > 1)
            game, at = game[on], at[on]
        return ends, shots

    def shares_of_calls(self) -> dict[Shot, float]:
        calls = dict.fromkeys(self._match.allowed, 0)
        for number, shot in self._calls.items():
            if shot:
                calls[shot] += int(self._visits[number])
        return {shot: count / max(sum(calls.values()), 1) for shot, count in calls.items()}
