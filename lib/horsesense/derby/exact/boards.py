"""Find the fairest mirrored boards, by a search that rules boards out without trying them.

Lengthening a lane hurts its own pair of horses and helps all the others. So over a whole box of
boards, a pair does worst when the other lanes are at their shortest, and best when they are at
their longest. A lane length is dropped when even those bounds put the pair too far from the rest
to beat the fairest board so far. What is left is split in two, until single boards remain.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from horsesense._core.checks import InputError, several, whole
from horsesense._core.progress import meter
from horsesense._core.words import commas, counted, percent, points
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import Columns, Facts, Result, Rows, Sheet, columns_of
from horsesense.derby.exact.odds import finish_density, forecast, outlasts, scratching
from horsesense.derby.rules import HORSES, MAX_STEPS, Race, Rules, as_rules
from horsesense.derby.wording import fairness_words

_PAIRS = 6  # 2 and 12, 3 and 11, ..., and 7 by itself
_OTHERS = np.array([[j for j in range(_PAIRS) if j != i] for i in range(_PAIRS)])
_SLACK = 1e-9  # more than the error of the bounds, so that no better board is ever dropped
_Lanes = NDArray[np.int64]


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

    max_steps = 0  #: Of the search that found just these, if one did.

    def columns(self) -> Columns:
        """Each board's ``steps`` as text, its ``longest`` lane, its ``spread`` and ``rolls``."""
        rows = ((commas(b.steps), max(b.steps), b.spread, b.expected_rolls) for b in self)
        return columns_of(("steps", "longest", "spread", "rolls"), rows)

    def _sentence(self) -> Html:
        best, lead = min(self, key=lambda board: board.spread), "The fairest of these boards is "
        if self.max_steps:
            longest = counted(self.max_steps, "step")
            lead = f"With lanes of up to {longest}, the fairest mirrored board is "
        return join(
            lead,
            strong(commas(best.steps)),
            ". Its ",
            fairness_words(best.win, best.expected_rolls),
        )

    def _facts(self) -> Facts:
        best = min(self, key=lambda board: board.spread)
        headline = {
            "Fairest board": commas(best.steps[:_PAIRS]),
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
    max_steps, rules = whole(max_steps, "max_steps", 1, MAX_STEPS), as_rules(rules)
    search = _Search(max_steps, rules)
    boards, lanes = [], np.ones(_PAIRS, np.int64)
    with meter("Searching", long=max_steps > 20) as reach:
        for longest in range(1, max_steps + 1):
            reach((longest - 1) / max_steps)
            guess = np.round(lanes * longest / lanes.max()).astype(np.int64)
            lanes = search.fairest(longest, guess)
            boards.append(Board.rated(replace(rules, board=tuple(lanes.tolist()))))
    found = Boards(sorted(boards, key=lambda board: board.spread))
    found.max_steps = max_steps
    return found


def unbeaten(boards: Sequence[Board]) -> Boards:
    """Those of some boards for which no other is both fairer and at least as quick."""
    boards = several(boards, "boards", Board)
    return Boards(
        board
        for board in boards
        if not any(
            other.spread < board.spread and other.expected_rolls <= board.expected_rolls
            for other in boards
        )
    )


def _jointly(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """Two tables by pair, count and moment, multiplied for every combination of their counts."""
    return (first[:, :, None] * second[:, None]).reshape(_PAIRS, -1, first.shape[-1])


class _Search:
    def __init__(self, max_steps: int, rules: Rules) -> None:
        # One grid of moments serves every board. It is even in the square root of time, where the
        # integrands are smooth, and runs until even horse 4 must have finished: four scratches
        # cannot remove all seven horses that are rolled at least as often.
        roots, weights = np.polynomial.legendre.leggauss(64 + max_steps)
        end = 12 * (max_steps + 7 * np.sqrt(max_steps) + 20)
        times, weights = end * ((roots + 1) / 2) ** 2, end * (roots + 1) / 2 * weights
        lanes = [[(horse, steps) for steps in range(1, max_steps + 1)] for horse in HORSES[:_PAIRS]]
        running = np.array([[outlasts(*lane, times) for lane in row] for row in lanes])
        ending = (
            np.array([[finish_density(*lane, times) for lane in row] for row in lanes]) * weights
        )
        # Indexed by pair, steps - 1, how many of the pair are in the race, and moment.
        self.running = np.stack([np.ones_like(running), running, running**2], axis=2)
        # The chance for one horse: with its twin scratched, it is the one left half of the time.
        halves = np.array([0.5] * (_PAIRS - 1) + [1.0])[:, None, None]
        self.ending = np.concatenate([halves * ending, ending * running], axis=2)
        fields = np.zeros((3,) * _PAIRS)  # the chance of each count of each pair
        for out, (chance, _, _) in scratching(Race(rules=rules)).ends.items():
            fields[tuple(len({2 + pair, 12 - pair} - out) for pair in range(_PAIRS))] += chance
        # For each pair, a matrix. Its rows are its own count (1 or 2) and those of the first two
        # other pairs, and its columns are the counts of the last three.
        self.fields = np.array(
            [np.moveaxis(fields, i, 0)[1:].reshape(2 * 3**2, 3**3) for i in range(_PAIRS)]
        )
        self.steps = np.arange(1, max_steps + 1)

    def chances(self, lanes: _Lanes) -> NDArray[np.float64]:
        """A horse's chance, for each pair and each length of its lane, with the others as given.

        It is the sum, over every moment and every count of each pair, of

            chance of that field x its own ending x a x b x c x d x e,

        where a to e are the chances that the five other pairs are still running. Taking them three
        and then two at a time makes most of that one product of matrices.
        """
        a, b, c, d, e = self.running[_OTHERS, lanes[_OTHERS] - 1].swapaxes(0, 1)
        # Indexed by pair, own count, the counts of a and b, and moment.
        weighted = (self.fields @ _jointly(c, _jointly(d, e))).reshape(_PAIRS, 2, 3**2, -1)
        others_running = (weighted * _jointly(a, b)[:, None]).sum(axis=2)
        # As in `ending`, own count and moment share the last axis.
        return np.asarray((self.ending @ others_running.reshape(_PAIRS, -1, 1))[..., 0])

    def spread(self, lanes: _Lanes) -> float:
        return float(np.ptp(self.chances(lanes)[np.arange(_PAIRS), lanes - 1]))

    def narrow(self, low: _Lanes, high: _Lanes, spread: float) -> tuple[_Lanes, _Lanes] | None:
        """The part of a box that may hold a board with at most this spread."""
        pairs, spread = np.arange(_PAIRS), spread + _SLACK
        while True:
            least, most = self.chances(low), self.chances(high)
            # The eleven chances sum to 1, so none is more than 10/11 of the spread from 1/11.
            ceiling = min((1 + 10 * spread) / 11, most[pairs, low - 1].min() + spread)
            floor = max((1 - 10 * spread) / 11, least[pairs, high - 1].max() - spread)
            inside = (low[:, None] <= self.steps) & (self.steps <= high[:, None])
            possible = inside & (least <= ceiling) & (most >= floor)
            if not possible.any(axis=1).all():
                return None
            if (possible == inside).all():
                return low, high
            low, high = (
                possible.argmax(axis=1) + 1,
                self.steps[-1] - possible[:, ::-1].argmax(axis=1),
            )

    def fairest(self, longest: int, guess: _Lanes) -> _Lanes:
        """The fairest board whose longest lane has exactly this many steps."""
        best, spread = guess, self.spread(guess)
        pairs = np.arange(_PAIRS)
        # One box for each choice of the last pair with the longest lane.
        boxes = [
            (np.where(pairs == last, longest, 1), np.where(pairs <= last, longest, longest - 1))
            for last in range(_PAIRS if longest > 1 else 0)
        ]
        while boxes:
            if (box := self.narrow(*boxes.pop(), spread)) is None:
                continue
            low, high = box
            widest = (high - low).argmax()
            if high[widest] > low[widest]:
                middle = (low + high) // 2
                boxes.append((low, np.where(pairs == widest, middle, high)))
                boxes.append((np.where(pairs == widest, middle + 1, low), high))
            elif (found := self.spread(low)) < spread:
                best, spread = low, found
        return best
