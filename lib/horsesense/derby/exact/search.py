"""Find the fairest mirrored boards, by a search that rules boards out without trying them.

Lengthening a lane hurts its own pair of horses and helps all the others. So over a whole box of
boards, a pair does worst when the other lanes are at their shortest, and best when they are at
their longest. A lane length is dropped when even those bounds put the pair too far from the rest
to beat the fairest board so far. What is left is split in two, until single boards remain.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from horsesense.derby.exact.odds import finish_density, outlasts
from horsesense.derby.exact.scratches import scratching
from horsesense.derby.rules import HORSES, Race, Rules

PAIRS = 6  # 2 and 12, 3 and 11, ..., and 7 by itself
_EACH_PAIR = np.arange(PAIRS)
_OTHERS = np.array([np.delete(_EACH_PAIR, pair) for pair in _EACH_PAIR])
_SLACK = 1e-9  # more than the error of the bounds, so that no better board is ever dropped

_Floats = NDArray[np.float64]
_Lanes = NDArray[np.int64]  # the steps of each pair
_Box = tuple[_Lanes, _Lanes]  # the boards whose lanes are all from the first to the second


def _moments(max_steps: int) -> tuple[_Floats, _Floats]:
    """Times and their weights, with which to integrate on any board.

    They are even in the square root of time, where the integrands are smooth. They run until even
    horse 4 must have finished: four scratches cannot remove all seven horses that are rolled at
    least as often.
    """
    roots, weights = np.polynomial.legendre.leggauss(64 + max_steps)
    end = 12 * (max_steps + 7 * np.sqrt(max_steps) + 20)  # horse 4 moves once in 12 rolls
    times = end * ((roots + 1) / 2) ** 2
    return times, end * (roots + 1) / 2 * weights


def _field_chances(rules: Rules) -> _Floats:
    """For each pair, a matrix of the chances that 0, 1 or 2 horses of each pair are left to race.

    Its rows are the pair's own count (1 or 2) and those of the first two other pairs. Its columns
    are the counts of the last three.
    """
    chances = np.zeros((3,) * PAIRS)
    for out, end in scratching(Race(rules=rules)).ends.items():
        counts = tuple(len({2 + pair, 12 - pair} - out) for pair in range(PAIRS))
        chances[counts] += end.chance
    own_first = [np.moveaxis(chances, pair, 0) for pair in range(PAIRS)]
    return np.array([table[1:].reshape(2 * 3**2, 3**3) for table in own_first])


def _jointly(first: _Floats, second: _Floats) -> _Floats:
    """Two tables by pair, count and moment, multiplied for every combination of their counts."""
    return (first[:, :, None] * second[:, None]).reshape(PAIRS, -1, first.shape[-1])


def _boxes_with_longest(longest: int) -> list[_Box]:
    """One box for each choice of the last pair that has the longest lane."""
    boxes = []
    for last in range(PAIRS):
        low = np.where(last == _EACH_PAIR, longest, 1)
        high = np.where(last >= _EACH_PAIR, longest, longest - 1)
        boxes.append((low, high))
    return boxes


def _halves(low: _Lanes, high: _Lanes) -> list[_Box]:
    """A box, cut in two across its widest side."""
    is_widest = (high - low).argmax() == _EACH_PAIR
    middle = (low + high) // 2
    return [(low, np.where(is_widest, middle, high)), (np.where(is_widest, middle + 1, low), high)]


class Search:
    """The tables from which any mirrored board with lanes of up to `max_steps` is quickly rated."""

    def __init__(self, max_steps: int, rules: Rules) -> None:
        times, weights = _moments(max_steps)
        horses = HORSES[:PAIRS]
        lengths = range(1, max_steps + 1)
        # Both are indexed by pair, steps - 1, and moment.
        running = np.array([[outlasts(horse, n, times) for n in lengths] for horse in horses])
        ending = np.array([[finish_density(horse, n, times) for n in lengths] for horse in horses])
        ending *= weights
        # Indexed by pair, steps - 1, how many of the pair are in the race, and moment.
        self.running = np.stack([np.ones_like(running), running, running**2], axis=2)
        # The chance for one horse: with its twin scratched, it is the one left half of the time.
        halves = np.array([0.5] * (PAIRS - 1) + [1.0])[:, None, None]
        self.ending = np.concatenate([halves * ending, ending * running], axis=2)
        self.fields = _field_chances(rules)
        self.steps = np.array(lengths)

    def chances(self, lanes: _Lanes) -> _Floats:
        """A horse's chance, for each pair and each length of its lane, with the others as given.

        It is the sum, over every moment and every count of each pair, of

            chance of that field x its own ending x a x b x c x d x e,

        where a to e are the chances that the five other pairs are still running. Taking them three
        and then two at a time makes most of that one product of matrices.
        """
        a, b, c, d, e = self.running[_OTHERS, lanes[_OTHERS] - 1].swapaxes(0, 1)
        # Indexed by pair, own count, the counts of a and b, and moment.
        weighted = (self.fields @ _jointly(c, _jointly(d, e))).reshape(PAIRS, 2, 3**2, -1)
        others_running = (weighted * _jointly(a, b)[:, None]).sum(axis=2)
        # As in `ending`, own count and moment share the last axis.
        return np.asarray((self.ending @ others_running.reshape(PAIRS, -1, 1))[..., 0])

    def spread(self, lanes: _Lanes) -> float:
        """The highest chance to win on this board, less the lowest."""
        return float(np.ptp(self.chances(lanes)[_EACH_PAIR, lanes - 1]))

    def narrow(self, box: _Box, spread: float) -> _Box | None:
        """The part of a box that may hold a board with at most this spread."""
        low, high = box
        spread += _SLACK
        while True:
            least = self.chances(low)
            most = self.chances(high)
            # The eleven chances sum to 1, so none is more than 10/11 of the spread from 1/11.
            ceiling = min((1 + 10 * spread) / 11, most[_EACH_PAIR, low - 1].min() + spread)
            floor = max((1 - 10 * spread) / 11, least[_EACH_PAIR, high - 1].max() - spread)
            inside = (low[:, None] <= self.steps) & (self.steps <= high[:, None])
            possible = inside & (least <= ceiling) & (most >= floor)
            if not possible.any(axis=1).all():
                return None
            if (possible == inside).all():
                return low, high
            low = possible.argmax(axis=1) + 1  # each pair's first length that is possible
            high = self.steps[-1] - possible[:, ::-1].argmax(axis=1)  # and its last

    def fairest(self, longest: int, guess: Sequence[int]) -> tuple[int, ...]:
        """The fairest board whose longest lane has exactly this many steps, as the guess's has."""
        best = np.array(guess, np.int64)
        best_spread = self.spread(best)
        boxes = _boxes_with_longest(longest) if longest > 1 else []
        while boxes:
            box = self.narrow(boxes.pop(), best_spread)
            if box is None:
                continue
            low, high = box
            if (low < high).any():
                boxes += _halves(low, high)
            elif (spread := self.spread(low)) < best_spread:
                best, best_spread = low, spread
        return tuple(best.tolist())
