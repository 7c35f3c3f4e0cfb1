"""From one player's cells in a row to a chance."""

import re
from typing import NamedTuple

from horsesense._core.checks import InputError, chance, refusal, whole
from horsesense._core.words import share
from horsesense._io.cells import COUNT, DATE, NUMBER, refuse_formula
from horsesense.horse.files.columns import Column

BLANK = {"", "-", "–", "n/a", "N/A", "na", "NA", "?"}
_YES = {"yes", "y", "true", "t", "1", "1.0", "✓", "✔", "ja", "oui", "sí", "wahr", "vrai"}
_NO = {"no", "n", "false", "f", "0", "0.0", "✗", "✘", "nein", "non", "falsch", "faux"}
_MADE = {"made", "make", "hit", "in", "good", "scored", "score", "swish", "made shot"}
_MISSED = {"missed", "miss", "out", "no good", "missed shot"}
OUTCOMES = dict.fromkeys(_YES | _MADE, True) | dict.fromkeys(_NO | _MISSED, False)
_BARE, _COUNT = re.compile(NUMBER, re.IGNORECASE), re.compile(COUNT, re.IGNORECASE)
_BOTH = re.compile(r"(?i)ma[dk]es?\W+miss")  # under this title, 6-4 is 6 of 10


class Record(NamedTuple):
    """A chance, and the attempts behind it if it was counted. With none it is no chance at all."""

    p: float
    tries: int | None

    def __str__(self) -> str:
        """It is written so that `parse_chance` reads it back."""
        return f"{round(self.p * self.tries)} of {self.tries}" if self.tries else share(self.p)


def bare(cell: str) -> float | None:
    """A number that has nothing with it to say what it is."""
    return float(cell.replace(",", ".").replace("−", "-")) if _BARE.fullmatch(cell) else None


def count_in(cell: str) -> tuple[int, int] | None:
    """The two numbers of a cell such as "7 of 10"."""
    found = len(cell) < 30 and _COUNT.fullmatch(cell)
    return (int(found[1]), int(found[2])) if found else None


def _counted(makes: int, tries: int, name: str) -> Record:
    if makes > tries:
        raise refusal(name, "makes out of at least as many attempts", f"{makes}/{tries}")
    return Record(makes / max(tries, 1), tries)


def parse_chance(text: str, name: str, percentages: bool) -> Record:
    """One cell that holds a chance or a count."""
    if not (text := text.strip()):
        raise InputError(f"{name} is missing")
    refuse_formula(text)
    if re.fullmatch(DATE, text, re.IGNORECASE):
        raise InputError(
            f'{name} is "{text}": a spreadsheet has turned counts such as 9/10 into dates; '
            'write them as "9 of 10"'
        )
    if count := count_in(text):
        return _counted(*count, name)
    return Record(chance(f"{text}%" if percentages and _BARE.fullmatch(text) else text, name), None)


def in_paint(cell: str) -> bool:
    """A cell of the paint column."""
    if (word := cell.casefold()) not in _YES | _NO | BLANK | {"x", "paint"}:
        raise refusal("paint", "yes or no", cell)
    return word not in _NO | BLANK


class Source:
    """The columns that give one record in each row. If `single`, that is of one attempt."""

    def __init__(self, columns: list[Column]) -> None:
        plain = [c for c in columns if not c.is_side_line]
        made = any(c.role == "made" for c in columns)
        if not plain or (made and all(c.unit and "FG" not in c.title for c in plain)):
            plain = columns  # the side line is all that there is
        roles = {c.role: c for c in plain}
        # Beside attempts, a column with only a name on it holds the makes.
        self.main = roles.get("made") or roles.get("chance") or roles.get("missed") or plain[0]
        cells = {cell.casefold() for cell in self.main.cells}
        worded = any(cell in OUTCOMES and bare(cell) is None for cell in cells)
        counted = "attempts" in roles or self.main.out_of or {"made", "missed"} <= roles.keys()
        known = [cell in OUTCOMES for cell in cells]
        flags = self.main.role != "chance" and not (counted or self.main.unit) and all(known)
        self.single = flags or (worded and 2 * sum(known) >= len(known))
        beside = () if self.single else ("attempts", "missed")
        self.columns = [c for c in plain if c.role in (self.main.role, *beside)]
        roles = {c.role: c for c in self.columns}
        self.attempts, self.out_of = roles.get("attempts"), self.main.out_of
        self.missed = roles.get("missed") if self.main.role != "missed" else None
        self.fractions = self.main.role == "chance" and any((bare(c) or 0) % 1 for c in cells)

    def counts_makes(self, cell: str) -> bool:
        """Whether this main cell is a number of makes, of which the attempts are known."""
        known = self.attempts or self.out_of or self.missed
        number = re.fullmatch(r"\d+(\.0+)?", cell)
        return bool(known and number) and not (self.main.unit or self.fractions)

    def record(self, cells: list[str], who: str, percentages: bool) -> Record:
        """What a row says about a player."""
        text, name = cells[self.main.index], f"{who}'s entry"
        inverted = self.main.role == "missed"

        def count(column: Column) -> int:
            refuse_formula(cells[column.index])
            return whole(cells[column.index], f"{who}'s {column}", 0, 10**9)

        if self.single:
            if (word := text.casefold()) not in OUTCOMES:
                raise InputError(f'{self.main} is "{text[:40]}"; write made or missed')
            return Record(float(OUTCOMES[word] != (inverted and word in _YES | _NO)), 1)
        if _BOTH.search(self.main.title) and "of" not in text and (pair := count_in(text)):
            return _counted(pair[0], sum(pair), name)
        if not self.counts_makes(text):
            found = parse_chance(text, name, percentages)
            found = found._replace(p=1 - found.p) if inverted else found
            if self.attempts and found.tries is None:  # a rounded share of so many attempts
                tries = count(self.attempts)
                nearest = _counted(round(found.p * tries), tries, name)
                return nearest if abs(nearest.p - found.p) < 0.00501 or not tries else found
            return found
        number = count(self.main)
        both = number + count(self.missed) if self.missed else None
        tries = count(self.attempts) if self.attempts else both or self.out_of or 0
        if both not in (None, tries) or number > tries:
            raise InputError(f"{self.main} is {number}, which does not fit {tries} attempts")
        return _counted(tries - number if inverted else number, tries, name)
