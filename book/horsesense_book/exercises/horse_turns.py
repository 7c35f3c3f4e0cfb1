"""How long does a shot take to win HORSE?"""

import math
from typing import Any

from horsesense import horse
from horsesense import notebook as nb
from horsesense_book.exercises import Exercise, Worksheet, hundredths
from horsesense_book.exercises._common import HORSE_RULES

VARY = {"p1": hundredths(35, 79), "p2": [n / 20 for n in range(4, 15)], "letters": [3, 5, 7]}

TURNS = """
We count only your own turns. You make your chosen shot with chance *p*₁, and your rival makes it
with chance *p*₂.
"""


def _one_that_wins(p1: float, p2: float) -> tuple[float, float]:
    """These chances, or the book's own if a call with these could never give a letter."""
    return (p1, p2) if p1 * (1 - p2) != 0 else (0.6, 0.6)


def one_call(p1: float, p2: float) -> Exercise:
    return Exercise(
        1,
        f"You make a shot {nb.share(p1)} of the time, and your rival {nb.share(p2)}. What is the "
        "chance that one call gives them a letter?",
        hint="Two things must happen.",
        solution="You must make it, and then they must miss it.",
        answer=p1 * (1 - p2),
        working=f"{p1:g} × {1 - p2:g}",
        unit="%",
    )


def calls_in_a_game(p1: float, p2: float, letters: int) -> Exercise:
    p1, p2 = _one_that_wins(p1, p2)
    return Exercise(
        2,
        f"With {nb.share(p1)} against {nb.share(p2)}, how many *calls* does it take on average "
        f"to hand out {nb.counted(letters, 'letter')}?",
        hint="Something with a chance of one in ten takes ten tries on average.",
        solution="Each letter takes one over its chance. Turns are not time: an easy shot needs "
        "few turns, and can still take much of the afternoon.",
        answer=letters / (p1 * (1 - p2)),
        working=f"{letters} / ({p1:g} × {1 - p2:g})",
    )


def turns_at_pig(p1: float, p2: float) -> Exercise:
    p1, p2 = _one_that_wins(p1, p2)
    return Exercise(
        3,
        "Each miss ends a turn, so *N* letters take 1 + *N*(1 − *p*₁) / (*p*₁(1 − *p*₂)) turns on "
        f"average. How many is that at PIG, with {nb.share(p1)} against {nb.share(p2)}?",
        hint="PIG has three letters.",
        solution="The fraction is the misses that each letter costs, and the 1 is the turn in "
        "which you win.",
        answer=horse.expected_turns(p1, p2, 3),
        working=f"1 + 3 × {1 - p1:g} / ({p1:g} × {1 - p2:g})",
    )


def as_quick_as_a_layup() -> Exercise:
    return Exercise(
        4,
        "Your rival makes a certain shot half the time. How often must you make it for it to be "
        "as quick as a layup that you both make 90% of the time?",
        hint="Two shots are equally quick when they cost the same misses per letter.",
        solution="The layup costs 0.1 / (0.9 × 0.1) misses a letter. Set (1 − *p*₁) / (0.5 *p*₁) "
        "equal to that, and solve.",
        answer=horse.break_even(horse.expected_turns(0.9, 0.9), p2=0.5),
        working="1 / (1 + 0.5 × 0.1 / (0.9 × 0.1))",
        unit="%",
        side="above",
    )


def horse_and_pig() -> Exercise:
    return Exercise(
        5,
        "Show that the quickest shot for HORSE is also the quickest for PIG.",
        hint="Where does *N* appear in the formula of exercise 3?",
        solution="*N* multiplies the misses per letter, and those depend only on the shot. "
        "Changing *N* stretches every shot's cost by the same factor, so their order stays as it "
        "was.",
    )


def count_the_shots(letters: int) -> Exercise:
    return Exercise(
        6,
        "Count the shots that both of you take while you hand out your letters. The check tries "
        "several games, including the short jumper, 60% against 60%, for "
        f"{nb.counted(letters, 'letter')}.",
        hint="Start from `play`. A miss is one shot, and a match or a letter is two.",
        solution="There are *N* / (*p*₁(1 − *p*₂)) calls on average, with 1 + *p*₁ shots in each.",
        code="""
        def shots_taken(p1, p2, letters):
            taken, given = 0, 0
            while given < letters:
                result = call(p1, p2)
                taken += 1 if result == "miss" else 2
                given += result == "letter"
            return taken
        """,
        answer=letters / (0.6 * 0.4) * 1.6,
        arguments=[0.6, 0.6, letters],
        also=[([0.8, 0.5, 1], 1 / (0.8 * 0.5) * 1.8)],
        games=4000,
    )


def worksheet(
    p1: float, p2: float, letters: int, shots: Any, games: int, seed: int, **reading: Any
) -> Worksheet:
    rating = horse.rate_shot(p1, p2, letters)
    choices = horse.shots_from(shots, **reading)
    p1, p2 = rating.p1, rating.p2
    letters = rating.letters
    working = f"1 + {letters} × {1 - p1:g} / ({p1:g} × {1 - p2:g}) = {rating.turns:.1f}"
    return Worksheet(
        [HORSE_RULES, TURNS],
        [
            one_call(p1, p2),
            calls_in_a_game(p1, p2, letters),
            turns_at_pig(p1, p2),
            as_quick_as_a_layup(),
            horse_and_pig(),
            count_the_shots(letters),
        ],
        question="How many of your turns does that shot take to win, on average?",
        answer=[rating, horse.rank_shots(choices, letters), choices],
        working=working if math.isfinite(rating.turns) else "",
    )
