"""From rows to tables, and from a column's title to its role."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense._io.cells import Cells, Row, comma_list, words_of
from horsesense._io.questions import Answer, Question, skipping
from horsesense._io.sheets import MAX_CELLS


class Table(NamedTuple):
    """Rows that are as wide as their titles. A column that had no title has an empty one."""

    titles: Cells
    body: list[Row]
    too_long: int = 0  # the first line that has more cells than the header
    notes: Sequence[Row] = ()  # the lines around it
    sheet: str = ""
    own_titles: Cells = ()  # the file's, where a person has given others

    def column(self, index: int) -> list[str]:
        """The cells under one title."""
        return [cells[index] for _, cells in self.body]

    def retitling(self, changes: Mapping[int, str]) -> Answer:
        """The option that gives some columns new titles, and leaves the others theirs."""
        return "columns", [changes.get(place, title) for place, title in enumerate(self.titles)]


def split_at_headers(
    rows: list[Row], is_header: Callable[[Cells], bool]
) -> tuple[list[Row], list[list[Row]]]:
    """The rows above the first header, and then each header with the rows under it."""
    above: list[Row] = []
    tables: list[list[Row]] = []
    for row in rows:
        _, cells = row
        if is_header(cells):
            tables.append([row])
        elif tables:
            tables[-1].append(row)
        else:
            above.append(row)
    return above, tables


def _first_longer_line(header: Cells, rows: list[Row]) -> int:
    """The first line that has anything beyond the end of the header, or 0."""
    if header:
        for line, cells in rows:
            if any(cells[len(header) :]):
                return line
    return 0


def table_of(header: Cells, rows: list[Row]) -> Table:
    """A table without the columns that hold nothing at all."""
    too_long = _first_longer_line(header, rows)
    rows = [(0, header), *rows]
    width = max(len(cells) for _, cells in rows)
    if width * len(rows) > MAX_CELLS:
        raise InputError(f"the table has more than {MAX_CELLS:,} cells")
    for place, (line, cells) in enumerate(rows):
        if len(cells) < width:
            rows[place] = line, cells + ("",) * (width - len(cells))
    used = [index for index in range(width) if any(cells[index] for _, cells in rows)]
    if len(used) < width:
        rows = [(line, tuple([cells[index] for index in used])) for line, cells in rows]
    (_, titles), *body = rows
    return Table(titles, body, too_long)


def _ask_about_long_line(table: Table) -> None:
    """A line with a cell too many may have all its cells under the wrong titles."""
    if line := table.too_long:
        last = len(table.titles) - 1
        answers = {"to skip the last column": table.retitling({last: "-"})} | skipping(line)
        doubt = f"line {line} has more cells than the header, as if a comma lacked quotes"
        raise Question(doubt, answers)


def titled(tables: list[Table], columns: object) -> list[Table]:
    """The tables, with a person's titles on the first that they fit and on any titled like it."""
    if columns is None:
        for table in tables:
            _ask_about_long_line(table)
        return tables
    titles = tuple(comma_list(columns))
    old = next((table.titles for table in tables if len(table.titles) == len(titles)), None)
    if old is None:
        wanted = len(tables[0].titles)
        raise InputError(f"--columns needs {wanted} titles, or - for a column, not {len(titles)}")
    return [
        table._replace(titles=titles, own_titles=old) if table.titles == old else table
        for table in tables
    ]


def role_in(words: Mapping[str, Collection[str]], title: str) -> str:
    """The role under which a table of words lists this title, or nothing."""
    plain = " ".join(words_of(title.replace("#", " number ")))
    plain = re.sub(r"^(what i?s )?your (?=.*name$)", "", plain)  # a form asks "What is your name?"
    return next((role for role, titles in words.items() if plain in titles), "")
