"""Which horse wins the derby?"""

from collections.abc import Sequence
from typing import Any

from horsesense import derby
from horsesense import notebook as nb
from horsesense._core.words import commas
from horsesense.derby.rules import MAX_STEPS
from horsesense_book.exercises import Exercise, Worksheet
from horsesense_book.exercises._common import (
    BOARDS,
    RACE_RULES,
    SCRATCHES,
    WAITING,
    lane_of,
    lanes_of,
    race_on,
    scratched,
)

VARY = {"board": BOARDS, "scratches": SCRATCHES}


def _runner(out: list[int]) -> int:
    """The next running horse up from the first that was scratched. After 12 comes 2."""
    running = [horse for horse in derby.HORSES if horse not in out]
    higher = [horse for horse in running if horse > out[0]]
    return min(higher or running)


def _outlook(board: Sequence[int], out: list[int]) -> derby.Forecast:
    return derby.forecast(race_on(board, out))


def idle_roll(race: derby.Race) -> Exercise:
    out = scratched(race)
    ways = [derby.WAYS[horse] for horse in out]
    return Exercise(
        1,
        f"With {nb.listed(out)} scratched, what is the chance that a roll moves no horse?",
        hint="Two dice can fall in 36 ways.",
        solution="Add up the ways to roll each of the scratched horses.",
        answer=sum(ways) / 36,
        working=f"({' + '.join(map(str, ways))}) / 36",
        unit="%",
    )


def running_alone(race: derby.Race) -> Exercise:
    runner = _runner(scratched(race))
    steps = race.rules.board[lane_of(runner)]
    who = "From the start, horse" if runner in race.rolls else "Horse"
    return Exercise(
        2,
        f"{who} {runner} has {nb.counted(steps, 'step')} to make. Running alone, how many rolls "
        "does it need on average?",
        hint=WAITING,
        solution="Each step takes 36 rolls divided by the horse's ways.",
        answer=steps * 36 / derby.WAYS[runner],
        working=f"{steps} × 36 / {derby.WAYS[runner]}",
    )


def one_step(race: derby.Race) -> Exercise:
    out = scratched(race)
    runner = _runner(out)
    return Exercise(
        3,
        f"Give every lane a single step, and scratch {nb.listed(out)}. What is horse {runner}'s "
        "chance?",
        hint="Which rolls end that race?",
        solution="The first roll that moves a horse decides, so it is this horse's share of the "
        "ways that are left.",
        answer=_outlook([1] * 6, out).win[runner],
        working=f"{derby.WAYS[runner]} / (36 − {sum(derby.WAYS[horse] for horse in out)})",
        unit="%",
    )


def a_longer_race(race: derby.Race) -> Exercise:
    out = scratched(race)
    board = race.rules.board
    if 2 * max(board) > MAX_STEPS:  # this board cannot be doubled
        board = derby.Rules().board
    outlook = _outlook(board, out)
    favourite = outlook.favourites[0]
    return Exercise(
        4,
        f"From the start of the lanes {commas(board)}, with {nb.listed(out)} scratched, horse "
        f"{favourite} wins {nb.percent(outlook.win[favourite])} of races. Does a longer race even "
        "things out? Find its chance when every lane is twice as long.",
        hint="Type the lanes under “Board and house rules” in the chapter's panel, and choose the "
        "scratches.",
        solution="A longer race makes every horse steadier, so it helps those that are quick on "
        "average. But it steadies them all by the same factor, so an erratic horse keeps an edge.",
        answer=_outlook([2 * steps for steps in board], out).win[favourite],
        unit="%",
    )


def the_outsider(race: derby.Race) -> Exercise:
    out = scratched(race)
    board = race.rules.board
    outsider = _outlook(board, out).outsiders[0]
    lane = lane_of(outsider)

    def is_favourite(steps: int) -> bool:
        lanes = list(board)
        lanes[lane] = steps
        return outsider in _outlook(lanes, out).favourites

    return Exercise(
        5,
        f"From the start of the lanes {commas(board)}, with {nb.listed(out)} scratched, no horse "
        f"wins less often than horse {outsider}. Shorten its lane alone, a step at a time. How "
        "many steps does it have when it first becomes a favourite? Answer 0 if it never does.",
        hint="Type all eleven lanes in the chapter's panel, and change just that one.",
        solution="Each step that it is spared is a larger part of what is left, so its chance "
        "rises slowly at first, and then very fast.",
        answer=next((steps for steps in range(board[lane], 0, -1) if is_favourite(steps)), 0),
    )


def time_a_horse(race: derby.Race) -> Exercise:
    horse = race.scratches[-1] if race.scratches else 4
    steps = race.rules.board[lane_of(horse)]
    return Exercise(
        6,
        "Time a horse: write a function that counts the rolls until it has made its steps, "
        f"running alone. The check tries several, including horse {horse} with its "
        f"{nb.counted(steps, 'step')}.",
        hint="Keep calling `roll()` until its number has come up `steps` times.",
        solution=f"Each step of horse {horse} takes 36 / {derby.WAYS[horse]} rolls on average.",
        code="""
        def alone(horse, steps):
            count, made = 0, 0
            while made < steps:
                count += 1
                made += roll() == horse
            return count
        """,
        answer=steps * 36 / derby.WAYS[horse],
        arguments=[horse, steps],
        also=[([7, 1], 36 / derby.WAYS[7])],
        games=4000,
    )


def _alone(horse: int, steps: int) -> str:
    """How long a horse would take with no rivals, for a key."""
    ways = derby.WAYS[horse]
    return (
        f"Alone, horse {horse} needs {steps} × 36 / {ways} = {steps * 36 / ways:.0f} rolls on "
        f"average, give or take about 1 / √{steps} = {steps**-0.5:.0%} of that."
    )


def worksheet(scratches: Any, rolls: Any, games: int, seed: int, **rules: Any) -> Worksheet:
    race = derby.Race(scratches, rolls, derby.Rules(**rules))
    outlook = derby.forecast(race)
    working = ""
    if not race.winner:
        best_and_worst = (outlook.favourites[0], outlook.outsiders[0])
        working = " ".join(_alone(horse, race.steps_left[horse]) for horse in best_and_worst)
        working += " Races are won by unusually quick runs. The exact chances need a computer."
    scratching = f"{nb.counted(len(race.rules.fees), 'horse is', 'horses are')} scratched"
    return Worksheet(
        [RACE_RULES, f"{lanes_of(race.rules)} In all, {scratching}, by {race.rules.scratch_by}."],
        [
            idle_roll(race),
            running_alone(race),
            one_step(race),
            a_longer_race(race),
            the_outsider(race),
            time_a_horse(race),
        ],
        question="Which horse is the likeliest to win, and which the least likely?",
        answer=outlook,
        working=working,
    )
