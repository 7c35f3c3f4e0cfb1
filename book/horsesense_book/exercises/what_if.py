"""What if?"""

from horsesense import best_of
from horsesense import notebook as nb
from horsesense_book.exercises import Exercise, Worksheet, hundredths

VARY = {"p": hundredths(30, 70), "streak": hundredths(3, 29)}

RULES = """
You take three shots, and win if two go in. The first has chance *p*. After a make, the next has
*p* + *d*, and after a miss *p* − *d*, where *d* is the size of the streak. A chance that would go
above 1 is taken as 1, and one that would go below 0 as 0.
"""


def two_makes(p: float, streak: float) -> Exercise:
    hot = best_of.streaky(p, streak).hot
    limit = "" if 0 <= p + streak <= 1 else f", but it stops at {nb.share(hot)}"
    return Exercise(
        1,
        f"You make {nb.share(p)} of first shots, and a make changes your chance by "
        f"{100 * streak:.4g} points{limit}. What is the chance that you make both of the first "
        "two?",
        hint="The second shot comes after a make.",
        solution="It is *p* times *p* + *d*, with the second kept between 0 and 1.",
        answer=p * hot,
        working=f"{p:g} × {hot:g}",
        unit="%",
    )


def two_misses(p: float, streak: float) -> Exercise:
    cold = best_of.streaky(p, streak).cold
    return Exercise(
        2,
        f"With {nb.share(p)} on first shots and a streak of {100 * streak:.4g} points, what is "
        "the chance that you miss both of the first two?",
        hint="The second shot comes after a miss.",
        solution="It is 1 − *p* times 1 − (*p* − *d*), with *p* − *d* kept between 0 and 1.",
        answer=(1 - p) * (1 - cold),
        working=f"{1 - p:g} × (1 − {cold:g})",
        unit="%",
    )


def second_shots(p: float, streak: float) -> Exercise:
    shooter = best_of.streaky(p, streak)
    return Exercise(
        3,
        f"With {nb.share(p)} on first shots and a streak of {100 * streak:.4g} points, what share "
        "of your *second* shots go in?",
        hint="Some of them come after a make, and the rest after a miss.",
        solution="Weigh each chance by how often you have it. If the result is not *p*, the "
        "streak has changed your skill.",
        answer=p * shooter.hot + (1 - p) * shooter.cold,
        working=f"{p:g} × {shooter.hot:g} + {1 - p:g} × {shooter.cold:g}",
        unit="%",
    )


def no_doubles() -> Exercise:
    return Exercise(
        4,
        "Another rule for the derby: a double is no roll at all, and the dice are thrown again. "
        "With one step in every lane, return whether horse 7 wins.",
        hint="Throw until the dice differ. The first roll that counts decides the race.",
        solution="There are 30 ways to roll without a double, and all six sevens are among them.",
        code="""
        def seven_wins():
            while True:
                a, b = random.randint(1, 6), random.randint(1, 6)
                if a != b:
                    return a + b == 7
        """,
        answer=6 / 30,
        unit="%",
        arguments=[],
        games=40_000,
    )


def nerves() -> Exercise:
    return Exercise(
        5,
        "Let a deciding third shot rattle you, by taking ten points off it. What is the chance "
        "that a steady 60% shooter now wins two of three?",
        hint="The third shot matters only after one make and one miss.",
        solution="The nerves take ten points off the 48% of bets that go to a third shot, and "
        "that is the whole 4.8 points that the longer game was worth.",
        answer=0.6**2 + 2 * 0.6 * 0.4 * 0.5,
        working="0.6² + 2 × 0.6 × 0.4 × 0.5",
        unit="%",
    )


def let_off() -> Exercise:
    return Exercise(
        6,
        "When three play HORSE, many courts let the third off if the second has missed the shot. "
        "Among equals, who gains from that?",
        hint="The player just after the caller always has to shoot, and the next only sometimes. "
        "On the site, you can try it with **Let the rest off** in the panel.",
        solution="Mostly the last to call, who is now often let off when the first one calls. "
        "With three 50% shooters and five letters, their share rises from about 30% to about 32%, "
        "level with that of the second.",
    )


def a_step_back() -> Exercise:
    return Exercise(
        7,
        "In the derby, make a double move its horse *back* a step. Does that make the board fair?",
        hint="How can horses 2 and 12 ever move forward? On the site, you can try it with "
        "**Doubles** in the panel.",
        solution="No. Horses 2 and 12 are only ever rolled as doubles, so they can never win, and "
        "the other even horses keep losing ground. On the standard board the odd horses share "
        "nearly every race, and among them the shortest lanes still do best.",
    )


def worksheet(p: float, streak: float) -> Worksheet:
    p = nb.chance(p, "p")
    streak = nb.number(streak, "streak", -1, 1)
    shooter = best_of.streaky(p, streak)
    hot, cold = shooter.hot, shooter.cold
    return Worksheet(
        RULES,
        [
            two_makes(p, streak),
            two_misses(p, streak),
            second_shots(p, streak),
            no_doubles(),
            nerves(),
            let_off(),
            a_step_back(),
        ],
        question="With these streaks, how often do you win two of three?",
        answer=shooter,
        working=f"{p:g} × {hot:g} + {p:g} × {1 - hot:g} × {cold:g} + {1 - p:g} × {cold:g} × "
        f"{hot:g} = {nb.percent(shooter.win)}",
    )
