"""From one player's cells in a row to a record."""

import re
from typing import NamedTuple

from horsesense._core.checks import InputError, chance, refusal, whole
from horsesense._core.words import share
from horsesense._io.cells import COUNT, NUMBER, Cells, is_date, refuse_formula
from horsesense.horse.shot import MAX_TRIES

BLANK = {"", "-", "–", "—", "n/a", "N/A", "na", "NA", "?", "#DIV/0!"}
_YES = {"yes", "y", "true", "1", "1.0", "✓", "✔", "ja", "oui", "sí", "wahr", "vrai"}
_NO = {"no", "n", "false", "0", "0.0", "✗", "✘", "nein", "non", "falsch", "faux"}
_MADE = {"made", "make", "hit", "in", "good", "scored", "swish", "made shot"}
_MISSED = {"missed", "miss", "out", "no good", "missed shot"}
OUTCOMES = dict.fromkeys(_YES | _MADE, True) | dict.fromkeys(_NO | _MISSED, False)
PAINT_MARKS = _YES | _NO | {"x", "paint"}
_BARE = re.compile(NUMBER, re.IGNORECASE)
_COUNT = re.compile(COUNT, re.IGNORECASE)
_MAKES_AND_MISSES = re.compile(r"(\d{1,9}) ?[-–/] ?(\d{1,9})")
_LONGEST_COUNT = 29  # characters
_ROUNDING = 0.00501  # how far off a share may be that was rounded to a whole percentage


class Record(NamedTuple):
    """A chance, and the attempts behind it if it was counted. With 0 attempts it says nothing."""

    p: float
    tries: int | None

    @property
    def makes(self) -> int:
        """How many of its attempts went in."""
        return round(self.p * (self.tries or 0))

    def __str__(self) -> str:
        """It is written so that `parse_chance` reads it back."""
        return f"{self.makes} of {self.tries}" if self.tries else share(self.p)


def bare(cell: str) -> float | None:
    """A number that has nothing with it to say what it is."""
    if not _BARE.fullmatch(cell):
        return None
    return float(cell.replace(",", ".").replace("−", "-"))


def is_whole(cell: str) -> bool:
    """Whether a cell is a bare whole number, such as 16 or 16.0."""
    return re.fullmatch(r"\d+([.,]0+)?", cell) is not None


def counted(makes: int, tries: int, name: str) -> Record:
    """The record of so many makes in so many attempts."""
    if not 0 <= makes <= tries:
        raise refusal(name, "makes out of at least as many attempts", f"{makes}/{tries}")
    return Record(makes / max(tries, 1), tries)


def parse_chance(text: str, name: str, percentages: bool) -> Record:
    """One cell that holds a chance or a count. `percentages` says whether a bare number is one."""
    text = text.strip()
    if not text:
        raise InputError(f"{name} is missing")
    if is_date(text):
        raise InputError(
            f'{name} is "{text}": a spreadsheet has turned counts such as 9/10 into dates; '
            'write them as "9 of 10"'
        )
    if len(text) <= _LONGEST_COUNT and (count := _COUNT.fullmatch(text)):
        return counted(int(count[1]), int(count[2]), name)
    if percentages and _BARE.fullmatch(text):
        text += "%"
    return Record(chance(text, name), None)


def in_paint(cell: str) -> bool:
    """Whether a cell of the paint column says yes."""
    if cell in BLANK:
        return False
    if cell.casefold() not in PAINT_MARKS:
        raise refusal("paint", "yes or no", cell)
    return cell.casefold() not in _NO


class Source(NamedTuple):
    """Where in a row one record is, by the indexes of its columns, and how it is written."""

    main: int
    role: str  # that of the main column
    attempts: int | None = None
    missed: int | None = None
    out_of: int | None = None
    both: bool = False  # 7-3 is 7 of 10
    single: bool = False  # a row is one attempt
    percentages: bool = False  # what a bare number is, if it is not a count

    @property
    def counts_makes(self) -> bool:
        """Whether a whole number is a count, whose attempts are known."""
        known = (self.attempts, self.missed, self.out_of) != (None, None, None)
        return known and self.role not in ("percent", "chance")

    def is_attempt(self, cells: Cells) -> bool:
        """Whether a row is one attempt. A log may have counts among them."""
        word = cells[self.main].casefold()
        return self.single or word in _MADE or word in _MISSED

    def record(self, cells: Cells, name: str) -> Record:
        """What a row says. `name` is for messages."""
        text = cells[self.main]
        refuse_formula(text)
        if self.is_attempt(cells):
            return self._attempt(text)
        if self.both and (pair := _MAKES_AND_MISSES.fullmatch(text)):
            makes, misses = int(pair[1]), int(pair[2])
            return counted(makes, makes + misses, name)
        if self.counts_makes and is_whole(text):
            return self._count(cells, name)
        p, tries = parse_chance(text, name, self.percentages)
        if self.role == "missed":
            p = 1 - p
        if tries is None and self.attempts is not None:  # a share of so many, perhaps rounded
            attempts = _number(cells[self.attempts], "the attempts")
            nearest = counted(round(p * attempts), attempts, name)
            if not attempts or abs(nearest.p - p) < _ROUNDING:
                return nearest
        return Record(p, tries)

    def _attempt(self, text: str) -> Record:
        word = text.casefold()
        if word not in OUTCOMES:
            raise refusal("a result", "made or missed", text)
        went_in = OUTCOMES[word]
        if self.role == "missed" and word in _YES | _NO:  # "Missed? Yes."
            went_in = not went_in
        return Record(float(went_in), 1)

    def _count(self, cells: Cells, name: str) -> Record:
        number = _number(cells[self.main], name)
        if self.attempts is not None:
            tries = _number(cells[self.attempts], "the attempts")
        elif self.missed is not None:
            tries = number + _number(cells[self.missed], "the misses")
        else:
            tries = self.out_of or 0
        makes = tries - number if self.role == "missed" else number
        return counted(makes, tries, name)


def _number(cell: str, name: str) -> int:
    """A cell that holds a number of makes, misses or attempts."""
    refuse_formula(cell)
    if len(cell) < 9 and cell.isdecimal():  # the usual case, and a long file has many
        return int(cell)
    return whole(cell, name, 0, MAX_TRIES)
