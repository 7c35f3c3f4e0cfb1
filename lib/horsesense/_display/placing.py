"""Find room for the labels of marks that may be crowded. All lengths are in points."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

Pair = NDArray[np.float64]  # across, and up

_MARGIN = 5  # added to a label's width and height
_MARK_RADIUS = 6
_MARK_SURROUNDINGS = 16  # a label this near to another mark could be taken for that one's
_FAR = 10  # a label that is further than this from its mark needs a line to it
_WIDE_GAP = 30  # leaves room for that line
_MOST_RISE = 16  # above or below a mark, in halves of the label's height

# What each fault costs, as the distance from its mark that a label would go to avoid it.
_COST_OF_CROWDING = 12
_COST_OF_LEAVING_FRAME = 500
_COST_OF_COVERING = 1000


def _square(centre: Pair, radius: float) -> Bbox:
    return Bbox([centre - radius, centre + radius])


def _box(mark: Pair, offset: Pair, size: Pair) -> Bbox:
    """What a label covers, when its centre is at this offset from its mark."""
    return Bbox([mark + offset - size / 2, mark + offset + size / 2])


def _offsets_to_try(size: Pair) -> Iterator[Pair]:
    """Places to the right and left of a mark, at many heights: beside it, over it, and well off."""
    width, height = size
    gaps = (_MARK_RADIUS, -width / 4, _WIDE_GAP)
    for gap, side, rise in product(gaps, (1, -1), range(-_MOST_RISE, _MOST_RISE + 1)):
        yield np.array([side * (gap + width / 2), rise * height / 2])


class LabelPlacer:
    """Places labels one by one within a `frame`, among its `marks` and the text that is `written`.

    Each label takes the cheapest place that the earlier ones have left.
    """

    def __init__(self, frame: Bbox, marks: NDArray[np.float64], written: list[Bbox]) -> None:
        self._frame = frame
        self._marks = marks
        self._written = written
        self._taken = [_square(mark, _MARK_RADIUS) for mark in marks]

    def place(self, mark: Pair, text_size: Pair) -> tuple[tuple[float, ...], bool]:
        """The offset from a mark to the centre of its label, and whether that is far from it."""
        size = text_size + _MARGIN
        others = [other for other in self._marks if (other != mark).any()]
        crowded = self._written + [_square(other, _MARK_SURROUNDINGS) for other in others]
        best = min(_offsets_to_try(size), key=lambda it: self._cost(mark, it, size, crowded))
        box = _box(mark, best, size)
        self._taken.append(box)
        return tuple(best), not box.padded(_FAR).contains(*mark)

    def _cost(self, mark: Pair, offset: Pair, size: Pair, crowded: list[Bbox]) -> float:
        """How bad a place for a label is."""
        box = _box(mark, offset, size)
        distance = np.hypot(*np.maximum(abs(offset) - size / 2, 0))  # to the label's nearest edge
        off_usual_height = abs(offset[1] - size[1] / 2)  # ties go to a label just above its mark
        cost = float(distance + off_usual_height / 10)
        cost += _COST_OF_CROWDING * box.count_overlaps(crowded)
        cost += _COST_OF_COVERING * box.count_overlaps(self._taken)
        if not (self._frame.contains(*box.min) and self._frame.contains(*box.max)):
            cost += _COST_OF_LEAVING_FRAME
        return cost
