"""The coach's advice and its wording, for the panel, the command and the chapter to lay out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from horsesense._core.checks import whole
from horsesense._core.randomness import Seed
from horsesense._core.words import counted, listed, percent, points
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Result, Sheet, columns_of
from horsesense.horse.exact.coach import MAX_DRAWS, Doubt, doubt, gains, handicap, practice, roughly
from horsesense.horse.exact.counts import cautious, has_counts, makes
from horsesense.horse.exact.solver import Solution, affordable_solves, solve
from horsesense.horse.rules import OPENING, UNNAMED, Match, Position, as_match, as_position
from horsesense.horse.shot import ByShot, Shot, named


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
        cost = f"{100 * abs(self.calls[shot] - self.win):.2f}" if shot in self.calls else "–"
        gain = f"+{100 * self.practice[shot]:.2f}" if shot in self.practice else "–"
        return "best" if shot == self.best else cost, gain

    @property
    def coaching(self) -> str:
        """What player 1 should practise, and the fairest handicap."""
        return "".join(coaching_words(self))

    @property
    def sureness(self) -> str:
        """How far the counts bear the advice out. It is empty if there are none."""
        return f"{caution_words(list(self.calls), self.players)} {doubt_words(self)}".strip()

    def _sentence(self) -> Html:
        who, shot, middle, win, stop = call_words(self)
        return join(
            who, shot and strong(shot), middle, strong(win), f"{stop} {self.sureness}".rstrip()
        )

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
        return (
            "Shot",
            "You win if it is called now",
            "Cost to the caller, in points",
            "Gain from practice, in points",
        ), ((shot.name, percent(win), *self.figures(shot)) for shot, win in self.calls.items())


def whose(name: str) -> str:
    """A player's name as the first word of "Ann's call"."""
    return "Your" if name == "You" else f"{name}'s"


def call_words(advice: Advice, digits: int = 1) -> tuple[str, str, str, str, str]:
    """The call and the chance in five pieces. The second is the shot, and the fourth the chance."""
    caller = advice.players[advice.caller - 1]
    who = {"You": "Call ", "Rival": "Your rival should call "}.get(caller, f"{caller} should call ")
    call = (who, advice.best.name) if advice.best else ("No shot is left, so the turn passes", "")
    return (
        *call,
        f". {whose(advice.players[0])} chance to win is ",
        percent(advice.win, digits),
        ".",
    )


def coaching_words(advice: Advice) -> tuple[str, str, str]:
    """What to practise and the handicap, in three pieces. The second is the shot, if any."""
    start = "neither starts with a letter"
    if any(advice.handicap):
        name = advice.players[not advice.handicap[0]]
        who = {"You": "you start", "Rival": "your rival starts"}.get(name, f"{name} starts")
        start = f"{who} with {counted(max(advice.handicap), 'letter')}"
    win = percent(advice.handicap_win)
    first = advice.players[0]
    wins = "you then win" if first == "You" else f"{first} then wins"
    even = f"The game is most even if {start}: calling first, {wins} {win}."
    if not any(gain > 0 for gain in advice.practice.values()):
        useless = "Five points on any one shot would change nothing. "
        return useless if advice.practice else "", "", even
    shot, gain = max(advice.practice.items(), key=lambda item: item[1])
    return (
        "Practise " if first == "You" else f"{first} should practise ",
        shot.name,
        f": it gains {points(gain)}. {even}",
    )


def caution_words(shots: Sequence[Shot], players: Sequence[str]) -> str:
    """Which records are too short to trust, and what they are taken as."""
    taken = dict.fromkeys(
        f"{'your' if name == 'You' else whose(name)} "
        f"{makes(p, tries):,.0f} of {tries:,} at {shot.name} as {percent(p, 0)}"
        for shot in cautious(shots)
        for name, p, tries in zip(players, shot.chances(1), (shot.tries1, shot.tries2), strict=True)
        if tries and makes(p, tries) in (0, tries)
    )
    named = list(taken) if len(taken) < 4 else [*list(taken)[:2], f"{len(taken) - 2} more likewise"]
    said = "A record of all makes or all misses is too short to trust as a certainty, so the advice"
    return f"{said} takes {listed(named)}." if taken else ""


def doubt_words(advice: Advice) -> str:
    """The interval and how sure the call is, with the reason wherever they part from the advice."""
    if not (unsure := advice.doubt):
        return ""
    first = advice.players[0]
    said = str(unsure) if first == "You" else str(unsure).replace("your", whose(first), 1)
    if not unsure.low <= advice.win <= unsure.high:
        said += f" Trust that range: the {percent(advice.win)} takes the counts as exact."
    if advice.best and len(advice.calls) > 1:
        other = max(unsure.best, key=lambda shot: unsure.best[shot].mean)
        ours, theirs = (unsure.best[shot] for shot in (advice.best, other))
        said += f" In {roughly(ours.mean, ours.error)} of those draws, "
        said += f"{advice.best.name} is truly best."
        if theirs.mean > ours.mean:
            said += f" The counts cannot tell it from {other.name}, so either is a fair call."
    return said


def advice_at(solution: Solution, position: Position, players: Sequence[str]) -> Advice:
    """The advice that needs no more solving."""
    return Advice(
        position.caller,
        solution.win_probability(position),
        solution.best_shot(position),
        solution.calls(position),
        gains({}),
        *handicap(solution),
        (players[0], players[1]),
    )


def usual_draws(match: Match) -> int:
    """How many draws the doubt gets, wherever advice is given. Fewer than 20 would say nothing."""
    return max(affordable_solves(match, 2), 20)


def completed(
    advice: Advice, match: Match, position: Position, patient: bool, draws: int, seed: Seed = 0
) -> Advice:
    """With the slow parts: practice, if it is quick or we are `patient`, and any doubt."""
    if patient or affordable_solves(match, 0.5) >= len(match.allowed):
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
    given, position = as_match(match), as_position(position)
    match = replace(match, shots=cautious(match.shots))
    advice = advice_at(solve(match), position, players)
    most = 50 if match.rules.no_repeats and len(match.allowed) > 8 else MAX_DRAWS
    draws = usual_draws(match) if draws is None else min(whole(draws, "draws", 20, MAX_DRAWS), most)
    advice = completed(advice, match, position, patient, draws, rng)
    if unsure := advice.doubt:
        unsure = replace(unsure, best=unsure.best.for_shots(given.shots))
    return replace(
        advice,
        best=advice.best and given.shot(advice.best),
        calls=advice.calls.for_shots(given.shots),
        practice=advice.practice.for_shots(given.shots),
        doubt=unsure,
    )
