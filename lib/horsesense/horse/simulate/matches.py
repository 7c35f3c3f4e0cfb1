"""Whole games of HORSE between two players, played call by call.

It asks the functions in `rules` where each call leads, and so knows no house rule by name. It
assumes that a player gets one try at matching, or two.
"""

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
    letters_given,
    passed,
)
from horsesense.horse.shot import ByShot, Shot, by_shot

_CHUNK = 32_768
_SWEEP = 6  # calls between clearing finished games out of the arrays

# The numbers of the first three positions. Any number from `_START` on is a game in progress.
_WON_BY_1, _WON_BY_2, _START = range(3)
_OUTCOMES = 4  # of a call: a miss, a match, a match at the second try, and a letter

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
    games = game_count(games)
    max_calls = whole(max_calls, "max_calls", 1, MAX_CAP)
    check_position(match, position)
    if not callable(strategy):
        example = 'horse.solve(match).best_shot, or lambda position: "layup"'
        raise InputError(f"strategy must be a function of the position; pass {example}")
    generator = numpy_generator(rng)
    players = _Players(match, strategy, position)
    wins = cut_off = 0
    total = squares = 0.0
    for chunk in chunks(games, _CHUNK, effort=5):
        ends, shots = players.play(chunk.stop - chunk.start, max_calls, generator)
        wins += int(np.sum(ends == _WON_BY_1))
        cut_off += int(np.sum(ends >= _START))
        total += shots.sum()
        squares += np.square(shots).sum()
    return Matches(
        from_count(wins, games, cut_off),
        from_sums(total, squares, games, cut_off),
        by_shot(players.shares_of_calls(), "share_of_calls", "Share of calls"),
    )


class _Players:
    """Two players who follow a strategy through many games at once.

    Positions are numbered as games come to them. The strategy is asked once about each, and the
    rules then say where each outcome of its call leads. That goes into arrays, so that a call in
    every game is one random number each and a few look-ups.
    """

    def __init__(self, match: Match, strategy: Strategy, start: Position) -> None:
        self._match = match
        self._strategy = strategy
        start = replace(start, used=frozenset(match.shot(name).name for name in start.used))
        self._numbers = {start: _START}
        size = _START + 1
        self._positions = [start] * size  # the two wins only hold their places
        self._calls: dict[int, Shot | None] = {}
        # By position: whether its call has been learnt, and how often games have come to it.
        self._known = np.arange(size) < _START
        self._visits = np.zeros(size, np.int64)
        # By outcome and position: where its share of the numbers from 0 to 1 ends. The last ends
        # at 1. Where there is no call all of them do, so that the first outcome is certain.
        self._bars = np.ones((_OUTCOMES - 1, size))
        # By position and outcome: the position that follows, and the shots that were taken.
        # A game that has been won stays where it is.
        self._next = np.repeat(np.arange(size)[:, None], _OUTCOMES, axis=1)
        self._shots = np.zeros((size, _OUTCOMES), np.uint8)

    def _number(self, position: Position) -> int:
        """A position's number, which it is given now if it is new."""
        if winner := self._match.winner(position):
            return _WON_BY_1 if winner == 1 else _WON_BY_2
        if position not in self._numbers:
            self._numbers[position] = len(self._positions)
            self._positions.append(position)
        return self._numbers[position]

    def _make_room(self) -> None:
        """Double the arrays once there are more positions than they hold."""
        if len(self._positions) > self._known.size:
            more = self._known.size + _OUTCOMES
            self._known = np.pad(self._known, (0, more))
            self._visits = np.pad(self._visits, (0, more))
            self._bars = np.pad(self._bars, ((0, 0), (0, more)))
            self._next = np.pad(self._next, ((0, more), (0, 0)))
            self._shots = np.pad(self._shots, ((0, more), (0, 0)))

    def _learn(self, number: int) -> None:
        """Ask the strategy for its call at a position, and note what can come of that."""
        position = self._positions[number]
        rules = self._match.rules
        shot = self._strategy(position)
        after_miss = after_match = after_letter = passed(position)
        if shot is not None:
            shot = shot if isinstance(shot, Shot) else self._match.shot(shot)
            check_call(self._match, shot, position.used)
            mine, theirs = shot.chances(position.caller)
            tries = rules.tries(letters_given(position.score, position.caller))
            # The chance that the shot is made, and is unmatched after no try, one, and all.
            unmatched = mine * (1 - theirs) ** np.array([0, 1, tries])
            self._bars[:, number] = 1 - unmatched
            self._shots[number] = 1, 2, 3, 1 + tries
            after_match = answered(rules, position, shot, matched=True)
            after_letter = answered(rules, position, shot, matched=False)
        after = after_miss, after_match, after_match, after_letter
        self._next[number] = [self._number(each) for each in after]
        self._calls[number] = shot
        self._known[number] = True
        self._make_room()

    def _visit(self, at: NDArray[np.intp]) -> None:
        """Count the positions that the games are at, and learn any that are new."""
        visits = np.bincount(at, minlength=self._known.size)
        self._visits += visits
        for number in np.flatnonzero((visits > 0) & ~self._known).tolist():
            self._learn(number)

    def play(
        self, size: int, max_calls: int, generator: np.random.Generator
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The number of the position at which each game ended, and how many shots it took."""
        ends = np.empty(size, np.intp)
        shots = np.zeros(size)
        game = np.arange(size)  # the games that are still going on
        at = np.full(size, _START, np.intp)  # and their positions
        while game.size and max_calls:
            sweep = min(_SWEEP, max_calls)
            taken = np.zeros(game.size, np.uint8)
            for _ in range(sweep):
                self._visit(at)
                beyond = generator.random(game.size) >= self._bars.take(at, axis=1)
                outcome = beyond.sum(axis=0, dtype=np.uint8)
                cell = _OUTCOMES * at + outcome  # one flat index is quicker than a row and a column
                at = self._next.take(cell)
                taken += self._shots.take(cell)
            max_calls -= sweep
            ends[game] = at
            shots[game] += taken
            going = np.flatnonzero(at >= _START)
            game, at = game[going], at[going]
        return ends, shots

    def shares_of_calls(self) -> dict[Shot, float]:
        """Each shot's share of all the calls so far."""
        calls = dict.fromkeys(self._match.allowed, 0)
        for number, shot in self._calls.items():
            if shot:
                calls[shot] += int(self._visits[number])
        total = max(sum(calls.values()), 1)
        return {shot: count / total for shot, count in calls.items()}
