"""What every reader knows about a cell."""

import re
from functools import lru_cache
from unicodedata import normalize

from horsesense._core.checks import InputError, several

Cells = tuple[str, ...]
Row = tuple[int, Cells]  # with the number of its line

# Patterns, from which readers build their own.
NUMBER = r"[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_OUT_OF = r"(?:/|of|out of|for|-for-|[-–])"
_SHARE_IN_BRACKETS = r" \([\d.,]+ ?%\)"
#: As in "7 of 10" or "7/10 (70%)". Its two groups are the makes and the tries.
COUNT = rf"(\d+)\s*{_OUT_OF}\s*(\d+)(?:{_SHARE_IN_BRACKETS})?"

_MONTHS = (
    "jan(?:uary?|v|vier)?",
    "feb(?:ruary?)?",
    "mar(?:ch|s)?|märz?|mrz",
    "apr(?:il)?",
    "ma[iy]",
    "jun[ei]?",
    "jul[iy]?",
    "aug(?:ust)?",
    "sep(?:t|tember)?",
    "o[ck]t(?:ober)?",
    "nov(?:ember)?",
    "de[cz](?:ember)?",
)
MONTH = rf"\b(?:{'|'.join(_MONTHS)})\b\.?"  # whole words only: Mary and Julie are not months
_ORDINAL = "(?:st|nd|rd|th)?"
_DAY_FIRST = rf"\d\d?{_ORDINAL}[-./ ]+{MONTH}(?:,?[-/ ]\d+)?"  # 14 March 2026
_MONTH_FIRST = rf"{MONTH}[-/ ]\d+{_ORDINAL}(?:,? \d{{4}})?"  # March 14th, 2026
_IN_FIGURES = r"\d{1,4}[-./]\d\d?[-./]\d{1,4}(?:[ t]\d+:[\d:]+)?"  # 2026-03-14 19:30
DATE_IN_WORDS = f"{_DAY_FIRST}|{_MONTH_FIRST}"
DATE = f"{DATE_IN_WORDS}|{_IN_FIGURES}"

#: What a workbook's cell holds if it is a formula that was never worked out.
UNSOLVED = "=(no stored value)"

_FIGURE = re.compile(rf"{NUMBER}\s*%?|{COUNT}|{re.escape(UNSOLVED)}", re.IGNORECASE)
_DATE = re.compile(DATE, re.IGNORECASE)
_TOO_LONG = 100  # characters: such a cell is no figure or date, and would be slow to match

# Words that name a summary, and others that may stand beside them.
_SUMMARY = {
    *("total", "totals", "subtotal", "sum", "summary", "overall", "all"),
    *("average", "averages", "avg", "mean"),
    *("moyenne", "promedio", "durchschnitt", "mittelwert", "gesamt", "summe", "totale"),
}
_BESIDE_SUMMARY = {"grand", "shots", "spots", "season", "team", "class", "made", "attempts", "%"}


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a percentage or a count."""
    return len(cell) < _TOO_LONG and _FIGURE.fullmatch(cell) is not None


def is_date(cell: str) -> bool:
    """Whether a cell is a date."""
    return len(cell) < _TOO_LONG and _DATE.fullmatch(cell) is not None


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
    words = set(words_of(name)) - _BESIDE_SUMMARY
    if not words:
        return name.casefold() == "team"  # the only one of those that is a summary by itself
    return words <= _SUMMARY


def refuse_formula(*cells: str) -> None:
    """Refuse a formula that has no result, as in a workbook that a program wrote."""
    if UNSOLVED in cells:
        raise InputError("a formula has no stored value; in a spreadsheet, save it again")


def comma_list(value: object) -> list[str]:
    """Names that were given as a list, or as text with commas between them."""
    entries = value.split(",") if isinstance(value, str) else several(value, "names")
    return [str(entry).strip() for entry in entries]
