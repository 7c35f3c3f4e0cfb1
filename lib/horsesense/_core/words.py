"""Numbers and lists as they are written in a sentence."""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import TypeVar
from unicodedata import combining, normalize

from horsesense._core.checks import several

_Key = TypeVar("_Key")


def percent(chance: float, digits: int = 1) -> str:
    """A chance as a percentage, never rounded to a certainty that it is not.

    >>> percent(0.648), percent(0.99999), percent(1.0)
    ('64.8%', '>99.9%', '100%')
    """
    step = 10**-digits / 100
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < step / 2:
        return f"<{step:.{digits}%}"
    if chance > 1 - step / 2:
        return f">{1 - step:.{digits}%}"
    return f"{chance:.{digits}%}"


def share(chance: float) -> str:
    """A chance that a person chose, with just the digits that it has.

    >>> share(0.6), share(0.999999)
    ('60%', '99.9999%')
    """
    return f"{100 * chance:.10g}%"


def points(difference: float, digits: int = 1) -> str:
    """A difference between two chances, in percentage points.

    >>> points(0.048)
    '4.8 points'
    """
    figure = f"{100 * difference:z.{digits}f}".replace("-", "−")
    return f"{figure} point" if figure in ("1", "−1") else f"{figure} points"


def dollars(amount: float, digits: int = 2, *, signed: bool = False) -> str:
    """An amount of money, to the cent unless more digits are asked for.

    >>> dollars(1234.5), dollars(-0.25), dollars(0.25, signed=True)
    ('$1,234.50', '−$0.25', '+$0.25')
    """
    rounded = round(amount, digits)
    figure = f"${abs(rounded):,.{digits}f}"
    if rounded < 0:
        return f"−{figure}"
    if signed and rounded > 0:
        return f"+{figure}"
    return figure


def amount(value: float, digits: int = 1) -> str:
    """A number that may be infinite.

    >>> amount(9.333), amount(float("inf"))
    ('9.3', '∞')
    """
    return "∞" if math.isinf(value) else f"{value:z,.{digits}f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count and its noun.

    >>> counted(1, "letter"), counted(2000, "match", "matches")
    ('1 letter', '2,000 matches')
    """
    if count != 1:
        noun = plural or noun + "s"
    return f"{count:,} {noun}"


def listed(things: Iterable[object], last: str = "and") -> str:
    """A list in words.

    >>> listed([6, 7, 8])
    '6, 7 and 8'
    """
    names = [str(thing) for thing in several(things, "things")]
    if not names:
        return "none"
    *most, final = names
    return f"{', '.join(most)} {last} {final}" if most else final


def ranked(values: Mapping[_Key, float]) -> list[list[_Key]]:
    """The keys from the highest value to the lowest, with ties grouped.

    >>> ranked({2: 0.2, 7: 0.03, 12: 0.2})
    [[2, 12], [7]]
    """
    groups: list[list[_Key]] = []
    for key in sorted(values, key=lambda key: -values[key]):
        if groups and math.isclose(values[key], values[groups[-1][0]], rel_tol=1e-10):
            groups[-1].append(key)
        else:
            groups.append([key])
    order = list(values)
    return [sorted(group, key=order.index) for group in groups]


def commas(numbers: Iterable[object]) -> str:
    """A list as it is typed: ``7, 3, 10``."""
    return ", ".join(map(str, numbers))


def aligned(rows: Iterable[Iterable[object]], words: int = 1) -> list[str]:
    """A table as lines of text: its first `words` columns to the left, the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]

    def padded(column: int, cell: str) -> str:
        return cell.ljust(widths[column]) if column < words else cell.rjust(widths[column])

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)) for row in cells]


def slug(name: str) -> str:
    """A name as part of an address or a file's name.

    >>> slug("Contour plot of e₅"), slug("Ana López")
    ('contour-plot-of-e5', 'ana-lopez')
    """
    decomposed = normalize("NFKD", name.casefold())  # each accent now stands apart from its letter
    unaccented = "".join(character for character in decomposed if not combining(character))
    words = re.findall(r"[^\W_]+", normalize("NFC", unaccented))
    return "-".join(words)
