"""Where a roster's tables begin and end, among its headings and notes."""

from horsesense._io.cells import Cells, Row, filled, is_figure
from horsesense._io.questions import Question, line_named, skipping
from horsesense._io.tables import Table, role_in, split_at_headers, table_of, titled
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.roster_columns import TITLES, role_of


def is_header(cells: Cells, chapter: Chapter) -> bool:
    """Whether a row has the title of a column of names or of a parameter."""
    return any(role_of(cell, chapter) not in ("", "id", "role") for cell in cells)


def tables_in(rows: list[Row], chapter: Chapter, columns: object, aside: list[str]) -> list[Table]:
    """Each table, with any titles that `columns` gives. The lines around them join `aside`."""
    start = next((i for i, (_, cells) in enumerate(rows) if is_header(cells, chapter)), None)
    if start is None:
        return titled([_untitled_table(rows, aside)], columns)
    aside += [line_named(*row) for row in rows[:start]]
    _, header = rows[start]
    _, parts = split_at_headers(rows[start:], lambda cells: _is_like(header, cells, chapter))

    tables = []
    for part in parts:
        (_, titles), *body = part
        loose = _loose_end(part)
        # Above another header it is a heading. At the very end it may be a latecomer.
        if loose and (part is not parts[-1] or _has_colon(loose[0])):
            aside += [line_named(*row) for row in loose]
            del body[-len(loose) :]
        elif loose and columns is None:
            raise _student_or_note(loose, table_of(titles, body))
        tables.append(table_of(titles, body))
    return titled(tables, columns)


def _is_like(header: Cells, cells: Cells, chapter: Chapter) -> bool:
    """Whether a row is another header. One title is too little: a student may be called Last."""
    first = _first_filled(cells)
    if first.casefold() == _first_filled(header).casefold():
        return True
    titles = [cell for cell in cells if "@" not in cell and role_of(cell, chapter)]
    return "name" in role_in(TITLES, first) and len(titles) > 1


def _first_filled(cells: Cells) -> str:
    return next(cell for cell in cells if cell)


def _loose_end(rows: list[Row]) -> list[Row]:
    """The last line or two, if they have one cell each and stand apart from the rest."""
    lines = [line for line, _ in rows]
    for start in (len(rows) - 1, len(rows) - 2):
        is_apart = start > 1 and lines[start] > lines[start - 1] + 1
        if is_apart and all(filled(cells) == 1 for _, cells in rows[start:]):
            return rows[start:]
    return []


def _has_colon(row: Row) -> bool:
    _, cells = row
    return any(":" in cell for cell in cells)


def _student_or_note(loose: list[Row], table: Table) -> Question:
    answers = skipping(*(line for line, _ in loose))
    answers["to keep it"] = table.retitling({})
    return Question(f"{line_named(*loose[0])} could be a student or a note", answers)


def _untitled_table(rows: list[Row], aside: list[str]) -> Table:
    """A table with no known title. Words over a column of figures are its header all the same."""
    if _begins_with_heading(rows):
        aside.append(line_named(*rows[0]))
        rows = rows[1:]
    if len(rows) > 1:
        (_, top), (_, below) = rows[:2]
        pairs = zip(top, below, strict=False)
        is_over_a_figure = any(title and is_figure(cell) for title, cell in pairs)
        if is_over_a_figure and not any(map(is_figure, top)):
            return table_of(top, rows[1:])
    return table_of((), rows)


def _begins_with_heading(rows: list[Row]) -> bool:
    """Whether the first row is one cell, above an empty line and then two rows together."""
    if len(rows) < 3:
        return False
    (first, cells), (second, _), (third, _) = rows[:3]
    return filled(cells) == 1 and second == first + 2 and third == second + 1
