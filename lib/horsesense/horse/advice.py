"""The coach's advice and its wording, for the panel, the command and the chapter to lay out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from horsesense._core.checks import whole
from horsesense._core.randomness import Seed
from horsesense._core.words import counted, listed, percent, points
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Result, Sheet, columns_of
from horsesense.horse.exact.coach import (
    MAX_DRAWS,
    MIN_DRAWS,
    Doubt,
    doubt,
    gains,
    handicap,
    practice,
    roughly,
)
from horsesense.horse.exact.counts import cautious, has_counts, makes
from horsesense.horse.exact.solver import Solution, affordable_solves, solve
from horsesense.horse.rules import OPENING, UNNAMED, Match, Position, as_match, as_position
from horsesense.horse.shot import ByShot, Shot, named

_MOST_RECORDS_NAMED = 3
# Under no repeats, a match with more than so many shots is slow to solve, and gets few draws.
_MANY_SHOTS = 8
_FEW_DRAWS = 50


@dataclass(frozen=True, repr=False)
class Advice(Result):
    """What to know at one position, as returned by `advise`. As text, it is the call to make.

    Attributes
    ----------
    caller : int
    win : float
        Player 1's chance to win.
    best : Shot or None
        The caller's best shot; None if the turn must pass.
    calls, practice : dict of Shot to float
        As from `Solution.calls` and `practice`.
    handicap : (int, int)
    handicap_win : float
        The two results of `handicap`.
    players : (str, str)
        The names that its sentences use.
    doubt : Doubt or None
        What counted shots leave uncertain.
    """

    caller: int
    win: float
    best: Shot | None
    calls: ByShot[float]
    practice: ByShot[float]
    handicap: tuple[int, int]
    handicap_win: float
    players: tuple[str, str] = UNNAMED
    doubt: Doubt | None = None

    def columns(self) -> Columns:
        """Each ``shot`` that may be called, with player 1's chance to ``win`` if it is.

        The ``cost`` to the caller and the ``practice_gain`` are differences in that chance.
        """
        rows = (
            (shot.name, win, abs(win - self.win), self.practice.get(shot, math.nan))
            for shot, win in self.calls.items()
        )
        return columns_of(("shot", "win", "cost", "practice_gain"), rows)

    def figures(self, shot: Shot | str) -> tuple[str, str]:
        """What calling a shot once costs the caller, and practice gains, as text in points."""
        shot = shot if isinstance(shot, Shot) else named([*self.calls, *self.practice], shot)
        cost = gain = "–"
        if shot == self.best:
            cost = "best"
        elif shot in self.calls:
            cost = f"{100 * abs(self.calls[shot] - self.win):.2f}"
        if shot in self.practice:
            gain = f"+{100 * self.practice[shot]:.2f}"
        return cost, gain

    @property
    def coaching(self) -> str:
        """What player 1 should practise, and the fairest handicap."""
        return "".join(coaching_words(self))

    @property
    def sureness(self) -> str:
        """How far the counts bear the advice out. It is empty if there are none."""
        return f"{caution_words(list(self.calls), self.players)} {doubt_words(self)}".strip()

    def _sentence(self) -> Html:
        words = call_words(self)
        shot = strong(words.shot) if words.shot else ""
        ending = f"{words.stop} {self.sureness}".rstrip()
        return join(words.opening, shot, words.middle, strong(words.win), ending)

    def _facts(self) -> Facts:
        call = self.best.name if self.best else None
        results = {
            "best_shot": call,
            "win_probability": self.win,
            "win_low": self.doubt.low if self.doubt else None,
            "win_high": self.doubt.high if self.doubt else None,
        }
        return Facts({"Call": call or "none", "Chance to win": percent(self.win)}, results)

    def _summary(self) -> str:
        return "".join(call_words(self))

    def _sheet(self) -> Sheet:
        header = (
            "Shot",
            "You win if it is called now",
            "Cost to the caller, in points",
            "Gain from practice, in points",
        )
        rows = ((shot.name, percent(win), *self.figures(shot)) for shot, win in self.calls.items())
        return header, rows


def whose(name: str) -> str:
    """A player's name as the first word of "Ann's call"."""
    return "Your" if name == "You" else f"{name}'s"


class CallWords(NamedTuple):
    """The call and the chance, in pieces, so that the `shot` and the `win` can be stressed."""

    opening: str
    shot: str
    middle: str
    win: str
    stop: str = "."


class CoachingWords(NamedTuple):
    """What to practise and the handicap, in pieces, so that the `shot` can be stressed."""

    opening: str
    shot: str
    rest: str


def call_words(advice: Advice, digits: int = 1) -> CallWords:
    """Which shot to call, and player 1's chance to win."""
    middle = f". {whose(advice.players[0])} chance to win is "
    win = percent(advice.win, digits)
    if advice.best is None:
        return CallWords("No shot is left, so the turn passes", "", middle, win)
    caller = advice.players[advice.caller - 1]
    unnamed = {"You": "Call ", "Rival": "Your rival should call "}
    return CallWords(unnamed.get(caller, f"{caller} should call "), advice.best.name, middle, win)


def coaching_words(advice: Advice) -> CoachingWords:
    """What player 1 should practise, if that has been worked out, and then the handicap."""
    even = _handicap_words(advice)
    if not advice.practice:
        return CoachingWords("", "", even)
    shot = max(advice.practice, key=lambda shot: advice.practice[shot])
    gain = advice.practice[shot]
    if gain <= 0:
        return CoachingWords("Five points on any one shot would change nothing. ", "", even)
    first = advice.players[0]
    opening = "Practise " if first == "You" else f"{first} should practise "
    return CoachingWords(opening, shot.name, f": it gains {points(gain)}. {even}")


