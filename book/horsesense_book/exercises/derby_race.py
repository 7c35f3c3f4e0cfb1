"""One race, roll by roll."""

from itertools import product
from typing import Any

from horsesense import derby
from horsesense import notebook as nb
from horsesense._core.words import commas
from horsesense_book.exercises import Exercise, Worksheet
from horsesense_book.exercises._common import (
    BASES,
    BOOK_SCRATCHES,
    RACE_RULES,
    SCRATCHES,
    WAITING,
    lanes_of,
    scratched,
)

# No horse of the standard board is home after any of these.
_OPENINGS = [commas(rolls) for rolls in product((5, 6, 7, 8, 9), (4, 6, 8, 10), repeat=2)]

VARY = {"base": BASES, "rolls": _OPENINGS, "scratches": SCRATCHES}


def costly_roll(race: derby.Race) -> Exercise:
    out = scratched(race)
    free = [horse for horse, cost in race.roll_costs.items() if cost == 0]
    but = f" Rolling {nb.listed(free, 'or')} is free." if free else ""
    ways = [derby.WAYS[horse] for horse in out if horse not in free] or [0]
    return Exercise(
        1,
        f"With {nb.listed(out)} scratched, what is the chance that a roll costs money?{but}",
        hint="Two dice make a 2 in one way of 36, a 3 in two, and so on up to a 7 in six.",
        solution="Add up the ways to roll each scratched horse that costs money.",
        answer=sum(ways) / 36,
        working=f"({' + '.join(map(str, ways))}) / 36",
        unit="%",
    )


def running_alone(race: derby.Race) -> Exercise:
    # The horse that has been rolled most often, and of several the lowest.
    runner = max(race.steps_left, key=lambda horse: (race.rolls.count(horse), -horse))
    steps = race.steps_left[runner]
    return Exercise(
        2,
        f"Horse {runner} has {nb.counted(steps, 'step')} still to make. If no other horse could "
        "finish, how many more rolls would it need on average?",
        hint=WAITING,
        solution="Each step takes 36 rolls divided by the horse's ways. A real race can be over "
        "sooner, since another horse may finish first.",
        answer=steps * 36 / derby.WAYS[runner],
        working=f"{steps} × 36 / {derby.WAYS[runner]}",
    )


def an_early_fee(race: derby.Race) -> Exercise:
    base = race.rules.base
    return Exercise(
        3,
        f"In another race the base is {nb.dollars(base)}, and horse 9 is scratched with a fee of "
        "4 bases. The first roll is a 9. By how much does the expected final kitty rise?",
        hint="Fees were expected anyway. Are fewer of them still to come?",
        solution="It rises by the full fee. No horse has moved, so just as many fees are still to "
        "come as there were before.",
        answer=4 * base,
        working=f"4 × {base:g}",
        unit="$",
    )


def photo_finish() -> Exercise:
    return Exercise(
        4,
        "Near the end of a race, horse 2 has one step to go, horse 6 has two, and the rest are "
        "too far back to matter. What is horse 6's chance?",
        hint="Of the rolls that move either horse, five in six are sixes.",
        solution="Five in six of the rolls that matter are sixes, and horse 6 needs two in a row.",
        answer=(derby.WAYS[6] / (derby.WAYS[6] + derby.WAYS[2])) ** 2,
        working="(5 / 6)²",
        unit="%",
    )


def a_run_of_sixes() -> Exercise:
    def leads_after(sixes: int) -> bool:
        return derby.forecast(derby.Race(BOOK_SCRATCHES, (6,) * sixes)).favourites == [6]

    return Exercise(
        5,
        "On the standard board with 7, 3, 10 and 9 scratched, how many sixes in a row would it "
        "take, from the start, for horse 6 to become the favourite?",
        hint="Set up that race in the chapter's tracker, undo any rolls, and then tap 6.",
        solution="Each six is only a fourteenth of its lane, so it takes a run of them. For "
        "comparison, a single 2 would double the chance of horse 2.",
        answer=next(sixes for sixes in range(14) if leads_after(sixes)),
    )


def time_for_a_drink(race: derby.Race) -> Exercise:
    whose = "ours"
    if race.winner or not race.started:
        race = derby.Race(BOOK_SCRATCHES)
        whose = "the start of another race"
    return Exercise(
        6,
        "Is there time to fetch a drink? Count the rolls from any position to the finish. The "
        f"check tries several, including {whose}, in which horses {nb.listed(race.steps_left)} "
        f"have {nb.listed(race.steps_left.values())} steps left.",
        hint="Start from `finish`. Every roll counts, even one that moves no horse.",
        solution="The exact figure is a forecast's `expected_rolls_left`.",
        code="""
        def rolls_to_go(steps_left):
            left, count = dict(steps_left), 0
            while 0 not in left.values():
                horse = random.randint(1, 6) + random.randint(1, 6)
                count += 1
                if horse in left:
                    left[horse] -= 1
            return count
        """,
        answer=derby.forecast(race).expected_rolls_left,
        arguments=[dict(race.steps_left)],
        also=[([{6: 1, 7: 1, 8: 1}], 36 / (5 + 6 + 5))],
        games=2000,
    )


def _position(race: derby.Race) -> str:
    """How the race stands, for the top of a worksheet."""
    owed = (f"{horse} ({nb.dollars(cost)})" for horse, cost in race.roll_costs.items())
    return (
        f"Rolling a scratched horse puts its *fee* into the *kitty*. {lanes_of(race.rules)} "
        f"Scratched, with their fees: {nb.listed(owed)}. Rolled so far: {nb.listed(race.rolls)}."
    )


def worksheet(games: int, seed: int, **described: Any) -> Worksheet:
    night = derby.evening_from(**described, example=derby.Race(BOOK_SCRATCHES, (7, 4, 6, 7, 10)))
    race = night.latest.race
    outlook = derby.forecast(race, aside=night.latest.aside)
    leader = outlook.favourites[0]
    left = race.steps_left[leader]
    ways = derby.WAYS[leader]
    working = (
        f"Alone, horse {leader} needs {left} × 36 / {ways} = {left * 36 / ways:.0f} more rolls on "
        "average, and with few steps it is often far quicker. The exact chances need a computer."
    )
    return Worksheet(
        [RACE_RULES, _position(race)],
        [
            costly_roll(race),
            running_alone(race),
            an_early_fee(race),
            photo_finish(),
            a_run_of_sixes(),
            time_for_a_drink(race),
        ],
        question="Which horse is now the favourite, and what is its chance?",
        answer=[outlook, nb.literal(night.reading)],
        working="" if race.winner else working,
    )
