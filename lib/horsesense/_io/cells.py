"""What every reader knows about a cell."""

import re
from functools import lru_cache
from unicodedata import normalize

from horsesense._core.checks import InputError, several

Cells = tuple[str, ...]
Row = tuple[int, Cells]  # with the number of its line

NUMBER = r"[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
COUNT = r"(\d+)\s*(?:/|of|out of|for|-for-|[-–])\s*(\d+)(?: \([\d.,]+ ?%\))?"  # or 7/10 (70%)
# Whole words only: Mary and Julie are not months.
MONTH = (
    r"\b(?:jan(?:uary?|v|vier)?|feb(?:ruary?)?|mar(?:ch|s)?|märz?|mrz|apr(?:il)?|ma[iy]|jun[ei]?"
    r"|jul[iy]?|aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\b\.?"
)
DATE_IN_WORDS = (
    rf"\d\d?(?:st|nd|rd|th)?[-./ ]+{MONTH}(?:,?[-/ ]\d+)?"
    rf"|{MONTH}[-/ ]\d+(?:st|nd|rd|th)?(?:,? \d{{4}})?"
)
DATE = rf"{DATE_IN_WORDS}|\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}}(?:[ t]\d+:[\d:]+)?"
#: What a workbook's cell holds if it is a formula that was never worked out.
UNSOLVED = "=(no stored value)"

_FIGURE = re.compile(rf"{NUMBER}\s*%?|{COUNT}|{re.escape(UNSOLVED)}", re.IGNORECASE)
_DATE = re.compile(DATE, re.IGNORECASE)
_SUMMARY = {
    *("total", "totals", "subtotal", "sum", "summary", "overall", "all"),
    *("average", "averages", "avg", "mean"),
    *("moyenne", "promedio", "durchschnitt", "mittelwert", "gesamt", "summe", "totale"),
}
_BESIDE_IT = {"grand", "shots", "spots", "season", "team", "class", "made", "attempts", "%"}


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a percentage or a count."""
    return len(cell) < 100 and _FIGURE.fullmatch(cell) is not None


def is_date(cell: str) -> bool:
    """Whether a cell is a date."""
    return len(cell) < 100 and _DATE.fullmatch(cell) is not None


def filled(cells: Cells) -> int:
    """How many of a row's cells hold anything."""
    return len(cells) - cells.count("")


def words_of(title: str) -> list[str]:
    """A title's words in lower case. A percent sign is a word."""
    return re.findall(r"[^\W_]+|%", title.casefold())


@lru_cache(maxsize=1024)
def same_name(name: str) -> str:
    """What two spellings of a name share: capitals, spacing and a full stop do not count."""
    return " ".join(normalize("NFKC", name).casefold().split()).removesuffix(".")


@lru_cache(maxsize=1024)
def is_summary(name: str) -> bool:
    """Whether a name, such as "Overall average" or "All shots", says that it sums up the others."""
    if not name[:1].isalpha():
        return False
    words = set(words_of(name)) - _BESIDE_IT
    return words <= _SUMMARY if words else name.casefold() == "team"


def refuse_formula(*cells: str) -> None:
    """A workbook that a program wrote has formulas, but not their results."""
    if UNSOLVED in cells:
        raise InputError("a formula has no stored value; in a spreadsheet, save it again")


def comma_list(value: object) -> list[str]:
    """Names that were given as a list, or as text with commas between them."""
    entries = value.split(",") if isinstance(value, str) else several(value, "names")
    return [str(entry).strip() for entry in entries]
