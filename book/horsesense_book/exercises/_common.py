"""What the worksheets of one game have in common."""

from collections.abc import Sequence
from itertools import accumulate, permutations, product

from horsesense import derby
from horsesense import notebook as nb
from horsesense._core.words import commas

HORSE_RULES = """
In HORSE the *caller* picks a shot. If they miss, their *turn* is over and the other player calls.
If they make it, the other player must *match* it or take a *letter*, and the caller goes again.
Whoever collects *N* letters loses. Five spell HORSE, and three spell PIG.
"""

RACE_RULES = """
Horses numbered 2 to 12 each have a *lane* of so many steps. Before the race some are *scratched*,
and do not run. Then two dice are rolled again and again, and each time the horse with that total
moves a step. The first to finish its lane wins. Of the 36 ways for two dice to fall, one makes a 2,
two make a 3, and so on up to six for a 7, and then down again to one for a 12.
"""

SCRATCHES = [commas(four) for four in permutations(derby.HORSES, 4)]
BASES = [0.05, 0.1, 0.2, 0.25, 0.5, 1, 2]
#: Mirrored boards, on which each lane is one to three steps longer than the last.
BOARDS = [
    commas(accumulate(rises, initial=outside))
    for outside in range(2, 7)
    for rises in product((1, 2, 3), repeat=5)
]
#: The scratches of the book's own example.
BOOK_SCRATCHES = (7, 3, 10, 9)

WAITING = "Something that comes up in 4 ways out of 36 takes 9 rolls on average."


def lanes_of(rules: derby.Rules) -> str:
    """The board, in a sentence."""
    return f"The lanes of horses 2 to 12 have {nb.listed(rules.board)} steps."


def lane_of(horse: int) -> int:
    """Where a horse's lane comes in a board."""
    return derby.HORSES.index(horse)


def race_on(board: Sequence[int], out: Sequence[int]) -> derby.Race:
    """The start of a race with just these horses scratched."""
    return derby.Race(tuple(out), rules=derby.Rules(tuple(board), fees=(1,) * len(out)))


def scratched(race: derby.Race) -> list[int]:
    """The horses that an exercise takes out: the race's own, or else the book's four."""
    return list(race.fees) or list(BOOK_SCRATCHES)
