"""Sets of parameters from a spreadsheet, with a row for each student."""

import re
from collections import Counter
from pathlib import Path

from horsesense import InputError
from horsesense._io.cells import (
    NUMBER,
    Cells,
    Row,
    filled,
    is_figure,
    is_summary,
    refuse_formula,
    words_of,
)
from horsesense._io.files import located, read_bytes, read_text
from horsesense._io.questions import (
    Question,
    account,
    also_skipping,
    column_named,
    line_named,
    on_line,
    skipping,
)
from horsesense._io.sheets import chosen_sheets, file_contents, without_lines
from horsesense._io.tables import Table, role_in, split_at_headers, table_of, titled
from horsesense.notebook import counted, listed
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.roster_columns import TITLES, Layout, layout_of, role_of
from horsesense_book.classroom.students import Student, name_key, told_apart
from horsesense_book.reports.parameter_files import MAX_SETS, check_count, take_name, tidy

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_STAFF = {"instructor", "teacher", "organizer", "organiser", "ta", "assistant", "observer"}
# What a gradebook's export has among its students: rows of marks and of dates, and a dummy.
_NO_STUDENT = r"(?i)(max(imum)? )?points( possible)?|(due )?date|student, test|test student"
_FOOTER = r"(?i)page \d+( of \d+)?|(printed|generated)\b.*\d.*"
# With nothing beside it, this is a heading.
_GROUP = r"(?i)(table|group|team|row|period|section|class|block) #?(\d+\w?|\w)"
_BULLET = r"^(\d+[.)]|[-*•]) +"


def is_roster(path: Path, chapter: Chapter, encoding: object = None) -> bool:
    """Whether a file is a roster, and not YAML. A .txt file is YAML if it sets a parameter."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in _SUFFIXES
    keys = re.findall(r"([\w-]+)[\"' ]*:", read_text(path, encoding))
    return {"name", *chapter.parameters}.isdisjoint(key.replace("-", "_") for key in keys)


def _tables(rows: list[Row], chapter: Chapter, columns: object, aside: list[str]) -> list[Table]:
    """Each table, without the lines that stand above it."""
    start = next((i for i, (_, cells) in enumerate(rows) if _is_header(cells, chapter)), None)
    if start is None:
        return titled([_untitled_table(rows, aside)], columns)
    above, header = rows[:start], rows[start][1]
    _, parts = split_at_headers(rows[start:], lambda cells: _is_like(header, cells, chapter))
    aside += [line_named(*row) for row in above]
    tables = []
    for part in parts:
        loose = _loose_end(part)
        # Above another header it is a heading. At the very end it may be a latecomer.
        if part is not parts[-1] or (loose and ":" in "".join(loose[0][1])):
            aside += [line_named(*row) for row in loose]
            del part[len(part) - len(loose) :]
        elif loose and columns is None:
            answers = skipping(*(line for line, _ in loose))
            answers["to keep it"] = table_of(part[0][1], part[1:]).retitling({})
            raise Question(f"{line_named(*loose[0])} could be a student or a note", answers)
        tables.append(table_of(part[0][1], part[1:]))
    return titled(tables, columns)


def _untitled_table(rows: list[Row], aside: list[str]) -> Table:
    """A table with no known title. Words over a column of figures are its header all the same."""
    if rows[2:] and filled(rows[0][1]) == 1:
        first, second, third = (line for line, _ in rows[:3])
        if (second, third) == (first + 2, first + 3):  # a heading, above an empty line
            aside.append(line_named(*rows.pop(0)))
    if rows[1:] and not any(map(is_figure, rows[0][1])):
        top, below = rows[0][1], rows[1][1]
        if any(title and is_figure(cell) for title, cell in zip(top, below, strict=False)):
            return table_of(top, rows[1:])
    return table_of((), rows)


def _loose_end(rows: list[Row]) -> list[Row]:
    """The last line or two, if they have one cell each and stand apart from the rest."""
    for start in (len(rows) - 1, len(rows) - 2):
        is_apart = start > 1 and rows[start][0] > rows[start - 1][0] + 1
        if is_apart and all(filled(cells) == 1 for _, cells in rows[start:]):
            return rows[start:]
    return []


def _is_header(cells: Cells, chapter: Chapter) -> bool:
    return any(role_of(cell, chapter) not in ("", "id", "role") for cell in cells)


def _is_like(header: Cells, cells: Cells, chapter: Chapter) -> bool:
    """Whether a row is another header. One title is too little: a student may be called Last."""
    first, theirs = next(filter(None, cells)), next(filter(None, header))
    if first.casefold() == theirs.casefold():
        return True
    titles = [cell for cell in cells if "@" not in cell and role_of(cell, chapter)]
    return "name" in role_in(TITLES, first) and len(titles) > 1


def _name_in(cells: Cells, places: list[int]) -> str:
    """A whole name may hold a part that also has a column of its own."""
    parts = [re.sub(_BULLET, "", cells[place]) for place in places if cells[place]]
    whole = max(parts, key=len, default="")
    return " ".join(part for part in parts if part is whole or f" {part} " not in f" {whole} ")


def _is_nobody(name: str) -> bool:
    sums_up = is_summary(name) or "total" in words_of(name)
    return sums_up or bool(re.fullmatch(_NO_STUDENT, name) or re.fullmatch(_FOOTER, name))


def _values_in(cells: Cells, titles: Cells, layout: Layout) -> dict[str, str]:
    """A row's parameters. A percent sign in a title holds for the numbers under it."""
    values = {}
    for name, place in layout.parameters.items():
        if "%" in titles[place] and re.fullmatch(NUMBER, cells[place]):
            values[name] = f"{cells[place]}%"
        elif cells[place]:
            values[name] = cells[place]
    return values


