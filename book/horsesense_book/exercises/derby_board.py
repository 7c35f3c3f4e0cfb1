"""A board that is really fair."""

from dataclasses import replace
from typing import Any

from horsesense import derby
from horsesense import notebook as nb
from horsesense._core.words import commas
from horsesense_book.exercises import Exercise, Worksheet
from horsesense_book.exercises._common import BOARDS, RACE_RULES, WAITING, lane_of

VARY = {"board": BOARDS, "max_steps": [10, 12, 14, 16, 18]}

FAIRNESS = """
On a perfect board, each horse would win one game in eleven. A board's *spread* is the best horse's
chance less the worst horse's, in percentage points, before the scratches. A *mirrored* board has
the same lane for 2 as for 12, for 3 as for 11, and so on, so six numbers describe it.
"""


def _outlook(rules: derby.Rules) -> derby.Forecast:
    return derby.forecast(derby.Race(rules=rules))


def count_the_holes(rules: derby.Rules) -> Exercise:
    return Exercise(
        1,
        f"How many holes must you drill for the lanes {commas(rules.board)}, counting starts and "
        "finishes?",
        hint="Standing at the start is not a step.",
        solution="Add up the steps, and add one hole for each of the eleven lanes.",
        answer=sum(steps + 1 for steps in rules.board),
        working=f"{' + '.join(map(str, rules.board))} + 11",
    )


def read_the_spread(rules: derby.Rules) -> Exercise:
    odds = [round(100 * win, 1) for win in _outlook(rules).win.values()]
    return Exercise(
        2,
        f"On that board, horses 2 to 12 win {nb.listed(odds)} percent of the races. What is its "
        "spread, in points?",
        hint="Only two of the eleven matter.",
        solution="Take the worst horse's chance from the best one's.",
        answer=max(odds) - min(odds),
        working=f"{max(odds)} − {min(odds)}",
        unit="points",
    )


def head_start(rules: derby.Rules) -> Exercise:
    outside = rules.board[lane_of(2)]
    middle = rules.board[lane_of(7)]
    return Exercise(
        3,
        f"Horse 2 has {nb.counted(outside, 'step')} and is rolled in one way of 36. Horse 7 has "
        f"{middle} and is rolled in six. Running alone, how many more rolls does horse 2 need "
        "than horse 7, on average?",
        hint=WAITING,
        solution="Each step takes 36 rolls divided by the horse's ways, and a negative answer "
        "means that horse 2 needs fewer. A fair board makes horse 2 much the slower on average, "
        "because it is so erratic.",
        answer=outside * 36 - middle * 36 / derby.WAYS[7],
        working=f"{outside} × 36 − {middle} × 36 / 6",
    )


def one_more_hole(rules: derby.Rules) -> Exercise:
    def spread_with_longer(lane: int) -> float:
        steps = list(derby.BOARDS["standard"])
        steps[lane] += 1
        return _outlook(derby.Rules(tuple(steps))).spread

    usual = len(rules.fees) == 4 and rules.scratch_by == "dice"
    how = "" if usual else " Four horses are scratched, by dice."
    return Exercise(
        4,
        "You already own the board 3, 6, 8, 11, 14, 16, and can add one step to one pair of "
        f"lanes. What is the lowest spread that you can get, in points?{how}",
        hint="Whose lane would a handicapper lengthen? Try it in the chapter's panel.",
        solution="Lengthen the lanes of 2 and 12. You do not need a drill: start those two pegs "
        "on the table, just behind their first holes.",
        answer=100 * min(map(spread_with_longer, range(6))),
        unit="points",
    )


def scratched_by_cards() -> Exercise:
    return Exercise(
        5,
        "What is the spread, in points, of the board 4, 6, 8, 10, 12, 13 when you scratch four "
        "horses by cards?",
        hint="Drag the panel's lanes, and open “Other boards and house rules”.",
        solution="With dice it is very fair. Its middle lanes are short to make up for being "
        "scratched so often, and cards take that burden away.",
        answer=100 * _outlook(derby.Rules((4, 6, 8, 10, 12, 13), scratch_by="cards")).spread,
        unit="points",
    )


def a_trial_race(rules: derby.Rules) -> Exercise:
    return Exercise(
        6,
        "Test a board before you drill it. Play one race on any eleven lanes, with no scratches, "
        f"and return whether horse 2 wins. The check includes {commas(rules.board)}.",
        hint="`steps[0]` is the lane of horse 2. Count down each lane until one reaches 0.",
        solution="The exact chance is a forecast's, for rules with no fees.",
        code="""
        def two_wins(steps):
            left = list(steps)
            while 0 not in left:
                horse = random.randint(1, 6) + random.randint(1, 6)
                left[horse - 2] -= 1
            return horse == 2
        """,
        answer=_outlook(replace(rules, fees=())).win[2],
        unit="%",
        arguments=[list(rules.board)],
        also=[([[1] * 11], 1 / 36)],
        games=4000,
    )


def worksheet(max_steps: int, board: Any, fees: Any, scratch_by: str) -> Worksheet:
    rules = derby.Rules(board, fees=fees, scratch_by=scratch_by)
    boards = derby.fairest_boards(max_steps, rules)
    best = boards[0]
    highest = 100 * max(best.win.values())
    lowest = 100 * min(best.win.values())
    return Worksheet(
        [RACE_RULES, FAIRNESS],
        [
            count_the_holes(rules),
            read_the_spread(rules),
            head_start(rules),
            one_more_hole(rules),
            scratched_by_cards(),
            a_trial_race(rules),
        ],
        question="Which mirrored board is the fairest?",
        answer=[boards, derby.Board.rated(rules)],
        working="A computer searches the boards. In rounded figures, this one’s spread is "
        f"{highest:.2f} − {lowest:.2f} = {nb.points(best.spread, 2)}.",
    )
