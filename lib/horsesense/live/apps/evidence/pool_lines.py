"""Reading a class's tallies from text that has one table to a line."""

from functools import lru_cache
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense.derby.files.rows import heading_start, under_heading
from horsesense.derby.rules import HORSES
from horsesense.derby.tally import MOST_WINS, row_tally
from horsesense.live.apps.evidence.entering import check_unambiguous
from horsesense.live.kit.panel import sentence

MOST_TABLES = 60
_NAMES_OF_A_TOTAL = ("total", "totals", "sum", "class total", "class wins")


class Table(NamedTuple):
    """A name, and the wins of horses 2 to 12."""

    name: str
    wins: list[int]


class Reading(NamedTuple):
    """The tables in some text, what is wrong with its other lines, and remarks on any."""

    tables: list[Table]
    problems: list[str]
    remarks: list[str]


def total_wins(tables: list[Table]) -> list[int]:
    """Each horse's wins at all the tables together."""
    return [sum(wins) for wins in zip(*(table.wins for table in tables), strict=True)]


def _add_table(reading: Reading, number: int, name: str, wins: list[int]) -> None:
    twins = [table for table in reading.tables if table.wins == wins]
    if twins and any(wins):
        reading.remarks.append(f"Line {number} has the same wins as {twins[0].name}. Both count.")
    if name.isdigit():
        name = f"Table {name}"
    reading.tables.append(Table(name or f"Line {number}", wins))


def _add_line(reading: Reading, number: int, line: str, first_column: int | None) -> None:
    """Add a line to the reading. Under a heading, its counts begin in the `first_column`."""
    name, wins = row_tally(line if first_column is None else under_heading(line, first_column))
    if tuple(wins) == HORSES:
        reading.remarks.append(f"Line {number} is taken as a heading.")
    elif name.lower() in _NAMES_OF_A_TOTAL:
        # The sum cannot be checked while a line above is unread.
        if not reading.problems and wins != total_wins(reading.tables):
            raise InputError("it is named as a total, but is not the sum of the lines above it")
        reading.remarks.append(f"Line {number} is a total, so it is not added again.")
    else:
        if first_column is None:
            check_unambiguous(line, wins)
        _add_table(reading, number, name, wins)


def _refused(problem: str) -> Reading:
    return Reading(tables=[], problems=[problem], remarks=[])


@lru_cache(8)
def read_tables(text: str) -> Reading:
    """Read every line. One that cannot be read is noted, and does not stop the others."""
    reading = Reading(tables=[], problems=[], remarks=[])
    first_column = None
    for number, line in enumerate(text.splitlines(), 1):
        if (start := heading_start(line)) is not None:
            first_column = start
            reading.remarks.append(f"Line {number} is taken as a heading.")
        elif line.strip():
            try:
                _add_line(reading, number, line, first_column)
            except InputError as error:
                opening = line.strip()[:30]
                reading.problems.append(f"Line {number}, “{opening}”: {sentence(str(error))}")
    if len(reading.tables) > MOST_TABLES:
        return _refused(f"A class has at most {MOST_TABLES} tables, not {len(reading.tables)}.")
    if any(wins > MOST_WINS for wins in total_wins(reading.tables)):
        return _refused(f"A horse can have at most {MOST_WINS} wins in the class.")
    return reading
