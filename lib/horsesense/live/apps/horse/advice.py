"""The house rules and the advice, as the coach and the scorekeeper share them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from random import Random
from typing import Any

from horsesense._core.checks import whole
from horsesense._core.progress import Work
from horsesense.horse.advice import Advice, advice_at, usual_draws
from horsesense.horse.court import Moment, after_attempt, chance_at
from horsesense.horse.exact.coach import GAIN, Doubt, doubting, practising
from horsesense.horse.exact.counts import cautious, has_counts
from horsesense.horse.exact.solver import Solution, affordable_solves, solving
from horsesense.horse.rules import MAX_MATCHES, Match, Position, Rules
from horsesense.horse.shot import ByShot
from horsesense.live.apps.horse.shots import shot_of
from horsesense.live.kit.controls import choice, note, switch
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.panel import Params

HOUSE_RULES = (
    choice(
        "max_matches",
        "Max matches",
        0,
        lambda v: whole(v or 0, "max_matches", 0, MAX_MATCHES),
        {0: "no limit"} | {n: str(n) for n in range(1, 6)},
    ),
    switch("no_paint", "No paint"),
    switch("no_repeats", "No repeats"),
    switch("prove_it", "Prove it"),
)
HOUSE_NOTE = note(
    "Max matches passes the turn after so many shots in a row that you both make. No paint bans "
    "the shots near the basket. No repeats bans calling a shot twice in a turn. Prove it gives a "
    "second try before the last letter."
)
_ROOM = 1_500_000  # about how many numbers one adviser may keep
# Work that should take less than so many seconds is done at once, without a progress bar.
_QUICK_SOLUTION = 0.02
_QUICK_PRACTICE = 0.01


def match_of(params: Params, letters: int) -> Match:
    """The match that a panel's shots and house rules make."""
    house = {control.name: params.get(control.name, control.default) for control in HOUSE_RULES}
    house["max_matches"] = house["max_matches"] or None
    return Match(cautious(map(shot_of, params["shots"])), Rules(letters, **house))


def _size_of_solution(match: Match) -> int:
    """About how many numbers it takes to hold the solution of a match."""
    rules = match.rules
    sets_of_used_shots = 2 ** len(match.allowed) if rules.no_repeats else 1
    for_each_score = 50 + sets_of_used_shots * (2 + (rules.max_matches or 0))
    return rules.letters**2 * for_each_score


class Adviser:
    """The jobs for one match. What they solve is kept, so that the next position is quick."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.counted = has_counts(match.allowed)
        self._kept: dict[Match, Solution] = {}
        self._most_kept = _ROOM // _size_of_solution(match)
        # These caches belong to the adviser, so that they are freed with it.
        self.doubt = lru_cache(8)(self._doubt)
        self.practice = lru_cache(8)(self._practice)
        self.after = cache(partial(after_attempt, match))
        self.chance = cache(lambda moment: chance_at(self.solved(), moment))

    def _solver(self, match: Match) -> Work[Solution]:
        """Solve this match or one like it, and keep the solution while there is room."""
        if match == self.match and self.solution.result:
            return self.solution.result
        found = self._kept.get(match)
        if found is None:
            found = yield from solving(match)
        if len(self._kept) < self._most_kept:
            self._kept[match] = found
        yield 1.0
        return found

    @cached_property
    def solution(self) -> Job[Solution]:
        """The job that solves the match itself."""
        quick = affordable_solves(self.match, _QUICK_SOLUTION) > 0
        return Job(solving(self.match), quick=quick)

    def solved(self) -> Solution:
        """The solution, however long it takes."""
        self.solution.advance()
        assert self.solution.result
        return self.solution.result

    def _doubt(self, moment: Moment) -> Job[Doubt]:
        """The job that finds how sure the advice is, given how few shots were counted."""

        def chance(drawn: Solution) -> float:
            called = moment.called and drawn.match.shot(moment.called.name)
            return chance_at(drawn, moment._replace(called=called))

        draws = usual_draws(self.match)
        return Job(doubting(self.match, moment.position, draws, Random(0), self._solver, chance))

    def _practice(self, position: Position) -> Job[ByShot[float]]:
        """The job that finds what practice at each shot would add."""
        quick = affordable_solves(self.match, _QUICK_PRACTICE) >= len(self.match.allowed)
        return Job(practising(self.match, position, GAIN, self._solver), quick=quick)

    def jobs(self, moment: Moment) -> Iterator[Job[Any]]:
        """The job for the call first, and then the one for how sure it is."""
        yield self.solution
        if self.counted and not self.match.winner(moment.position):
            yield self.doubt(moment)

    def advice(self, moment: Moment, players: Sequence[str]) -> Advice:
        """The advice, with its doubt if that has been worked out. It says nothing of practice."""
        advice = advice_at(self.solved(), moment.position, players)
        if moment.called:
            advice = replace(advice, win=self.chance(moment), best=None)
        return replace(advice, doubt=self.doubt(moment).result if self.counted else None)


adviser = lru_cache(8)(Adviser)
