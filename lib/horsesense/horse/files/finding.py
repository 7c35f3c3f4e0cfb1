"""Find the tables of shots among some rows, and the notes that stand around them."""

import re
from functools import lru_cache
from itertools import zip_longest

from horsesense._core.checks import InputError
from horsesense._io.cells import Cells, Row, filled, is_figure, is_summary
from horsesense._io.sheets import Contents, Sheet, chosen_sheets
from horsesense._io.tables import Table, split_at_headers, table_of, titled
from horsesense.horse.files.jottings import jotted_table
from horsesense.horse.files.titles import LABELS, MEASURES, PLACES, read_title
from horsesense.horse.files.values import OUTCOMES

_NAMING_ROLES = ("player", "shot", "name", "place")
# A row with none of these is no header, which saves reading the titles of every row of a log.
_NAMING_WORD = re.compile("|".join((*LABELS["player"], *LABELS["shot"], "name", "who", *PLACES)))
_YEAR = re.compile(r"20\d\d")
_NO_HEADER: Row = (0, ())
_FEWEST_TRIES = 3  # columns numbered 1 and 2 may be the players


def _is_naming(title: str) -> bool:
    """Whether a title is that of a column of players or of shots."""
    return read_title(title).role in _NAMING_ROLES


def _has_figures(cells: Cells) -> bool:
    return any(is_figure(cell) and not _YEAR.fullmatch(cell) for cell in cells)


def _has_outcome(cells: Cells) -> bool:
    return any(cell.casefold() in OUTCOMES for cell in cells)


@lru_cache(maxsize=4096)
def _is_header(cells: Cells) -> bool:
    """Whether a row titles a column of players or of shots, among others."""
    if not _NAMING_WORD.search(" ".join(cells).casefold()) or _has_figures(cells):
        return False
    roles = [read_title(cell).role for cell in cells if cell]
    naming = sum(role in _NAMING_ROLES for role in roles)
    if _has_outcome(cells):  # "Ann, end zone, made" is no header
        return naming > 1 or (naming == 1 and roles[0] in LABELS)
    return naming > 0 and (len(roles) > 2 or any(role in MEASURES for role in roles))


def _unknown_table(rows: list[Row], width: int) -> tuple[list[Row], list[list[Row]]]:
    """Like `split_at_headers`, for a table whose header has no known title, or is not there."""
    start = next((n for n, (_, cells) in enumerate(rows) if _may_be_data(cells, width)), None)
    if start is None:
        return rows, []
    _, first = rows[start]
    if read_title(first[0]).role == "player":  # it is a header, whose other titles are distances
        return rows[:start], [rows[start:]]
    above = rows[start - 1][1] if start else ()
    if len(above) >= width and filled(above) >= width - 1:  # a header may have an empty corner
        return rows[: start - 1], [rows[start - 1 :]]
    return rows[:start], [[_NO_HEADER, *rows[start:]]]


def _may_be_data(cells: Cells, width: int) -> bool:
    """Whether a row fills at least `width` cells, and has figures or ends in a result."""
    is_attempt = _has_outcome(cells[-1:]) and not any(map(_is_naming, cells))
    return filled(cells) >= width and (_has_figures(cells) or is_attempt)


def _repeats(titles: Cells) -> bool:
    """Whether any title comes twice."""
    return len(set(titles) - {""}) < filled(titles)


def _is_lower_header(cells: Cells) -> bool:
    """Whether a row is "made, attempts, made, attempts", or the like."""
    return _repeats(cells) and all(read_title(cell).role in MEASURES for cell in cells if cell)


def _with_names(header: Cells, above: Cells) -> Cells:
    """Titles that come twice, each with the name that stands above it or to the left of that."""
    titles = []
    name = ""
    for title, upper in zip_longest(header, above[: len(header)], fillvalue=""):
        name = upper or name
        if title and header.count(title) > 1 and read_title(title).role != "shot":
            titles.append(f"{name} {title}")
        else:
            titles.append(title or upper)
    return tuple(titles)


