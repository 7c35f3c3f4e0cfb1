"""Boards, how fairly they play, and the fairest that there are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from horsesense._core.checks import InputError, several, whole
from horsesense._core.progress import meter
from horsesense._core.words import commas, counted, percent, points
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Result, Rows, Sheet, columns_of
from horsesense.derby.exact.odds import forecast
from horsesense.derby.exact.search import PAIRS, Search
from horsesense.derby.rules import MAX_STEPS, Race, Rules, as_rules
from horsesense.derby.wording import fairness_words


@dataclass(frozen=True, repr=False)
class Board(Result):
    """A board and how it plays.

    Attributes
    ----------
    steps : tuple of int
        The lanes of horses 2 to 12.
    win : dict of int to float
        Each horse's chance to win, averaged over the scratches that may come.
    spread : float
        The highest of those chances less the lowest.
    expected_rolls : float
        The mean length of a race.
    """

    steps: tuple[int, ...]
    win: dict[int, float]
    spread: float
    expected_rolls: float

    @classmethod
    def rated(cls, rules: Rules) -> "Board":
        """How the board of these rules plays under them."""
        rules = as_rules(rules)
        outlook = forecast(Race(rules=rules))
        return cls(rules.board, outlook.win, outlook.spread, outlook.expected_rolls_left)

    def columns(self) -> Columns:
        """Each ``horse``, with its ``steps`` and its chance to ``win``."""
        return {"horse": list(self.win), "steps": list(self.steps), "win": list(self.win.values())}

    def _sentence(self) -> Html:
        return join(
            "On the board ",
            strong(commas(self.steps)),
            ", the ",
            fairness_words(self.win, self.expected_rolls),
        )

    def _summary(self) -> str:
        spread = points(self.spread, 2)
        return f"{commas(self.steps)}; spread {spread}, {self.expected_rolls:.0f} rolls"

    def _sheet(self) -> Sheet:
        return ("Horse", "Steps", "Chance to win"), (
            (horse, self.steps[horse - 2], percent(win, 2)) for horse, win in self.win.items()
        )


class Boards(Rows[Board]):
    """A list of boards, as returned by `fairest_boards` and `unbeaten`."""

    max_steps = 0  #: The limit of the search that found just these boards, if one did.

    def columns(self) -> Columns:
        """Each board's ``steps`` as text, its ``longest`` lane, its ``spread`` and ``rolls``."""
        rows = ((commas(b.steps), max(b.steps), b.spread, b.expected_rolls) for b in self)
        return columns_of(("steps", "longest", "spread", "rolls"), rows)

    def _fairest(self) -> Board:
        return min(self, key=lambda board: board.spread)

    def _sentence(self) -> Html:
        best = self._fairest()
        if self.max_steps:
            longest = counted(self.max_steps, "step")
            lead = f"With lanes of up to {longest}, the fairest mirrored board is "
        else:
            lead = "The fairest of these boards is "
        return join(
            lead,
            strong(commas(best.steps)),
            ". Its ",
            fairness_words(best.win, best.expected_rolls),
        )

    def _facts(self) -> Facts:
        best = self._fairest()
        headline = {
            "Fairest board": commas(best.steps[:PAIRS]),
            "Spread": points(best.spread, 2),
            "Mean rolls": f"{best.expected_rolls:.0f}",
        }
        figures = {"spread": best.spread, "expected_rolls": best.expected_rolls}
        return Facts(headline, {"fairest_board": commas(best.steps), **figures})

    def _sheet(self) -> Sheet:
        return ("Steps for horses 2 to 12", "Longest", "Spread", "Mean rolls"), (
            (
                ",".join(map(str, board.steps)),
                max(board.steps),
                f"{100 * board.spread:.2f}",
                f"{board.expected_rolls:.1f}",
            )
            for board in self
        )


def fairest_boards(max_steps: int = 16, rules: Rules | None = None) -> Boards:
    """For each length of the longest lane up to `max_steps`, the fairest mirrored board.

    The search is exhaustive, and the list is sorted with the fairest first. Of the rules, only
    the number of scratches and the way of scratching matter.

    Examples
    --------
    >>> fairest_boards(13)[0].steps
    (4, 6, 8, 10, 12, 13, 12, 10, 8, 6, 4)
    """
    if isinstance(max_steps, Rules):
        raise InputError("max_steps comes first; pass rules=rules, by name")
    max_steps = whole(max_steps, "max_steps", 1, MAX_STEPS)
    rules = as_rules(rules)
    search = Search(max_steps, rules)
    boards = []
    lanes = (1,) * PAIRS
    with meter("Searching", long=max_steps > 20) as reach:
        for longest in range(1, max_steps + 1):
            reach((longest - 1) / max_steps)
            # The last board, stretched, is nearly the fairest, and so rules out most others.
            guess = [round(steps * longest / max(lanes)) for steps in lanes]
            lanes = search.fairest(longest, guess)
            boards.append(Board.rated(replace(rules, board=lanes)))
    found = Boards(sorted(boards, key=lambda board: board.spread))
    found.max_steps = max_steps
    return found


def unbeaten(boards: Sequence[Board]) -> Boards:
    """Those of some boards for which no other is both fairer and at least as quick."""
    boards = several(boards, "boards", Board)

    def is_beaten(board: Board) -> bool:
        return any(
            other.spread < board.spread and other.expected_rolls <= board.expected_rolls
            for other in boards
        )

    return Boards(board for board in boards if not is_beaten(board))
