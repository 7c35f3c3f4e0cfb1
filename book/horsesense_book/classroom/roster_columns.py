"""Which columns of a roster hold the names, the parameters and the ids."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from horsesense._io.cells import words_of
from horsesense._io.questions import Answer, Question, column_named
from horsesense._io.tables import Table, role_in
from horsesense.notebook import listed
from horsesense_book.chapters.chapter import Chapter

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
_PARTS_OF_A_NAME = ("first name", "name", "last name")
_NAME = r"[^\W\d_][^\d@:]*"  # a letter, and then no digit, @ or colon
_MOST_COLUMNS_OFFERED = 3


class Layout(NamedTuple):
    """Where a table has the parts of a name, each parameter, the ids, and who is staff."""

    names: list[int]
    parameters: dict[str, int]
    ids: list[int]
    roles: list[int]


def role_of(title: str, chapter: Chapter) -> str:
    """The parameter that a title names, or else its key in `TITLES`, or nothing."""
    words = words_of(title)
    # A parameter may have a remark in brackets or stand in them, as in "p (%)" or "Chance (p)".
    without_best = re.sub(r"(?i)^best ", "", title)  # "Best of" is the parameter of
    for part in re.split(r"[()%]", without_best):
        name = "_".join(words_of(part))
        if name in chapter.parameters and not words[-1].isdigit():
            return name
    is_assignment = any(word.isdigit() for word in words)  # as "Email etiquette (4102)" is
    if _ID_WORDS.intersection(words) and not is_assignment:
        return "id"
    return role_in(TITLES, title)


def _refuse_near_miss(table: Table, place: int, chapter: Chapter) -> None:
    """Ask about a short title that looks like a parameter, and is not an assignment's."""
    words = words_of(table.titles[place])
    like = [word for word in words if word in chapter.parameters]
    like = like or get_close_matches("_".join(words), chapter.parameters, n=1, cutoff=0.75)
    if like and len(words) < 3 and not words[-1].isdigit():
        answers = {
            f"for {like[0]}": table.retitling({place: like[0]}),
            "to skip it": table.retitling({place: "-"}),
        }
        raise Question(f'{chapter.name} has no parameter "{table.titles[place]}"', answers)


def layout_of(table: Table, chapter: Chapter) -> Layout:
    """What a table's columns hold. A title that leaves a doubt is asked about."""
    places: dict[str, list[int]] = {}
    for place, title in enumerate(table.titles):
        places.setdefault(role_of(title, chapter), []).append(place)
    for place in places.pop("", []):
        _refuse_near_miss(table, place, chapter)
    ids = places.pop("id", [])
    roles = places.pop("role", [])
    for role, same in places.items():
        if len(same) > 1:
            raise _which_column(table, role, same)

    names = [places.pop(role)[0] for role in _PARTS_OF_A_NAME if role in places]
    if len(names) == len(_PARTS_OF_A_NAME):  # the whole name, in the middle, is then enough
        names = [names[1]]
    parameters = {role: place for role, (place,) in places.items()}
    if not (names or parameters):
        raise _no_header(table, chapter)
    if not names:
        _ask_for_names(table, [*ids, *roles, *parameters.values()])
    return Layout(names, parameters, ids, roles)


def _which_column(table: Table, role: str, places: list[int]) -> Question:
    """The question for several columns that give the same thing."""
    answers = {}
    for kept in places:
        skipped = {place: "-" for place in places if place != kept}
        answers[f"for column {kept + 1}"] = table.retitling(skipped)
    titles = listed(table.titles[place] for place in places)
    return Question(f"{titles} both give {role}", answers)


def _no_header(table: Table, chapter: Chapter) -> Question:
    doubt = f"there is no header with the title name, or {listed(chapter.parameters, 'or')}"
    answers = _naming(table, _like_names(table) or [0])
    if table.body and not any(table.titles):
        first_line, _ = table.body[0]
        answers["if the first row is no student"] = ("skip", [str(first_line)])
    return Question(doubt, answers)


def _like_names(table: Table) -> list[int]:
    """The columns whose cells are all words, and mostly different."""
    places = []
    for place, title in enumerate(table.titles):
        cells = table.column(place)
        is_words = all(re.fullmatch(_NAME, cell) for cell in cells)
        is_varied = len(set(cells)) > len(cells) / 2
        if title != "-" and is_words and is_varied:
            places.append(place)
    return places


def _naming(table: Table, places: list[int]) -> dict[str, Answer]:
    """The answers that take the names from one of some columns, or from the first two."""
    answers = {
        f"for names in {column_named(place, table.titles[place])}": table.retitling({place: "name"})
        for place in places[:_MOST_COLUMNS_OFFERED]
    }
    if len(places) > 1:
        first, last = places[:2]
        answers["for first and last names"] = table.retitling({first: "first", last: "last"})
        answers["for last and first names"] = table.retitling({first: "last", last: "first"})
    return answers


def _ask_for_names(table: Table, used: list[int]) -> None:
    """Sheets are not left without names if a column with an unknown title could give them."""
    places = [
        place
        for place in _like_names(table)
        if place not in used and all(cell[0].isupper() for cell in table.column(place))
    ]
    if places:
        without = {"for sheets without names": table.retitling(dict.fromkeys(places, "-"))}
        raise Question("no title says who the students are", _naming(table, places) | without)