@lru_cache(maxsize=4096)
def _is_note(cells: Cells, labels: int) -> bool:
    """Whether a row has one cell, is a comment, or says in its first `labels` that it sums up."""
    if ": " in cells[0] and not (_has_figures(cells) or _has_outcome(cells)):
        return True  # such as "Note: guesses, not counts"
    is_comment = cells[0].startswith("# ") and not cells[0].removeprefix("# ").isdigit()
    return filled(cells) < 2 or is_comment or any(map(is_summary, cells[:labels]))


def _tables_on(sheet: Sheet) -> list[Table]:
    """A sheet's tables. They share one list of notes, which has every line that is in none."""
    top, parts = split_at_headers(sheet.rows, _is_header)
    if not parts and (jotted := jotted_table(sheet)):
        return [jotted]
    is_wide = any(filled(cells) > 2 for _, cells in sheet.rows)
    notes, unknown = _unknown_table(top, width=3 if is_wide else 2)
    tables = []
    for (line, header), *rows in unknown + parts:
        header = _take_second_header(header, rows, notes)
        body = _take_body(header, rows, notes)
        if body:
            table = table_of(header, body)._replace(notes=notes, sheet=sheet.name)
            tables.append(_with_tries_counted(table))
        elif not rows:  # it was no header, and may hold the names for the next
            notes.append((line, header))
    return tables


def _take_second_header(header: Cells, rows: list[Row], notes: list[Row]) -> Cells:
    """A header joined with any second row of it, which is removed from the `rows` or `notes`."""
    if header and rows and _is_lower_header(rows[0][1]):
        _, lower = rows.pop(0)
        return _with_names(lower, above=header)
    if notes and _repeats(header) and filled(notes[-1][1]) > 1:
        _, upper = notes.pop()
        return _with_names(header, above=upper)
    return header


def _take_body(header: Cells, rows: list[Row], notes: list[Row]) -> list[Row]:
    """The rows under a header that hold data. The others are added to the `notes`."""
    naming = [place for place, title in enumerate(header) if _is_naming(title)]
    labels = max(naming, default=0) + 1
    body = []
    for row in rows:
        _, cells = row
        if _is_note(cells, labels):
            notes.append(row)
        else:
            body.append(row)
    return body


def _with_tries_counted(table: Table) -> Table:
    """Columns for tries 1, 2, 3 and so on give a count, which stands in the first of them."""
    tries: list[int] = []
    for place, title in enumerate(table.titles):
        if re.fullmatch(rf"(?i)(shot|try|attempt)? ?#?{len(tries) + 1}", title):
            tries.append(place)
    marks = {cell.casefold() for place in tries for cell in table.column(place)}
    if len(tries) < _FEWEST_TRIES or not marks <= {*OUTCOMES, ""}:
        return table
    body = []
    for line, cells in table.body:
        went_in = [OUTCOMES[cells[place].casefold()] for place in tries if cells[place]]
        counted = ["" if place in tries else cell for place, cell in enumerate(cells)]
        counted[tries[0]] = f"{sum(went_in)} of {len(went_in)}"
        body.append((line, tuple(counted)))
    titles = ["-" if read_title(title).role in MEASURES else title for title in table.titles]
    titles[tries[0]] = "made"
    return table._replace(titles=tuple(titles), body=body)


def find_tables(contents: Contents, columns: object) -> list[Table]:
    """Every table of shots. Given `columns`, they stand in for a header."""

    def in_table(cells: Cells) -> bool:
        return _is_header(cells) or sum(map(is_figure, cells)) > 1

    sheets = chosen_sheets(contents, in_table, together=True)
    tables = [table for sheet in sheets for table in _tables_on(sheet)]
    if not tables:
        example = '"shot, Ann, Bo" and "layup, 9/10, 80%"'
        raise InputError(f"no shots found for two players; write rows like {example}")
    return titled(tables, columns)
