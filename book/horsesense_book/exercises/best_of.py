"""One shot, or two out of three?"""

from math import comb

from horsesense import best_of
from horsesense import notebook as nb
from horsesense_book.exercises import Exercise, Worksheet, hundredths

VARY = {
    "p": hundredths(20, 89),
    ("need", "of"): [(need, of) for of in range(3, 8) for need in range(2, of)],
}

RULES = """
Every shot goes in with the same chance *p*, no matter what happened before it. A game of
"*k* of *n*" gives you *n* shots, and you win if you make at least *k*. You may play such a game, or
take just one shot.
"""

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WORDS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST_SHOTS_WORKED = 15  # a key writes out no sum for a longer game


def _for_pencil(game: best_of.BestOf) -> tuple[int, int]:
    """The makes and the shots of a game, or of 2 of 3 if it is long or leaves no room for luck."""
    return (game.need, game.of) if 1 < game.need < game.of < len(_WORDS) else (2, 3)


def _chance_of(makes: int, of: int, p: float) -> str:
    """The arithmetic for just so many makes."""
    factors = [str(comb(of, makes))] if 0 < makes < of else []
    for chance, times in ((p, makes), (1 - p, of - makes)):
        if times:
            power = str(times).translate(_RAISED) if times > 1 else ""
            factors.append(f"{chance:g}{power}")
    return " × ".join(factors)


def _at_least(need: int, of: int, p: float) -> str:
    """The arithmetic for so many makes or more."""
    return " + ".join(_chance_of(makes, of, p) for makes in range(need, of + 1))


def after_a_miss(p: float, game: best_of.BestOf) -> Exercise:
    need, of = _for_pencil(game)
    return Exercise(
        1,
        f"You make {nb.share(p)} of your shots, and have missed the first of {_WORDS[of]}. "
        f"What is now your chance of {_WORDS[need]} of {_WORDS[of]}?",
        hint="How many of the shots that are left must go in?",
        solution="The chances of independent shots multiply. Add up all the ways to make enough "
        "of those that are left.",
        answer=best_of.win_probability(p, need, of - 1),
        working=_at_least(need, of - 1, p),
        unit="%",
    )


def down_to_the_last(p: float, game: best_of.BestOf) -> Exercise:
    need, of = _for_pencil(game)
    return Exercise(
        2,
        f"You make {nb.share(p)} of your shots. How often is {_WORDS[need]} of {_WORDS[of]} "
        f"still undecided after {_WORDS[of - 1]} shots?",
        hint="You must be just one make short, and the makes can come in any order.",
        solution="Count the orders in which those makes can come, and multiply by the chance of "
        "one such order.",
        answer=comb(of - 1, need - 1) * p ** (need - 1) * (1 - p) ** (of - need),
        working=_chance_of(need - 1, of - 1, p),
        unit="%",
    )


def best_of_five(p: float) -> Exercise:
    return Exercise(
        3,
        f"You make {nb.share(p)} of your shots. What is your chance in a best of five?",
        hint="You need at least 3 makes in 5 shots. Add up the chances of 3, 4 and 5.",
        solution="Five shots can hold three makes in 10 ways, four in 5 and five in 1.",
        answer=best_of.win_probability(p, 3, 5),
        working=_at_least(3, 5, p),
        unit="%",
    )


def largest_lead() -> Exercise:
    return Exercise(
        4,
        "Two of three beats one shot by *p*(1 − *p*)(2*p* − 1). For which *p* is that lead "
        "largest? Use calculus, or try values until you have it to the nearest percent.",
        hint="Try 70%, 80% and 90%. Or put *p* = ½ + *x*, and find where the slope is zero.",
        solution="The gap becomes *x*/2 − 2*x*³. Its slope, ½ − 6*x*², is zero at *x* = √3/6, "
        "where the gap is √3/18.",
        answer=1 / 2 + 3**0.5 / 6,
        working="1 / 2 + √3 / 6",
        unit="%",
    )


def one_more_shot(game: best_of.BestOf) -> Exercise:
    need, of = _for_pencil(game)
    return Exercise(
        5,
        f"Your friend offers {need} of {of + 1} in place of {need} of {of}. Below what chance of "
        "making a shot should you still prefer one shot?",
        hint=f"Set the panel to {need} of {of + 1}, or compare `win_chance(x, {need}, {of + 1})` "
        "with `x` in the spare cell.",
        solution="It is where the longer game's chance equals *p*. Without the extra shot that "
        f"was at {nb.percent(best_of.crossing(best_of.BestOf(need, of)) or 0)}.",
        answer=best_of.crossing(best_of.BestOf(need, of + 1)),
        unit="%",
        side="below",
    )


def long_enough() -> Exercise:
    lengths = range(1, 999, 2)
    return Exercise(
        6,
        "You make 55% of your shots, and may choose any odd number of them, of which you must "
        "make more than half. How many do you need for a 90% chance?",
        hint="The panel does not go far enough. Under Parameters, try `p` = 55%, `of` = 101 and "
        "`need` = 51, read the chapter's answer, and go on from there. In code, it is "
        "`win_chance(0.55, n // 2 + 1, n)`.",
        solution="Step through the odd numbers until the chance first passes 90%. Your share of "
        "makes must stray five points below 55% for you to lose, and it strays less only as fast "
        "as 1/√*n* shrinks.",
        answer=next(n for n in lengths if best_of.win_probability(0.55, n // 2 + 1, n) >= 0.9),
    )


def two_ahead(p: float) -> Exercise:
    def exact(p: float) -> float:
        return p**2 / (p**2 + (1 - p) ** 2)

    return Exercise(
        7,
        "A new bet: keep shooting until your makes lead your misses by two, and you win, or trail "
        "by two, and you lose. Write the game for any `p`. The check tries several shooters, "
        f"including one who makes {nb.share(p)}.",
        hint="Keep a `lead` that goes up on a make and down on a miss, and loop while "
        "`abs(lead) < 2`.",
        solution="Taken in pairs, the shots either settle the bet or cancel, so the chance is "
        "*p*² / (*p*² + (1 − *p*)²).",
        code="""
        def win_by_two(p):
            lead = 0
            while abs(lead) < 2:
                lead += 1 if shoot(p) else -1
            return lead == 2
        """,
        answer=exact(p),
        unit="%",
        arguments=[p],
        also=[([0.75], exact(0.75))],
        games=40_000,
    )


def worksheet(p: float, need: int, of: int) -> Worksheet:
    choice = best_of.compare(p, need, of)
    p = choice.p
    game = choice.game
    working = ""
    if game.of <= _MOST_SHOTS_WORKED:
        working = f"{_at_least(game.need, game.of, p)} = {choice.win:.4g}"
    return Worksheet(
        RULES,
        [
            after_a_miss(p, game),
            down_to_the_last(p, game),
            best_of_five(p),
            largest_lead(),
            one_more_shot(game),
            long_enough(),
            two_ahead(p),
        ],
        question="Which bet should you take, and how often does it win?",
        answer=choice,
        working=working,
        title=f"One shot, or {game.need:,} out of {game.of:,}?",
    )
