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
    parts: list[list[Row]] = [[]]
    for row in rows:
        if is_header(row[1]):
            parts.append([])
        parts[-1].append(row)
    return parts[0], parts[1:]


def table_of(header: Cells, rows: list[Row]) -> Table:
    """A table without the columns that hold nothing at all."""
    longer = (line for line, cells in rows if any(cells[len(header) :]))
    too_long = next(longer, 0) if header else 0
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
    return Table(rows[0][1], rows[1:], too_long)


def titled(tables: list[Table], columns: object) -> list[Table]:
    """The tables, with a person's titles on the first that they fit and on any titled like it."""
    if columns is None:
        for table in tables:
            if line := table.too_long:
                without_it = {
                    "to skip the last column": table.retitling({len(table.titles) - 1: "-"})
                }
                doubt = f"line {line} has more cells than the header, as if a comma lacked quotes"
                raise Question(doubt, without_it | skipping(line))
        return tables
    titles = tuple(comma_list(columns))
    old = next((table.titles for table in tables if len(table.titles) == len(titles)), None)
    if old is None:
        wanted = len(tables[0].titles)
        raise InputError(f"--columns needs {wanted} titles, or - for a column, not {len(titles)}")
    return [t._replace(titles=titles, own_titles=old) if t.titles == old else t for t in tables]


def role_in(words: Mapping[str, Collection[str]], title: str) -> str:
    """The role under which a table of words lists this title, or nothing."""
    plain = " ".join(words_of(title.replace("#", " number ")))
    plain = re.sub(r"^(what i?s )?your (?=.*name$)", "", plain)  # as a form asks for it
    return next((role for role, titles in words.items() if plain in titles), "")
