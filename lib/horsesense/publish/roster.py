"""Sets of parameters from a spreadsheet, with a row for each student."""

import re
from collections import Counter
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense._core.words import counted, listed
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
    Answer,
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
from horsesense.publish.chapters import Chapter
from horsesense.publish.parameter_files import MAX_SETS, check_count, take_name, tidy
from horsesense.publish.students import Student, name_key, told_apart

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
TITLES = {
    "name": (
        *("name", "names", "student", "students", "student name", "full name", "pupil"),
        *("nom", "nombre"),
    ),
    "first name": (
        *("first name", "firstname", "given name", "forename", "first", "vorname", "prénom"),
        *("student first", "student first name", "student first middle"),
    ),
    "last name": (
        *("last name", "lastname", "family name", "surname", "last", "nachname", "apellidos"),
        *("student last", "student last name"),
    ),
    "role": ("role", "roles", "user role"),
    "id": ("student number", "student no", "user name", "roll number", "candidate number"),
}
_ID_WORDS = {"id", "email", "mail", "address", "username", "login", "userid", "studentid"}
_STAFF = {"instructor", "teacher", "organizer", "organiser", "ta", "assistant", "observer"}
# What a gradebook's export has among its students: rows of marks and of dates, and a dummy.
_NO_STUDENT = r"(?i)(max(imum)? )?points( possible)?|(due )?date|student, test|test student"
_FOOTER = r"(?i)page \d+( of \d+)?|(printed|generated)\b.*\d.*"
# With nothing beside it, this is a heading.
_GROUP = r"(?i)(table|group|team|row|period|section|class|block) #?(\d+\w?|\w)|.*:.*|"
_BULLET = r"^(\d+[.)]|[-*•]) +"
_NAME = r"[^\W\d_][^\d@:]*"


class Layout(NamedTuple):
    """Where a table has the parts of a name, each parameter, the ids, and who is staff."""

    names: list[int]
    parameters: dict[str, int]
    ids: list[int]
    roles: list[int]


def is_roster(path: Path, chapter: Chapter, encoding: object = None) -> bool:
    """Whether a file is a roster, and not YAML. A .txt file is YAML if it sets a parameter."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in _SUFFIXES
    keys = re.findall(r"([\w-]+)[\"' ]*:", read_text(path, encoding))
    return {"name", *chapter.parameters}.isdisjoint(key.replace("-", "_") for key in keys)


def _role(title: str, chapter: Chapter) -> str:
    words = words_of(title)
    # A parameter may have a remark in brackets or stand in them, as in "p (%)" or "Chance (p)".
    for part in re.split(r"[()%]", re.sub(r"(?i)^best ", "", title)):
        if (name := "_".join(words_of(part))) in chapter.parameters and not words[-1].isdigit():
            return name
    is_assignment = any(word.isdigit() for word in words)
    return "id" if _ID_WORDS.intersection(words) and not is_assignment else role_in(TITLES, title)


def _refuse_near_miss(table: Table, place: int, chapter: Chapter) -> None:
    """Ask about a short title that looks like a parameter, and is not an assignment's."""
    words = words_of(table.titles[place])
    like = [word for word in words if word in chapter.parameters]
    like = like or get_close_matches("_".join(words), chapter.parameters, 1, 0.75)
    if like and len(words) < 3 and not words[-1].isdigit():
        answers = {
            f"for {like[0]}": table.retitling({place: like[0]}),
            "to skip it": table.retitling({place: "-"}),
        }
        raise Question(f'{chapter.name} has no parameter "{table.titles[place]}"', answers)


def _layout(table: Table, chapter: Chapter) -> Layout:
    places: dict[str, list[int]] = {}
    for place, title in enumerate(table.titles):
        places.setdefault(_role(title, chapter), []).append(place)
    for place in places.pop("", []):
        _refuse_near_miss(table, place, chapter)
    ids, roles = places.pop("id", []), places.pop("role", [])
    for role, same in places.items():
        if same[1:]:
            answers = {
                f"for column {kept + 1}": table.retitling({p: "-" for p in same if p != kept})
                for kept in same
            }
            raise Question(f"{listed(table.titles[p] for p in same)} both give {role}", answers)
    names = [places.pop(role)[0] for role in ("first name", "name", "last name") if role in places]
    parameters = {role: place for role, (place,) in places.items()}
    if not (names or parameters):
        raise _no_header(table, chapter)
    if not names:
        _ask_for_names(table, [*ids, *roles, *parameters.values()])
    return Layout(names[1:2] if len(names) == 3 else names, parameters, ids, roles)


def _no_header(table: Table, chapter: Chapter) -> Question:
    doubt = f"there is no header with the title name, or {listed(chapter.parameters, 'or')}"
    answers = _naming(table, _like_names(table) or [0])
    if table.body and not any(table.titles):
        answers["if the first row is no student"] = "skip", [str(table.body[0][0])]
    return Question(doubt, answers)


def _like_names(table: Table) -> list[int]:
    """The columns whose cells are all words, and mostly different."""
    places = []
    for place, title in enumerate(table.titles):
        cells = table.column(place)
        is_words = all(re.fullmatch(_NAME, cell) for cell in cells)
        if title != "-" and is_words and 2 * len(set(cells)) > len(cells):
            places.append(place)
    return places


def _naming(table: Table, places: list[int]) -> dict[str, Answer]:
    """The answers that take the names from one of some columns, or from the first two."""
    answers = {
        f"for names in {column_named(place, table.titles[place])}": table.retitling({place: "name"})
        for place in places[:3]
    }
    if places[1:]:
        first, last = places[:2]
        answers["for first and last names"] = table.retitling({first: "first", last: "last"})
        answers["for last and first names"] = table.retitling({first: "last", last: "first"})
    return answers


def _ask_for_names(table: Table, used: list[int]) -> None:
    """Sheets are not left without names if a column with an unknown title could give them."""
    places = [place for place in _like_names(table) if place not in used]
    if places := [p for p in places if all(cell[0].isupper() for cell in table.column(p))]:
        without = {"for sheets without names": table.retitling(dict.fromkeys(places, "-"))}
        raise Question("no title says who the students are", _naming(table, places) | without)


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
    return any(_role(cell, chapter) not in ("", "id", "role") for cell in cells)


def _is_like(header: Cells, cells: Cells, chapter: Chapter) -> bool:
    """Whether a row is another header. One title is too little: a student may be called Last."""
    first, theirs = next(filter(None, cells)), next(filter(None, header))
    if first.casefold() == theirs.casefold():
        return True
    titles = [cell for cell in cells if "@" not in cell and _role(cell, chapter)]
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
        is_heading = layout.names and not values and re.fullmatch(_GROUP, name)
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
        layouts = [_layout(table, chapter) for table in tables]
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
