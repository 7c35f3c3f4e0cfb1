"""The commands best-of and horse."""

from dataclasses import dataclass, replace
from typing import Any

import click

from horsesense import InputError, best_of, horse
from horsesense._core.checks import items
from horsesense._core.progress import watched
from horsesense.horse.advice import (
    advice_at,
    call_words,
    caution_words,
    completed,
    doubt_words,
    usual_draws,
)
from horsesense.horse.exact.coach import MIN_DRAWS
from horsesense.horse.exact.counts import has_counts
from horsesense.horse.exact.solver import affordable_solves
from horsesense.horse.rules import check_position
from horsesense.notebook import amount, chance, percent
from horsesense_book.cli.output import (
    echo_json,
    echo_result,
    echo_table,
    json_option,
    option,
    reading_options,
)

# The uncertainty in counted shots is found by drawing their chances anew and solving each time.
_THOROUGH_DRAWS = 1000
# Without --thorough it is left out, unless so many draws take no more than so long.
_SECONDS_FOR_DRAWS = 30
_SECONDS_WITHOUT_WARNING = 10


# Unknown options are let through, so that a negative P is refused as a number.
@click.command("best-of", context_settings={"ignore_unknown_options": True})
@click.argument("p")
@option("--need N", "Makes needed to win.", default=2)
@option("--of N", "Shots allowed.", default=3)
@json_option
def best_of_command(p: str, need: int, of: int, as_json: bool) -> None:
    """Compare one shot with making K of N.

    P is your chance of making a shot, such as 0.6 or 60%.
    """
    found = best_of.compare(chance(p, "P"), need, of)
    if as_json:
        question = {"p": found.p, "need": need, "of": of}
        echo_json(question | {"win_probability": found.win, "crossing": found.crossing})
    else:
        echo_result(found)


@dataclass(frozen=True)
class _Question:
    """What the command horse was asked. The habits are yours and your rival's, if any."""

    match: horse.Match
    position: horse.Position
    players: tuple[str, str]
    reading: str  # how the file was read
    habits: tuple[tuple[str, ...], tuple[str, ...]]
    thorough: bool
    seed: int


@click.command("horse")
@click.argument("shots")
@option("--players A,B", "Two of the file's players, you first.")
@reading_options
@option("--letters N", "Letters that lose the game.", default=5)
@option("--no-paint", "Shots from the paint cannot be called.")
@option("--no-repeats", "No shot can be called twice in a turn.")
@option("--max-matches K", "The turn passes after K matches in a row.", type=int)
@option("--prove-it", "A second try before taking the last letter.")
@option("--score A,B", "The letters that you and your rival hold.", default="0,0")
@option("--caller N", "Who calls now: 1 is you, 2 your rival.", default=1)
@option("--used SHOT", "A shot already called in this turn; repeatable.", multiple=True)
@option("--matches N", "Matches in a row so far in this turn.", default=0)
@option("--habit SHOT", "Also solve for you always calling this; repeatable.", multiple=True)
@option("--rival-habit SHOT", "The same for your rival.", multiple=True)
@option("--thorough", "Work out practice and uncertainty even where that is slow.")
@option("--seed N", "Seed for the uncertainty in counted shots.", default=0)
@json_option
def horse_command(
    shots: str,
    players: str | None,
    reading: dict[str, Any],
    score: str,
    caller: int,
    used: tuple[str, ...],
    matches: int,
    habit: tuple[str, ...],
    rival_habit: tuple[str, ...],
    thorough: bool,
    seed: int,
    as_json: bool,
    **rules: Any,
) -> None:
    """Say which shot to call in HORSE, and who wins.

    SHOTS is a CSV, TSV or xlsx file with a row for each shot: its name, your chance, your rival's,
    and whether it is in the paint. A chance may be 0.7, 70% or "7 of 10". It may also have a row
    for each attempt, or for each player and shot.
    """
    listed = horse.read_shots(shots, players=players, **reading)
    # The keys of the JSON are about the counts as they stand.
    match = horse.Match(listed if as_json else horse.cautious(listed), horse.Rules(**rules))
    position = horse.Position(items(score), caller, frozenset(used), matches)
    check_position(match, position)
    habits = (habit, rival_habit)
    question = _Question(match, position, listed.players, listed.reading, habits, thorough, seed)
    if as_json:
        _answer_in_json(question)
    else:
        _answer_in_words(question)


def _first_advice(question: _Question) -> horse.Advice:
    """The call and the chance to win, which take one solve."""
    solves = _THOROUGH_DRAWS if question.thorough else 1
    if not watched() and affordable_solves(question.match, _SECONDS_WITHOUT_WARNING) < solves:
        click.echo("This will take a while. In a terminal it shows its progress.", err=True)
    return advice_at(horse.solve(question.match), question.position, question.players)


