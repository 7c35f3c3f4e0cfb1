"""Who wins HORSE?"""

from dataclasses import replace
from random import Random
from typing import Any

from horsesense import horse
from horsesense import notebook as nb
from horsesense_book.exercises import Exercise, Worksheet
from horsesense_book.exercises._common import HORSE_RULES

VARY = {"letters": [3, 5, 7], "seed": range(1, 1000)}

_MOST_SHOTS_WORKED = 8  # in a key


def _a_shot(seed: int) -> tuple[float, float]:
    """Your chance and your rival's, which differ, on the shot of exercises 1 and 2."""
    you, rival = Random(seed).sample(range(41, 90), 2)
    return you / 100, rival / 100


def second_try(seed: int) -> Exercise:
    you, rival = _a_shot(seed)
    return Exercise(
        1,
        f"You make a shot {nb.share(you)} of the time, and your rival {nb.share(rival)}. Under "
        "“prove it” they get two tries at it. What is the chance that one call gives them the "
        "letter?",
        hint="Three things must happen.",
        solution="You must make it, and they must miss it twice.",
        answer=you * (1 - rival) ** 2,
        working=f"{you:g} × {1 - rival:g} × {1 - rival:g}",
        unit="%",
    )


def letter_or_miss(seed: int) -> Exercise:
    you, rival = _a_shot(seed)
    return Exercise(
        2,
        f"Back to one try. You keep calling that shot, {nb.share(you)} against {nb.share(rival)}. "
        "What is the chance that you give a letter before you miss? Calls that you both make "
        "change nothing, so leave them out.",
        hint="Find the chance of a letter on one call, and the chance of a miss.",
        solution="It is the letter's share of those two chances.",
        answer=you * (1 - rival) / (1 - you * rival),
        working=f"{you:g} × {1 - rival:g} / ({you:g} × {1 - rival:g} + {1 - you:g})",
        unit="%",
    )


def no_matches() -> Exercise:
    return Exercise(
        3,
        "With max matches set to 1, the turn passes on every match. How often should equal "
        "shooters make the shot that they call?",
        hint="Anything but a letter now ends the turn.",
        solution="The chance of a letter is *p*(1 − *p*), which is largest at one half.",
        answer=max((n / 100 for n in range(101)), key=lambda p: p * (1 - p)),
        working="1 / 2",
        unit="%",
    )


def one_letter(seed: int) -> Exercise:
    both = Random(seed).choice(range(41, 90)) / 100
    return Exercise(
        4,
        "Two equal shooters play to a single letter, with a shot that each makes "
        f"{nb.share(both)} of the time. What is the first caller's chance to win? Note that after "
        "a miss, the other player has that same chance.",
        hint="If *a* is the chance of a letter before a miss, then *x* = *a* + (1 − *a*)(1 − *x*).",
        solution="Here *a* = *p*/(1 + *p*), so *x* = 1/(2 − *a*) = (1 + *p*)/(2 + *p*). It never "
        "reaches two in three.",
        answer=(1 + both) / (2 + both),
        working=f"(1 + {both:g}) / (2 + {both:g})",
        unit="%",
    )


def a_wild_habit(letters: int) -> Exercise:
    match = horse.Match(horse.EXAMPLE_SHOTS, horse.Rules(letters))
    return Exercise(
        5,
        "You always call a half-court shot, 20% for you and 2% for your rival. They always call "
        "a layup, 90% for both. If you call first, what is your chance at "
        f"{nb.counted(letters, 'letter')}?",
        hint="Change your call to `(0.2, 0.02)` in the first cell of “Playing it”, and run every "
        "cell from there down to the exact chance.",
        solution="With that call, *a* is 0.196 / 0.996 against your rival's 0.09 / 0.19, and "
        "`chances(0, 0)` does the rest. With five letters one wild call costs little, but the "
        "habit costs the game.",
        answer=horse.solve(match, habit1="half court", habit2="layup").win_probability(),
        unit="%",
    )


