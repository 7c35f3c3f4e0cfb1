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

_NAMING = ("player", "shot", "name", "place")
_NAMING_WORD = re.compile("|".join((*LABELS["player"], *LABELS["shot"], "name", "who", *PLACES)))


def _has_figures(cells: Cells) -> bool:
    return any(is_figure(cell) and not re.fullmatch(r"20\d\d", cell) for cell in cells)


def _has_outcome(cells: Cells) -> bool:
    return any(cell.casefold() in OUTCOMES for cell in cells)


@lru_cache(maxsize=4096)
def _is_header(cells: Cells) -> bool:
    """Whether a row titles a column of players or of shots, among others."""
    if not _NAMING_WORD.search(" ".join(cells).casefold()) or _has_figures(cells):
        return False
    roles = [read_title(cell).role for cell in cells if cell]
    naming = sum(role in _NAMING for role in roles)
    if _has_outcome(cells):  # "Ann, end zone, made" is no header
        return naming > 1 or (naming == 1 and roles[0] in LABELS)
    return naming > 0 and (len(roles) > 2 or any(role in MEASURES for role in roles))


def _unknown_table(rows: list[Row], width: int) -> tuple[list[Row], list[list[Row]]]:
    """Like `split_at_headers`, for a table whose header has no known title, or is not there."""
    for start, (_, cells) in enumerate(rows):
        is_titled = any(read_title(cell).role in _NAMING for cell in cells)
        is_attempt = _has_outcome(cells[-1:]) and not is_titled
        if filled(cells) >= width and (_has_figures(cells) or is_attempt):
            if read_title(cells[0]).role == "player":  # its other titles are distances
                return rows[:start], [rows[start:]]
            above = rows[start - 1][1] if start else ()
            if len(above) >= width and filled(above) >= width - 1:
                return rows[: start - 1], [rows[start - 1 :]]
            return rows[:start], [[(0, ()), *rows[start:]]]
    return rows, []


def _repeats(titles: Cells) -> bool:
    return len(set(titles) - {""}) < filled(titles)


def _is_lower_header(cells: Cells) -> bool:
    """Whether a row is "made, attempts, made, attempts", or the like."""
    return _repeats(cells) and all(read_title(cell).role in MEASURES for cell in cells if cell)


def _with_names(header: Cells, above: Cells) -> Cells:
    """Titles that come twice, each with the name that stands above it or to the left of that."""
    titles, name = [], ""
    for title, upper in zip_longest(header, above[: len(header)], fillvalue=""):
        name = upper or name
        is_theirs = title and header.count(title) > 1 and read_title(title).role != "shot"
        titles.append(f"{name} {title}" if is_theirs else title or upper)
    return tuple(titles)


@lru_cache(maxsize=4096)
def _is_note(cells: Cells, labels: int) -> bool:
    """Whether a row has one cell, is a comment, or says in its first `labels` that it sums up."""
    if ": " in cells[0] and not (_has_figures(cells) or _has_outcome(cells)):
        return True  # such as "Note: guesses, not counts"
    is_comment = cells[0].startswith("# ") and not cells[0][2:].isdigit()
    return filled(cells) < 2 or is_comment or any(map(is_summary, cells[:labels]))


def _tables_on(sheet: Sheet) -> list[Table]:
    top, parts = split_at_headers(sheet.rows, _is_header)
    if not parts and (jotted := jotted_table(sheet)):
        return [jotted]
    is_wide = any(filled(cells) > 2 for _, cells in sheet.rows)
    notes, unknown = _unknown_table(top, 3 if is_wide else 2)
    tables = []
    for (line, header), *rows in unknown + parts:
        if header and rows and _is_lower_header(rows[0][1]):
            header = _with_names(rows.pop(0)[1], header)
        elif notes and _repeats(header) and filled(notes[-1][1]) > 1:
            header = _with_names(header, notes.pop()[1])
        naming = [place for place, title in enumerate(header) if read_title(title).role in _NAMING]
        labels, body = max(naming, default=0) + 1, list[Row]()
        for row in rows:
            (notes if _is_note(row[1], labels) else body).append(row)
        if body:
            table = table_of(header, body)._replace(notes=notes, sheet=sheet.name)
            tables.append(_with_tries_counted(table))
        elif not rows:  # it was no header, and may hold the names for the next
            notes.append((line, header))
    return tables


def _with_tries_counted(table: Table) -> Table:
    """Columns for tries 1, 2, 3 and so on give a count, which stands in the first of them."""
    tries: list[int] = []
    for place, title in enumerate(table.titles):
        if re.fullmatch(rf"(?i)(shot|try|attempt)? ?#?{len(tries) + 1}", title):
            tries.append(place)
    marks = {cell.casefold() for place in tries for cell in table.column(place)}
    if len(tries) < 3 or not marks <= {*OUTCOMES, ""}:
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
    if not (tables := [table for sheet in sheets for table in _tables_on(sheet)]):
        raise InputError('no shots found; write rows like "shot, Ann, Bo" and "layup, 9/10, 80%"')
    return titled(tables, columns)
