"""What both readers know about cells and titles, and how they say what they set aside."""

import re
import shlex
from collections.abc import Iterable, Sequence
from functools import lru_cache
from unicodedata import normalize

from horsesense._core.checks import InputError, several
from horsesense._core.words import listed

NUMBER = r"[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
COUNT = r"(\d+)\s*(?:/|of|out of|for|-for-|[-–])\s*(\d+)"
# Whole words only: Mary and Julie are not months.
MONTH = (
    r"\b(?:jan(?:uary?|v|vier)?|feb(?:ruary?)?|mar(?:ch|s)?|märz?|mrz|apr(?:il)?|ma[iy]|jun[ei]?"
    r"|jul[iy]?|aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\b\.?"
)
DATE = (
    rf"\d{{1,2}}(?:st|nd|rd|th)?[-./ ]+{MONTH}(?:,?[-/ ]\d+)?"
    rf"|{MONTH}[-/ ]\d+(?:st|nd|rd|th)?(?:,? \d{{4}})?"
    r"|\d{1,4}[-./]\d{1,2}[-./]\d{1,4}(?:[ t]\d+:[\d:]+)?"
)
_FIGURE = re.compile(rf"{NUMBER}\s*%?|{COUNT}|{DATE}|=.+", re.IGNORECASE)
_SUMMARY = {"total", "totals", "subtotal", "sum", "average", "averages", "avg", "mean", "overall"}
_BESIDE_IT = {"grand", "sub", "all", "shots", "spots", "zones", "season", "team", "weighted"}


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a count, a date or a formula."""
    return len(cell) < 100 and _FIGURE.fullmatch(cell) is not None


def words_of(title: str) -> list[str]:
    """A title's words in lower case. A percent sign is a word."""
    return re.findall(r"[^\W_]+|%", title.casefold())


@lru_cache(maxsize=1024)
def same_name(name: str) -> str:
    """What two spellings of a name share: capitals, spacing and a full stop do not count."""
    return " ".join(normalize("NFKC", name).casefold().split()).removesuffix(".")


def is_summary(name: str) -> bool:
    """Whether a name, such as "Overall average", marks a row that sums up the others."""
    words = set(words_of(name)) - {"made", "makes", "attempts", "%"}
    return bool(words & _SUMMARY or "all" in words) and words <= _SUMMARY | _BESIDE_IT


def refuse_formula(cell: str) -> None:
    """A workbook that a program wrote has formulas, but not their results."""
    if re.match(r"=\S", cell):
        raise InputError(f"{cell[:40]} has no stored value; in a spreadsheet, save it again")


def comma_list(value: object) -> list[str]:
    """Names that were given as a list, or as text with commas between them."""
    entries = value.split(",") if isinstance(value, str) else several(value, "names")
    return [str(entry).strip() for entry in entries]


def retitled(columns: object, width: int) -> list[str]:
    """The titles that a person gave for a file's columns, in place of its own."""
    titles = comma_list(columns)
    if len(titles) != width:
        raise InputError(f"--columns needs {width} titles, or - for a column, not {len(titles)}")
    return titles


def columns_option(titles: Iterable[str]) -> str:
    """The option that gives a file these titles, as it is typed."""
    return "--columns " + shlex.quote(",".join(title.replace(",", " ") for title in titles))


def few(things: Sequence[object], most: int = 6) -> str:
    """A list in words that stays short."""
    more = len(things) - most + 1
    return listed(things if more < 2 else [*things[: most - 1], f"{more:,} more"])


def line_named(line: int, cells: Iterable[str]) -> str:
    """A line, as it is named in a sentence."""
    text = ", ".join(filter(None, cells))
    return f'line {line} ("{text if len(text) < 40 else text[:37] + "..."}")'


def account(said: str, aside: list[str]) -> str:
    """How a file was read, as a sentence."""
    rest = f"set aside {few(aside, 12)}" if aside else "nothing was set aside"
    return f"Read {said}; {rest}."
