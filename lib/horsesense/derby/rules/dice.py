"""Two dice, and the horses that are named for their totals."""

import re
from random import Random

from horsesense._core.checks import InputError, items, whole
from horsesense._core.frozen import FrozenDict

DIE = (1, 2, 3, 4, 5, 6)
#: The horses, 2 to 12.
HORSES = tuple(range(2, 13))
#: In how many of their 36 ways two dice make each horse's number.
WAYS = FrozenDict({horse: 6 - abs(horse - 7) for horse in HORSES})
PAIRED = (2, 12, 3, 11, 4, 10, 5, 9, 6, 8, 7)  # the horses, in the order of the article's kitties

_AS_DICE = re.compile(r"(\d+)\+(\d+)(?:=(\d+))?\.?")  # 3+4, or 3+4=7


def roll(random: Random) -> int:
    """The total of two dice."""
    return random.choice(DIE) + random.choice(DIE)


def horses(values: object, name: str) -> tuple[int, ...]:
    """A valid list of totals of two dice."""
    return tuple(whole(value, name, 2, 12) for value in items(values))


def parse_rolls(value: object) -> tuple[int, ...]:
    """Rolls from a list, or from text in which a roll may be written as its dice: ``3+4``."""
    if isinstance(value, str):
        value = re.sub(r"\s*([+=])\s*", r"\1", value)  # so that 3 + 4 is one entry
    return tuple(map(_parse_roll, items(value)))


def _parse_roll(entry: object) -> int:
    dice = _AS_DICE.fullmatch(entry) if isinstance(entry, str) else None
    if not dice:
        return whole(entry, "a roll", 2, 12)
    first, second, stated_total = dice.groups()
    total = sum(whole(die, f"each die of {entry}", 1, 6) for die in (first, second))
    if stated_total not in (None, str(total)):
        raise InputError(f"{entry} does not add up")
    return total
