"""Is our board really unfair?"""

from collections.abc import Mapping
from random import Random
from typing import Any

from horsesense import derby
from horsesense import notebook as nb
from horsesense._display.markup import Html, join, table, tag
from horsesense._display.prose import paragraphs
from horsesense_book.exercises import Exercise, Worksheet
from horsesense_book.exercises._common import lane_of

# A multiple of eleven races would make the expected wins a whole number.
VARY = {"races": [n for n in range(23, 66) if n % 11 != 0], "seed": range(1, 100)}

METHOD = """
To test a model, pick a measure of how odd a result is, and simulate the model many times. The share
of simulations that are at least as odd as the real result is the *p-value*. By custom, 5% or less
counts as evidence against the model. It is *not* the chance that the model is true, and a large one
proves nothing.

In the dice derby, eleven horses race, and on a fair board each is as likely to win as another.
*Pearson's measure* adds up, over the horses, (wins − expected)² / expected.
"""

_MOST_RACES = 70  # in more, a horse with no win is too rare to ask about


def _races(tally: Mapping[int, int]) -> int:
    """The races of a tally, or a number to suppose if it is empty."""
    return sum(tally.values()) or 44


def expected_wins(tally: Mapping[int, int]) -> Exercise:
    races = _races(tally)
    return Exercise(
        1,
        f"On a fair board, how many of {nb.counted(races, 'race')} should horses 2 and 12 expect "
        "to win between them?",
        hint="There are eleven horses.",
        solution="Each race goes to one of the two with chance 2/11. An expected count need not "
        "be a whole number.",
        answer=2 * races / 11,
        working=f"{races} × 2 / 11",
    )


def one_horses_part(tally: Mapping[int, int]) -> Exercise:
    races = _races(tally)
    who = "Horse 2" if any(tally.values()) else "Suppose that horse 2"
    return Exercise(
        2,
        f"{who} won {tally[2]} of {nb.counted(races, 'race')}. How much does it add to Pearson's "
        "measure against a fair board?",
        hint="First find the wins that one horse should expect.",
        solution="Squaring makes too few wins count like too many, and dividing allows for the "
        "larger swings of a larger count.",
        answer=(tally[2] - races / 11) ** 2 / (races / 11),
        working=f"({tally[2]} − {races} / 11)² / ({races} / 11)",
    )


def never_a_seven(tally: Mapping[int, int]) -> Exercise:
    races = min(_races(tally), _MOST_RACES)
    return Exercise(
        3,
        "On a fair board, what is the chance that horse 7 wins none of "
        f"{nb.counted(races, 'race')}?",
        hint="It must lose every one.",
        solution="The chances of independent races multiply. If you had named horse 7 beforehand "
        "and it won none of so many races, this would be your p-value.",
        answer=(10 / 11) ** races,
        working=f"(10 / 11)^{races}",
        unit="%",
    )


def twenty_families() -> Exercise:
    return Exercise(
        4,
        "Twenty families each test a board that really is fair. One gets a p-value of 0.03, and "
        "writes to the maker. What should the maker reply?",
        hint="That is 3%. How often does a true model give 5% or less?",
        solution="One such letter is just what twenty fair boards should bring. The family could "
        "now name its suspects, and test them on fresh races.",
    )


def horses_with_no_win(tally: Mapping[int, int]) -> Exercise:
    races = min(max(sum(tally.values()), 10), _MOST_RACES)
    return Exercise(
        5,
        "Is it odd for a horse to win nothing? Play `n` races on a fair board, and count the "
        f"horses with no win. The check includes {races} races.",
        hint="`play(fair, n)` lists only the horses that have won.",
        solution="Each of the eleven has no win with chance (10/11)ⁿ, so the mean is eleven times "
        "that.",
        code="""
        def winless(n):
            return 11 - len(play(fair, n))
        """,
        answer=11 * (10 / 11) ** races,
        arguments=[races],
        also=[([3], 11 * (10 / 11) ** 3)],
        games=2000,
    )


def _line_and_working(test: derby.TallyTest) -> tuple[str, str]:
    """The score above which a tally is evidence, and the sum that holds ours against it.

    The line comes from the same boards as the p-value, so the two agree.
    """
    races = sum(test.wins.values())
    games = len(test.luck)
    if not races:
        return "", ""
    digits = max(len(str(races)) - 1, 1)
    one_in_twenty = (games + 1) // 20  # the p-value counts the real tally too
    highest_passed = sorted(test.luck)[-one_in_twenty]
    half_a_step = 11 / races  # scores go in steps, so that none is on the line
    line = f"{highest_passed + half_a_step:.{digits}f}"
    squares = " + ".join(f"{wins}²" for wins in test.wins.values())
    return (
        f"We simulated {nb.counted(races, 'race')} on a fair board {games:,} times, and fewer than "
        f"one tally in twenty scored above {line}. So a score above that line is evidence.",
        f"Each horse should expect {races} / 11 = {races / 11:.2f} wins, and Pearson’s measure is "
        f"({squares}) × 11 / {races} − {races} = {test.score:.{digits}f}. "
        f"That is {'above' if test.p_value <= 0.05 else 'below'} the line of {line}.",
    )


def _scratching(rules: derby.Rules) -> str:
    """How to scratch, for the paper board."""
    if not rules.fees:
        return ""
    how = "Roll two dice" if rules.scratch_by == "dice" else "Draw cards, with J as 11 and Q as 12,"
    if len(rules.fees) == 1:
        return f"{how} to pick one horse, and take it off."
    return f"{how} until {len(rules.fees)} different horses have come up, and take those off."


def _paper_board(rules: derby.Rules) -> Html:
    words = paragraphs(
        f"**A board to play on.** Put a counter on each horse's number. {_scratching(rules)} Roll "
        "two dice, and move that total's horse one circle. The first to its last circle wins."
    )
    lanes = [(horse, " ◯" * rules.board[lane_of(horse)]) for horse in derby.HORSES]
    empty_cells = [""] * len(derby.HORSES)
    blank = [(title, *empty_cells) for title in ("Tally", "Our wins", "Class wins")]
    board = table(("Start", "Finish"), lanes, words=0)
    tally = table(("Horse", *derby.HORSES), blank)
    return join(tag("div", part, class_="hs") for part in (words, board, tally))


def worksheet(
    wins: Any, races: int, board: Any, fees: Any, scratch_by: str, games: int, seed: int
) -> Worksheet:
    games, seed = nb.run_size(games, seed, times=1000)
    rules = derby.Rules(board, fees=fees, scratch_by=scratch_by)
    tally, rules = derby.tally_from(wins, rules, races=races, rng=seed)
    odds = derby.forecast(derby.Race(rules=rules)).win
    random = Random(seed + 1)  # a key must keep the figures of a sheet that is already printed
    derby.tally_test(tally, games=games, rng=random)  # as the chapter does first, for its chart
    if_fair = derby.tally_test(tally, games=games, rng=random)
    if_odds = derby.tally_test(tally, odds, games=games, rng=random)
    line, working = _line_and_working(if_fair)
    return Worksheet(
        [METHOD, tally, line],
        [
            expected_wins(tally),
            one_horses_part(tally),
            never_a_seven(tally),
            twenty_families(),
            horses_with_no_win(tally),
        ],
        question="Could a fair board have given that tally?",
        answer=[if_fair, if_odds],
        working=working,
        handout=_paper_board(rules),
    )