def _full_advice(question: _Question, first: horse.Advice) -> horse.Advice:
    """The first advice with the parts that take many solves, as far as there is time for them."""
    match = question.match
    if question.thorough:
        draws = _THOROUGH_DRAWS
    elif affordable_solves(match, _SECONDS_FOR_DRAWS) >= MIN_DRAWS:
        draws = usual_draws(match)
    else:
        draws = 0
    return completed(first, match, question.position, question.thorough, draws, question.seed)


def _with_habits(question: _Question) -> tuple[float | None, str]:
    """Your chance with the habits, if any were given, and any words on those the rules forbid."""
    yours, theirs = question.habits
    if not (yours or theirs):
        return None, ""
    solution = horse.solve(question.match, habit1=yours or None, habit2=theirs or None)
    return solution.win_probability(question.position), solution.forbidden


def _answer_in_json(question: _Question) -> None:
    first = _first_advice(question)
    win_with_habits, _ = _with_habits(question)
    advice = _full_advice(question, first)
    doubt = advice.doubt
    letters = question.match.rules.letters
    echo_json(
        {
            "shots": [_shot_json(shot, letters, advice) for shot in question.match.shots],
            "best_shot": advice.best.name if advice.best else None,
            "win_probability": advice.win,
            "win_interval": [doubt.low, doubt.high] if doubt else None,
            "handicap": {"score": advice.handicap, "win_probability": advice.handicap_win},
            "win_probability_with_habits": win_with_habits,
            "cautious": _cautious_json(question),
            "players": question.players,
            "reading": question.reading,
        }
    )


def _shot_json(shot: horse.Shot, letters: int, advice: horse.Advice) -> dict[str, Any]:
    return {
        "name": shot.name,
        "p1": shot.p1,
        "p2": shot.p2,
        "paint": shot.paint,
        "expected_turns": horse.expected_turns(shot.p1, shot.p2, letters),
        "win_probability": advice.calls.get(shot),
        "practice_gain": advice.practice.get(shot),
        "chance_best": advice.doubt.best[shot].mean if advice.doubt else None,
    }


def _cautious_json(question: _Question) -> dict[str, Any] | None:
    """The call and the chance with `horse.cautious` shots, if the counts give a reason for them."""
    match = question.match
    reason = caution_words(match.shots, question.players)
    if not reason:
        return None
    try:
        solution = horse.solve(replace(match, shots=horse.cautious(match.shots)))
        best = solution.best_shot(question.position)
        win = solution.win_probability(question.position)
    except InputError:  # one more shot to call may be too many for no repeats
        return None
    return {"best_shot": best.name if best else None, "win_probability": win, "reason": reason}


def _answer_in_words(question: _Question) -> None:
    """The call is printed as soon as it is known, since the rest may be slow."""
    match = question.match
    click.echo(f"{question.reading}\n")
    first = _first_advice(question)
    win_with_habits, forbidden = _with_habits(question)
    _echo_call(match, first)
    advice = _full_advice(question, first)
    _echo_advice(match, advice)
    if win_with_habits is not None:
        click.echo(f"With the habits given, your chance to win is {percent(win_with_habits, 2)}.")
    if match.rules.no_paint and not any(shot.paint for shot in match.shots):
        click.echo("No shot in the file is marked as in the paint, so --no-paint bans nothing.")
    if forbidden:
        click.echo(forbidden)
    if not advice.practice or (has_counts(match.allowed) and not advice.doubt):
        click.echo("Some advice is slow under these rules and was left out; add --thorough for it.")


def _echo_call(match: horse.Match, advice: horse.Advice) -> None:
    *words, _full_stop = call_words(advice, 2)
    click.echo(f"{''.join(words)} ({match.rules}).")
    if caution := caution_words(match.allowed, advice.players):
        click.echo(caution)


def _echo_advice(match: horse.Match, advice: horse.Advice) -> None:
    doubt = advice.doubt
    header = ["Shot", *advice.players, "Turns", "Cost", "Practice"]
    if doubt:
        header.append("Truly best")
    rows = []
    for shot, turns in horse.rank_shots(match.shots, match.rules.letters):
        row = [shot.name, percent(shot.p1), percent(shot.p2), amount(turns, 2)]
        row += advice.figures(shot)
        if doubt:
            row.append(f"{doubt.best[shot]:.0%}")
        rows.append(row)
    echo_table(header, rows)
    click.echo(
        "\nTurns: your expected turns to win with that shot alone, without house rules.\n"
        "Cost: points of win chance lost by calling it once now. Practice: points gained by\n"
        "making it five points more often.\n"
    )
    click.echo(advice.coaching)
    if doubt:
        click.echo(doubt_words(advice))
