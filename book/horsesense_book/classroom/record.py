"""What a folder remembers: its students, what it dealt them, and the batches that are in it."""

import json
import math
from dataclasses import asdict, dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from horsesense import InputError
from horsesense_book.classroom.students import Seat
from horsesense_book.reports.parameter_files import Values

RECORD = "horsesense-record.json"
FIGURES_RECORD = "horsesense-figures.json"  # the figures may share a folder with their reports
_SHEETS = {"worksheet", "key"}
_ROUNDING = 0.51  # of the last digit: a half, and a little for the error of floats


def recorded_number(answer: str) -> Decimal | None:
    """An answer that is a number, which a spreadsheet may have written as money or a percentage."""
    scale = 100 if answer.endswith("%") else 1
    try:
        number = Decimal(answer.strip("$% ")) / scale
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def same_answer(old: str, new: str) -> bool:
    """Whether they agree as far as the old one goes, which a spreadsheet may have rounded."""
    rounded = recorded_number(old)
    exact = recorded_number(new)
    if rounded is None or exact is None:
        return old == new
    last_digit = 10.0 ** int(rounded.as_tuple().exponent)
    return math.isclose(rounded, exact, abs_tol=last_digit * _ROUNDING)


@dataclass
class Entry:
    """One report or sheet: its parameters that are not the defaults, and its answers as text."""

    values: Values
    answers: dict[str, str]

    def agrees_with(self, new: "Entry") -> bool:
        """Whether the new one asks the same, and has the same answers."""
        shared = self.answers.keys() & new.answers.keys()
        return self.values == new.values and all(
            same_answer(self.answers[name], new.answers[name]) for name in shared
        )


@dataclass
class Batch:
    """What one run wrote. `entries` go by a seat's number, and `files` have their digests."""

    chapter: str
    kind: str  # "report", "report with code", "worksheet" or "key"
    format: str  # that of its files, or "figures"
    entries: dict[str, Entry]
    files: dict[str, str] = field(default_factory=dict)

    def _agreeing(self, new: "Batch") -> set[str]:
        """The seats for which the two batches ask the same and have the same answers."""
        alike = self.kind == new.kind or {self.kind, new.kind} == _SHEETS
        if self.chapter != new.chapter or not alike:
            return set()
        shared = self.entries.keys() & new.entries.keys()
        return {seat for seat in shared if self.entries[seat].agrees_with(new.entries[seat])}

    def is_within(self, new: "Batch") -> bool:
        """Whether the new batch says all that this one does."""
        return self._agreeing(new) == self.entries.keys()

    def stays_beside(self, new: "Batch") -> bool:
        """Whether it is the same set in another form, as worksheets are to their keys."""
        if (self.kind, self.format) == (new.kind, new.format):
            return False
        shared = self.entries.keys() & new.entries.keys()
        return bool(shared) and self._agreeing(new) == shared


@dataclass
class Deal:
    """What a class was given for a chapter, by seat. It outlasts the files.

    `hands` are what ``--vary`` dealt, and `sheets` the values of each student's last worksheet,
    which were `varied` or not. The seed is None if the folder did not note it, and seats are
    `unsure` if it did not note which of two namesakes they were.
    """

    chapter: str
    seed: str | None
    hands: dict[str, Values] = field(default_factory=dict)
    sheets: dict[str, Values] = field(default_factory=dict)
    varied: bool = False
    unsure: list[str] = field(default_factory=list)


@dataclass
class Record:
    """All that a folder remembers. A chapter's last deal is the one in use."""

    seats: list[Seat] = field(default_factory=list)
    deals: list[Deal] = field(default_factory=list)
    batches: list[Batch] = field(default_factory=list)
    paper: str | None = None

    def worksheets(self, chapter: str) -> list[Batch]:
        """The chapter's batches of worksheets that are in the folder, the oldest first."""
        return [old for old in self.batches if old.chapter == chapter and old.kind == "worksheet"]

    def handed_out(self, chapter: str, number: str) -> Entry | None:
        """The worksheet of this seat that is in the folder, if there is one."""
        for batch in reversed(self.worksheets(chapter)):
            if number in batch.entries:
                return batch.entries[number]
        return None

    def write(self, path: Path) -> None:
        """Save it as JSON."""
        stored = {"format": "horsesense-record", "version": 1} | asdict(self)
        path.write_text(json.dumps(stored, indent=1), encoding="utf-8")


def read_record(path: Path) -> Record | None:
    """The record in this file, if there is such a file."""
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
        batches = [_read_batch(batch) for batch in stored["batches"]]
        seats = [Seat(**seat) for seat in stored["seats"]]
        deals = [Deal(**deal) for deal in stored["deals"]]
        return Record(seats, deals, batches, stored.get("paper"))
    except (ValueError, TypeError, KeyError, AttributeError):
        raise InputError(
            f"{path} is damaged; delete it, and the folder's other files are read in its place"
        ) from None


def _read_batch(stored: dict[str, Any]) -> Batch:
    entries = {number: Entry(**entry) for number, entry in stored["entries"].items()}
    fields: dict[str, Any] = stored | {"entries": entries}
    return Batch(**fields)
