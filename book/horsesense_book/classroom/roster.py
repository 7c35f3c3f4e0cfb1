"""Sets of parameters from a spreadsheet, with a row for each student."""

import re
from collections import Counter
from pathlib import Path

from horsesense import InputError
from horsesense._io.cells import NUMBER, Cells, is_summary, refuse_formula, words_of
from horsesense._io.files import located, read_bytes, read_text
from horsesense._io.questions import account, also_skipping, column_named, line_named, on_line
from horsesense._io.sheets import chosen_sheets, file_contents, without_lines
from horsesense._io.tables import Table
from horsesense.notebook import counted, listed
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.roster_columns import Layout, layout_of
from horsesense_book.classroom.roster_tables import is_header, tables_in
from horsesense_book.classroom.students import Student, name_key, told_apart
from horsesense_book.reports.parameter_files import MAX_SETS, check_count, take_name, tidy

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_STAFF = {"instructor", "teacher", "organizer", "organiser", "ta", "assistant", "observer"}
# What a gradebook's export has in its column of names, besides the students.
_NOT_STUDENTS = (
    r"(max(imum)? )?points( possible)?",
    r"(due )?date",
    r"student, test|test student",
    r"page \d+( of \d+)?",
    r"(printed|generated)\b.*\d.*",
)
# With nothing beside it, this is a heading.
_GROUP = r"(?i)(table|group|team|row|period|section|class|block) #?(\d+\w?|\w)"
_BULLET = r"^(\d+[.)]|[-*•]) +"
_YAML_KEY = r"([\w-]+)[\"' ]*:"
_MOST_ROWS = 10 * MAX_SETS  # too many, however many of them would be set aside
_MOST_NAMES_SAID = 60


def is_roster(path: Path, chapter: Chapter, encoding: object = None) -> bool:
    """Whether a file is a roster, and not YAML. A .txt file is YAML if it sets a parameter."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in _SUFFIXES
    keys = re.findall(_YAML_KEY, read_text(path, encoding))
    return {"name", *chapter.parameters}.isdisjoint(key.replace("-", "_") for key in keys)


def _name_in(cells: Cells, places: list[int]) -> str:
    """A name from its parts. A part that the longest of them already holds is not repeated."""
    parts = [re.sub(_BULLET, "", cells[place]) for place in places if cells[place]]
    whole = max(parts, key=len, default="")
    return " ".join(part for part in parts if part is whole or f" {part} " not in f" {whole} ")


def _is_nobody(name: str) -> bool:
    if is_summary(name) or "total" in words_of(name):
        return True
    return any(re.fullmatch(pattern, name, re.IGNORECASE) for pattern in _NOT_STUDENTS)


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
    """A student for each row. The rows that are not students' join `aside`."""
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
        # An id that two rows share, as a course's, is nobody's own.
        unique = [cells[place] for place in layout.ids if times[place][cells[place]] == 1]
        ids = tuple(cell for cell in unique if cell)
        students.append(Student(take_name(values), values, ids))
    return students


def _is_same(student: Student, other: Student) -> bool:
    """Whether two rows have one name, and no ids show them to be two people."""
    if not student.name or name_key(student.name) != name_key(other.name):
        return False
    if student.ids and other.ids:
        return not set(student.ids).isdisjoint(other.ids)
    return True


def _newcomers(found: list[Student], known: list[Student]) -> list[Student]:
    """Those of a table's students who were in no earlier table."""
    return [student for student in found if not any(_is_same(student, other) for other in known)]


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
        ((_, rows),) = chosen_sheets(contents, lambda cells: is_header(cells, chapter))
        if not 1 <= len(rows) <= _MOST_ROWS:
            check_count(rows)
        tables = tables_in(rows, chapter, columns, contents.aside)
        layouts = [layout_of(table, chapter) for table in tables]
        students: list[Student] = []
        for table, layout in zip(tables, layouts, strict=True):
            found = _students(table, layout, chapter, path.parent, contents.aside)
            students += _newcomers(found, students)
        check_count(students)
    said = _what_was_read(students, tables[0], layouts[0])
    aside = contents.aside + _unused_columns(students, tables[0], layouts[0])
    return students, account(said, aside, contents.encoding)


def _what_was_read(students: list[Student], table: Table, layout: Layout) -> str:
    """Whom the roster names, and with what parameters."""
    said = counted(len(students), "row")
    if layout.names:
        columns = listed(f'"{table.titles[place]}"' for place in layout.names)
        names = told_apart(students)
        if len(names) > _MOST_NAMES_SAID:
            names = [*names[:_MOST_NAMES_SAID], "…"]
        said += f" named in {columns} ({'; '.join(names)})"
    quoted = [f'"{name}"' for name in layout.parameters]
    said += f", with {listed(quoted or ['no parameters'])}"
    blanks = sum(name not in student.values for student in students for name in layout.parameters)
    if blanks:
        said += f", and {counted(blanks, 'blank')}"
    return said


def _unused_columns(students: list[Student], table: Table, layout: Layout) -> list[str]:
    """The columns that have something in them and were not used. Ids are used for namesakes."""
    used = [*layout.names, *layout.parameters.values()]
    titled = zip(students, told_apart(students), strict=True)
    if any(student.name and title != student.name for student, title in titled):
        used += layout.ids
    return [
        column_named(place, title)
        for place, title in enumerate(table.titles)
        if place not in used and any(table.column(place))
    ]