def a_handicap(letters: int) -> Exercise:
    def exact(calls: dict[str, tuple[float, float]]) -> float:
        theirs, yours = calls["rival"]
        shots = horse.Shot("you", *calls["you"]), horse.Shot("rival", yours, theirs)
        solved = horse.solve(horse.Match(shots, horse.Rules(letters)), habit1="you", habit2="rival")
        return solved.win_probability(horse.Position((letters // 2, 0), caller=2))

    usual = {"you": (0.8, 0.65), "rival": (0.9, 0.9)}
    sharp = {"you": (0.9, 0.2), "rival": (0.8, 0.3)}
    return Exercise(
        6,
        f"Give your rival a chance: you start with {nb.counted(letters // 2, 'letter')}, and they "
        f"call first. Write that game of {nb.counted(letters, 'letter')} for any `calls`, and "
        "return whether you win. One check has 80% against 65% for your call, and 90% for both on "
        "theirs.",
        hint="Copy `play`, and change its first two lines and its last.",
        solution="The exact chance is the *y* of `chances`, at that score.",
        code="""
        def from_behind(calls, letters):
            held = {"you": letters // 2, "rival": 0}
            caller, other = "rival", "you"
            while held[other] < letters:
                caller_makes, other_makes = calls[caller]
                if random.random() >= caller_makes:
                    caller, other = other, caller
                elif random.random() >= other_makes:
                    held[other] += 1
            return caller == "you"
        """,
        answer=exact(usual),
        unit="%",
        arguments=[usual, letters],
        also=[([sharp, letters], exact(sharp))],
        games=5000,
    )


def _duel(shot: horse.Shot) -> str:
    """The sum for the chance that a shot gives a letter before its caller misses."""
    chance = nb.percent(shot.p1 * (1 - shot.p2) / (1 - shot.p1 * shot.p2))
    sums = f"{shot.p1:.3g} × {1 - shot.p2:.3g} / (1 − {shot.p1:.3g} × {shot.p2:.3g})"
    return f"{shot.name}: {sums} = {chance}"


def _working(match: horse.Match) -> str:
    best_shots = horse.rank_shots(match.allowed)[:_MOST_SHOTS_WORKED]
    duels = "; ".join(_duel(shot) for shot, _ in best_shots)
    rest = "The chance to win needs a computer."
    # No paint only shortens the list of shots, and every other house rule changes the play.
    if replace(match.rules, no_paint=False) != horse.Rules(match.rules.letters):
        rest = "These house rules can change the call, so it and the chance to win need a computer."
    return (
        "Under plain rules, call the shot that is likeliest to give a letter before a miss. "
        f"Of those that you may call, the likeliest are {duels}. {rest}"
    )


def worksheet(
    shots: Any,
    letters: int,
    no_paint: bool,
    no_repeats: bool,
    max_matches: int | None,
    prove_it: bool,
    draws: int,
    games: int,
    seed: int,
    **reading: Any,
) -> Worksheet:
    rules = horse.Rules(letters, no_paint, no_repeats, max_matches, prove_it)
    choices = horse.shots_from(shots, **reading)
    match = horse.Match(horse.cautious(choices), rules)
    _, seed = nb.run_size(games, seed)
    chances = "; ".join(
        f"{shot.name}{' (in the paint)' if shot.paint else ''}, {shot.p1:.1%} and {shot.p2:.1%}"
        for shot in match.shots
    )
    return Worksheet(
        [
            HORSE_RULES,
            "Both players call from these shots, each with your chance and then your rival's: "
            f"{nb.literal(chances.replace('.0%', '%'))}.",
            "The exercises use no house rules but the ones that they name.",
        ],
        [
            second_try(seed),
            letter_or_miss(seed),
            no_matches(),
            one_letter(seed),
            a_wild_habit(rules.letters),
            a_handicap(rules.letters),
        ],
        question="You call first. Which shot should you open with, and what is your chance to win?",
        answer=[horse.advise(match, players=choices.players, draws=draws, rng=seed), choices],
        working=_working(match),
    )