def _handicap_words(advice: Advice) -> str:
    """Who should start with how many letters, and player 1's chance then."""
    first, second = advice.players
    start = "neither starts with a letter"
    if any(advice.handicap):
        name = first if advice.handicap[0] else second
        who = {"You": "you start", "Rival": "your rival starts"}.get(name, f"{name} starts")
        start = f"{who} with {counted(max(advice.handicap), 'letter')}"
    wins = "you then win" if first == "You" else f"{first} then wins"
    win = percent(advice.handicap_win)
    return f"The game is most even if {start}: calling first, {wins} {win}."


def caution_words(shots: Sequence[Shot], players: Sequence[str]) -> str:
    """Which records are too short to trust, and what they are taken as."""
    taken = []
    for shot in cautious(shots):
        records = (shot.p1, shot.tries1), (shot.p2, shot.tries2)
        for name, (p, tries) in zip(players, records, strict=True):
            if tries and makes(p, tries) in (0, tries):
                owner = "your" if name == "You" else whose(name)
                record = f"{makes(p, tries):,.0f} of {tries:,}"
                taken.append(f"{owner} {record} at {shot.name} as {percent(p, 0)}")
    if not taken:
        return ""
    taken = list(dict.fromkeys(taken))  # the players may have the same name
    if len(taken) > _MOST_RECORDS_NAMED:
        first, second, *others = taken
        taken = [first, second, f"{len(others)} more likewise"]
    return (
        "A record of all makes or all misses is too short to trust as a certainty, "
        f"so the advice takes {listed(taken)}."
    )


def doubt_words(advice: Advice) -> str:
    """The interval and how sure the call is, with the reason wherever they part from the advice."""
    unsure = advice.doubt
    if not unsure:
        return ""
    first = advice.players[0]
    said = str(unsure) if first == "You" else str(unsure).replace("your", whose(first), 1)
    if not unsure.low <= advice.win <= unsure.high:
        said += f" Trust that range: the {percent(advice.win)} takes the counts as exact."
    if advice.best and len(advice.calls) > 1:
        share = unsure.best[advice.best]
        said += f" In {roughly(share.mean, share.error)} of those draws, "
        said += f"{advice.best.name} is truly best."
        likeliest = max(unsure.best, key=lambda shot: unsure.best[shot].mean)
        if unsure.best[likeliest].mean > share.mean:
            said += f" The counts cannot tell it from {likeliest.name}, so either is a fair call."
    return said


def advice_at(solution: Solution, position: Position, players: Sequence[str]) -> Advice:
    """The advice that needs no more solving: all but the practice and the doubt."""
    fairest_score, fairest_win = handicap(solution)
    return Advice(
        caller=position.caller,
        win=solution.win_probability(position),
        best=solution.best_shot(position),
        calls=solution.calls(position),
        practice=gains({}),
        handicap=fairest_score,
        handicap_win=fairest_win,
        players=(players[0], players[1]),
    )


def usual_draws(match: Match) -> int:
    """How many draws the doubt gets, wherever advice is given."""
    return max(affordable_solves(match, seconds=2), MIN_DRAWS)


def _draws_for(match: Match, asked: int | None) -> int:
    """How many draws the doubt gets, when a person may have asked for a number."""
    if asked is None:
        return usual_draws(match)
    draws = whole(asked, "draws", MIN_DRAWS, MAX_DRAWS)
    if match.rules.no_repeats and len(match.allowed) > _MANY_SHOTS:
        return min(draws, _FEW_DRAWS)
    return draws


def completed(
    advice: Advice, match: Match, position: Position, patient: bool, draws: int, seed: Seed = 0
) -> Advice:
    """The advice with its slow parts: any doubt, and practice if it is quick or for the patient."""
    if patient or affordable_solves(match, seconds=0.5) >= len(match.allowed):
        advice = replace(advice, practice=practice(match, position))
    if draws and has_counts(match.shots):
        advice = replace(advice, doubt=doubt(match, position, draws=draws, rng=seed))
    return advice


def advise(
    match: Match,
    position: Position = OPENING,
    *,
    patient: bool = False,
    players: Sequence[str] = UNNAMED,
    draws: int | None = None,
    rng: Seed = 0,
) -> Advice:
    """Everything that the coach says about a position, taking the shots as `cautious` does.

    Practice takes a whole solution for each shot. Where that is slow, it is left empty for all
    but the `patient`. The doubt about counted shots has as many `draws` as fit in a moment, unless
    they are given. Under no repeats with more than eight shots, given draws are cut to 50.

    Examples
    --------
    >>> print(advise(Match([Shot("layup", 0.9, 0.9), Shot("three", 0.3, 0.3)])))
    Call layup. Your chance to win is 54.5%.
    """
    given = as_match(match)
    position = as_position(position)
    match = replace(given, shots=cautious(given.shots))
    advice = advice_at(solve(match), position, players)
    advice = completed(advice, match, position, patient, _draws_for(match, draws), rng)
    return _about_shots_of(given, advice)


def _about_shots_of(given: Match, advice: Advice) -> Advice:
    """The advice with the shots as they were given, so that those can be looked up in it."""
    unsure = advice.doubt
    if unsure:
        unsure = replace(unsure, best=unsure.best.for_shots(given.shots))
    return replace(
        advice,
        best=given.shot(advice.best) if advice.best else None,
        calls=advice.calls.for_shots(given.shots),
        practice=advice.practice.for_shots(given.shots),
        doubt=unsure,
    )
