"""Sets of parameters from a spreadsheet, with a row for each student."""

import re
from collections import Counter
from difflib import get_close_matches
from pathlib import Path

from horsesense._core.checks import InputError
from horsesense._core.words import counted, listed
from horsesense._io.cells import account, is_summary, line_named, refuse_formula, words_of
from horsesense._io.files import located
from horsesense._io.sheets import read_rows
from horsesense.publish.chapters import Chapter
from horsesense.publish.parameter_files import check_count, take_name, tidy
from horsesense.publish.students import Student, told_apart

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_WHOLE_NAME = ("name", "names", "student", "students", "student_name", "full_name", "pupil")
_NAMES = (
    dict.fromkeys(_WHOLE_NAME, "name")
    | dict.fromkeys(("first_name", "firstname", "given_name", "forename", "first"), "first name")
    | dict.fromkeys(("last_name", "lastname", "family_name", "surname", "last"), "last name")
)
_ID_WORDS = {"id", "email", "mail", "address", "username", "login", "userid", "studentid"}
_ID_TITLES = {"student_number", "student_no", "user_name", "roll_number", "candidate_number"}

# What a gradebook's export has among its students: rows of marks, dates and averages, and rules.
_NO_STUDENT = r"(?i)(max(imum)? )?points( possible)?|(due )?date|class (average|mean)|[-=_*`]+"


def _role(title: str, chapter: Chapter) -> str | None:
    key = "_".join(words_of(title))
    return key if key in chapter.parameters else _NAMES.get(key)


def _roles(header: list[str], chapter: Chapter) -> dict[str, int]:
    """Where each part of the name, and each parameter, is."""
    roles: dict[str, int] = {}
    for index, title in enumerate(header):
        words = words_of(title)
        if (role := _role(title, chapter)) in roles:
            raise InputError(f'the columns "{header[roles[role]]}" and "{title}" both give {role}')
        if role:
            roles[role] = index
            continue
        like = [word for word in words if word in chapter.parameters and word != "of"]
        like = like or get_close_matches("_".join(words), chapter.parameters, 1, 0.75)
        if like and len(words) < 3 and not words[-1].isdigit():  # not an assignment's title
            raise InputError(
                f'{chapter.name} has no parameter "{title}"; title that column {like[0]} if you '
                "mean it, or - to skip it"
            )
    return roles


def _is_id(title: str) -> bool:
    words = words_of(title)
    if any(word.isdigit() for word in words):  # an assignment's title
        return False
    return bool(_ID_WORDS.intersection(words)) or "_".join(words) in _ID_TITLES


def _own_ids(header: list[str], body: list[list[str]]) -> list[dict[int, str]]:
    """Each row's ids and addresses by column. One that two rows share, as a course's, is none."""
    ids: list[dict[int, str]] = [{} for _ in body]
    for index, title in enumerate(header):
        if not _is_id(title):
            continue
        column = ["".join(cells[index : index + 1]) for cells in body]
        counts = Counter(column)
        for own, cell in zip(ids, column, strict=True):
            if cell and counts[cell] == 1:
                own[index] = cell
    return ids


def read_roster(path: Path, chapter: Chapter) -> tuple[list[Student], str]:
    """A student for each row, and a sentence that says how the file was read."""

    def is_header(cells: list[str]) -> bool:
        return any(_role(cell, chapter) for cell in cells)

    rows, _, passed_over = read_rows(path, is_header)
    with located(path):
        start = next((i for i, (_, cells) in enumerate(rows) if is_header(cells)), None)
        if start is None:
            raise InputError(
                f"there is no header; title the columns name, or {listed(chapter.parameters, 'or')}"
            )
        header, roles = rows[start][1], _roles(rows[start][1], chapter)
        whose = [role for role in ("first name", "name", "last name") if role in roles]
        whose = ["name"] if len(whose) == 3 else whose
        given = [role for role in roles if role in chapter.parameters]
        used = {roles[role] for role in whose + given}
        aside = [*passed_over, *(line_named(line, cells) for line, cells in rows[:start])]
        sets, body, blanks = [], [], 0
        for line, cells in rows[start + 1 :]:
            with located(f"line {line}"):
                if any(cells[len(header) :]):
                    raise InputError(
                        "there are more cells than titles; put quotation marks around a name or a "
                        "value that has a comma in it"
                    )
                cell = {role: "".join(cells[index : index + 1]) for role, index in roles.items()}
                parts = [cell[role] for role in whose]
                whole = cell.get("name", "")  # which may hold a part that has a column as well
                name = " ".join(
                    p for p in parts if p == whole or f" {p} " not in f" {whole} "
                ).strip()
                unused = whose and not name and not any(cell[role] for role in given)
                if is_summary(name) or re.fullmatch(_NO_STUDENT, name) or unused:
                    aside.append(line_named(line, cells))
                    continue
                if whose and not name:
                    raise InputError("the name is missing")
                for role in given:
                    refuse_formula(cell[role])
                values = {role: cell[role] for role in given if cell[role]}
                blanks += len(given) - len(values)
                sets.append(tidy({"name": name, **values}, chapter.marked("files"), path.parent))
                body.append(cells)
        check_count(sets)
    ids = _own_ids(header, body)
    students = [
        Student(take_name(values), values, tuple(own.values()))
        for values, own in zip(sets, ids, strict=True)
    ]
    titles = told_apart(students)
    for student, title, own in zip(students, titles, ids, strict=True):
        if own and student.name and title != student.name:
            used.add(min(own))
    aside += [
        f'the column "{title}"' if title else f"column {index + 1}"
        for index, title in enumerate(header)
        if index not in used and any("".join(c[index : index + 1]) for _, c in rows[start + 1 :])
    ]
    said = counted(len(sets), "row")
    if whose:
        said += " named in " + listed(f'"{header[roles[role]]}"' for role in whose)
        names = titles if len(titles) <= 60 else [*titles[:60], "…"]
        said += f" ({'; '.join(names)})"
    said += f", with {listed(given or ['no parameters'])}"
    if blanks:
        said += f", and the default for {counted(blanks, 'blank')}"
    return students, account(said, aside)
