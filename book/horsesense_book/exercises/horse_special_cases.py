"""Equal, better, or worse."""

from horsesense import horse
from horsesense import notebook as nb
from horsesense_book.exercises import Exercise, Worksheet, hundredths
from horsesense_book.exercises._common import HORSE_RULES

VARY = {"gap": hundredths(4, 32), "letters": [3, 5, 7], "p1": hundredths(30, 65)}

FORMULA = """
Say that you make a shot with chance *p*₁, and your rival with chance *p*₂. Then on average you need
1 + *N*(1 − *p*₁) / (*p*₁(1 − *p*₂)) turns to hand out *N* letters. The better shooter makes every
shot more often by the same gap *g*.
"""

_ALL_BUT_CERTAIN = 0.9995  # this rounds to 100.0%


def _chances(gap: float, p1: float | None) -> tuple[float, float]:
    """The chances of the worse shooter and the better, on a shot that either can win with.

    It is the shot that the worse makes with chance `p1`, or failing that one near a half.
    """
    worse = p1 if p1 and p1 + gap < _ALL_BUT_CERTAIN else (1 - gap) / 2
    return worse, worse + gap


def when_worse(gap: float, letters: int, p1: float | None) -> Exercise:
    worse, better = _chances(gap, p1)
    return Exercise(
        1,
        f"You make a shot {nb.share(worse)} of the time, and your rival {nb.share(better)}. How "
        f"many turns do you need on average, to hand out {nb.counted(letters, 'letter')}?",
        hint="Use the formula, with your own chance as *p*₁.",
        solution="Any gap counts against you twice: you miss more often, and they miss less often.",
        answer=horse.turns_with_gap(worse, -gap, letters),
        working=f"1 + {letters} × {1 - worse:g} / ({worse:g} × {1 - better:g})",
    )


def when_better(gap: float, letters: int, p1: float | None) -> Exercise:
    worse, better = _chances(gap, p1)
    return Exercise(
        2,
        f"And how many turns does your rival need, with that shot of {nb.share(better)} against "
        f"your {nb.share(worse)} and {nb.counted(letters, 'letter')}?",
        hint="The two chances change places.",
        solution="Now any gap counts twice in the caller's favour.",
        answer=horse.turns_with_gap(better, gap, letters),
        working=f"1 + {letters} × {1 - better:g} / ({better:g} × {1 - worse:g})",
    )


def half_the_gap(gap: float) -> Exercise:
    behind = gap or 0.1  # a gap that can be halved
    return Exercise(
        3,
        "The worse shooter does best with a shot that they make with chance 1 − √*g*. You are "
        f"{100 * behind:.4g} points worse than your rival, and then practise until the gap is "
        "half that. How often should you make the shot that you now call?",
        hint="Write the gap as a fraction of 1 before you take its square root.",
        solution="Halving the gap moves you less than halfway to the basket.",
        answer=horse.optimum(-behind / 2)[0],
        working=f"1 − √{behind / 2:g}",
        unit="%",
    )


def the_safer_side() -> Exercise:
    return Exercise(
        4,
        "You are 10 points worse, so your best shot is one that you make 68% of the time. But you "
        "cannot judge your chances very well. Is it safer to be out by 15 points on the hard "
        "side, or on the easy side?",
        hint="Use the formula for 53% against 63%, and for 83% against 93%.",
        solution="On the hard side. For five letters, 1 + 5 × 0.47 / (0.53 × 0.37) = 13.0 turns, "
        "against 1 + 5 × 0.17 / (0.83 × 0.07) = 15.6. The U is lopsided, with its steeper wall "
        "where your rival stops missing.",
    )


def mostly_missing() -> Exercise:
    return Exercise(
        5,
        "How much worse than your rival must you be before your best shot is one that you miss "
        "more often than you make?",
        hint="Solve 1 − √*g* = ½.",
        solution="For any smaller gap, the rule “call only what you usually make” is safe.",
        answer=(1 - 1 / 2) ** 2,
        working="(1 − 0.5)²",
        unit="%",
        side="above",
    )


def another_kind_of_better() -> Exercise:
    return Exercise(
        6,
        "Suppose instead that your rival misses every shot half as often as you do. Can a shot "
        "still be too easy?",
        hint="Put 1 − *p*₂ = (1 − *p*₁)/2 into the formula.",
        solution="No. The misses cancel, and the formula becomes 1 + 2*N*/*p*₁, so easier is "
        "always better. The U came from assuming that a better shooter becomes perfect before you "
        "do.",
    )


def two_tries() -> Exercise:
    return Exercise(
        7,
        "Be generous: give your rival two tries at every shot that you make. Call one shot until "
        "somebody slips, and return whether it was your rival. The check tries it at 70% against "
        "60%.",
        hint="Your rival now slips only by missing twice.",
        solution="Your rival fails with chance 0.4², so you win the duel with chance "
        "0.7 × 0.16 / (0.7 × 0.16 + 0.3).",
        code="""
        def generous_duel(p1, p2):
            while random.random() < p1:
                if random.random() >= p2 and random.random() >= p2:
                    return True
            return False
        """,
        answer=0.7 * 0.4**2 / (0.7 * 0.4**2 + 0.3),
        unit="%",
        arguments=[0.7, 0.6],
    )


def worksheet(gap: float, letters: int, p1: float | None) -> Worksheet:
    best = horse.sweet_spot(gap, letters)
    gap = best.gap
    letters = horse.Rules(letters).letters
    p1 = None if p1 is None else nb.chance(p1, "p1")
    return Worksheet(
        [HORSE_RULES, f"{FORMULA} Here the gap is *g* = {gap:g}."],
        [
            when_worse(gap, letters, p1),
            when_better(gap, letters, p1),
            half_the_gap(gap),
            the_safer_side(),
            mostly_missing(),
            another_kind_of_better(),
            two_tries(),
        ],
        question="If you are the worse shooter, how often should you make the shot that you call?",
        answer=best,
        working=f"1 − √{gap:g} = {nb.percent(best.chance)}" if gap else "",
    )
