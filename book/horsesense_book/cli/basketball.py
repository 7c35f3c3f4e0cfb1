"""The commands best-of and horse."""

from contextlib import suppress
from dataclasses import replace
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
    listed_shots = horse.read_shots(shots, players=players, **reading)
    # The keys of the JSON are about the counts as they stand.
    match = horse.Match(
        listed_shots if as_json else horse.cautious(listed_shots), horse.Rules(**rules)
    )
    position = horse.Position(items(score), caller, frozenset(used), matches)
    check_position(match, position)
    if not as_json:
        click.echo(f"{listed_shots.reading}\n")
    if not watched() and affordable_solves(match, 10) < (1000 if thorough else 1):
        click.echo("This will take a while. In a terminal it shows its progress.", err=True)
    advice = advice_at(horse.solve(match), position, listed_shots.players)
    with_habits, forbidden = None, ""
    if habit or rival_habit:
        solution = horse.solve(match, habit1=habit or None, habit2=rival_habit or None)
        with_habits, forbidden = solution.win_probability(position), solution.forbidden
    if not as_json:
        click.echo(f"{''.join(call_words(advice, 2)[:-1])} ({match.rules}).")
        if caution := caution_words(match.allowed, advice.players):
            click.echo(caution)
    draws = 1000 if thorough else usual_draws(match) * (affordable_solves(match, 30) >= 20)
    advice = completed(advice, match, position, thorough, draws, seed)
    if as_json:
        more = {
            "win_probability_with_habits": with_habits,
            "cautious": _cautious_json(match, position, advice.players),
            "players": listed_shots.players,
            "reading": listed_shots.reading,
        }
        echo_json(_horse_json(match, advice) | more)
        return
    _echo_advice(match, advice)
    if with_habits is not None:
        click.echo(f"With the habits given, your chance to win is {percent(with_habits, 2)}.")
    if match.rules.no_paint and not any(shot.paint for shot in match.shots):
        click.echo("No shot in the file is marked as in the paint, so --no-paint bans nothing.")
    if forbidden:
        click.echo(forbidden)
    if not advice.practice or (has_counts(match.allowed) and not advice.doubt):
        click.echo("Some advice is slow under these rules and was left out; add --thorough for it.")


def _cautious_json(
    match: horse.Match, position: horse.Position, players: tuple[str, str]
) -> dict[str, Any] | None:
    if caution := caution_words(match.shots, players):
        with suppress(InputError):  # one more shot to call may be too many for no repeats
            solution = horse.solve(replace(match, shots=horse.cautious(match.shots)))
            best, win = solution.best_shot(position), solution.win_probability(position)
            return {"best_shot": best and best.name, "win_probability": win, "reason": caution}
    return None


def _horse_json(match: horse.Match, advice: horse.Advice) -> dict[str, Any]:
    doubt = advice.doubt
    shots = [
        {
            "name": shot.name,
            "p1": shot.p1,
            "p2": shot.p2,
            "paint": shot.paint,
            "expected_turns": horse.expected_turns(shot.p1, shot.p2, match.rules.letters),
            "win_probability": advice.calls.get(shot),
            "practice_gain": advice.practice.get(shot),
            "chance_best": doubt and doubt.best[shot].mean,
        }
        for shot in match.shots
    ]
    return {
        "shots": shots,
        "best_shot": advice.best and advice.best.name,
        "win_probability": advice.win,
        "win_interval": doubt and [doubt.low, doubt.high],
        "handicap": {"score": advice.handicap, "win_probability": advice.handicap_win},
    }


def _echo_advice(match: horse.Match, advice: horse.Advice) -> None:
    doubt = advice.doubt
    rows = [
        (
            shot.name,
            percent(shot.p1),
            percent(shot.p2),
            amount(turns, 2),
            *advice.figures(shot),
            *([f"{doubt.best[shot]:.0%}"] if doubt else []),
        )
        for shot, turns in horse.rank_shots(match.shots, match.rules.letters)
    ]
    echo_table(
        ("Shot", *advice.players, "Turns", "Cost", "Practice", *["Truly best"] * bool(doubt)), rows
    )
    click.echo(
        "\nTurns: your expected turns to win with that shot alone, without house rules.\n"
        "Cost: points of win chance lost by calling it once now. Practice: points gained by\n"
        "making it five points more often.\n"
    )
    click.echo(advice.coaching)
    if doubt:
        click.echo(doubt_words(advice))