def _students(
    table: Table, layout: Layout, chapter: Chapter, folder: Path, aside: list[str]
) -> list[Student]:
    """A student for each row. An id that two rows share, as a course's, is nobody's own."""
    times = {place: Counter(table.column(place)) for place in layout.ids}
    students = []
    for line, cells in table.body:
        name = _name_in(cells, layout.names)
        values = _values_in(cells, table.titles, layout)
        is_staff = any(_STAFF.intersection(words_of(cells[place])) for place in layout.roles)
        is_label = not name or ":" in name or re.fullmatch(_GROUP, name)
        is_heading = layout.names and not values and is_label
        if is_staff or is_heading or _is_nobody(name):
            aside.append(line_named(line, cells))
            continue
        with on_line(line):
            refuse_formula(name, *values.values())
            if layout.names and not name:
                raise InputError("the name is missing")
            values = tidy({"name": name, **values}, chapter.marked("files"), folder)
        ids = [cells[p] for p in layout.ids if cells[p] and times[p][cells[p]] == 1]
        students.append(Student(take_name(values), values, tuple(ids)))
    return students


def _is_among(student: Student, others: list[Student]) -> bool:
    """Whether somebody has this name, and no ids show them to be another."""
    return bool(student.name) and any(
        name_key(other.name) == name_key(student.name)
        and not (other.ids and student.ids and set(other.ids).isdisjoint(student.ids))
        for other in others
    )


def read_roster(
    path: Path,
    chapter: Chapter,
    *,
    columns: object = None,
    skip: object = None,
    sheet: object = None,
    encoding: object = None,
) -> tuple[list[Student], str]:
    """A student for each row, and a sentence that says how the file was read."""
    data = read_bytes(path)
    with located(path), also_skipping(skip):
        contents = without_lines(file_contents(data, encoding, sheet), skip)
        ((_, rows),) = chosen_sheets(contents, lambda cells: _is_header(cells, chapter))
        if len(rows) > 10 * MAX_SETS:  # too many, however many of them are set aside
            check_count(rows)
        tables = _tables(rows, chapter, columns, contents.aside)
        layouts = [layout_of(table, chapter) for table in tables]
        students: list[Student] = []
        for table, layout in zip(tables, layouts, strict=True):
            found = _students(table, layout, chapter, path.parent, contents.aside)
            students += [each for each in found if not _is_among(each, students)]
        check_count(students)
    said = _how(students, tables[0], layouts[0], contents.aside)
    return students, account(said, contents.aside, contents.encoding)


def _how(students: list[Student], table: Table, layout: Layout, aside: list[str]) -> str:
    """Whom the roster names, and with what. The columns that it does not use join `aside`."""
    titles = told_apart(students)
    used = [*layout.names, *layout.parameters.values()]
    if any(each.name and title != each.name for each, title in zip(students, titles, strict=True)):
        used += layout.ids
    for place, title in enumerate(table.titles):
        if place not in used and any(table.column(place)):
            aside.append(column_named(place, title))
    said = counted(len(students), "row")
    if layout.names:
        said += " named in " + listed(f'"{table.titles[place]}"' for place in layout.names)
        said += f" ({'; '.join(titles if len(titles) <= 60 else [*titles[:60], '…'])})"
    said += f", with {listed(layout.parameters or ['no parameters'])}"
    if blanks := sum(name not in each.values for each in students for name in layout.parameters):
        said += f" and {counted(blanks, 'blank')}"
    return said
