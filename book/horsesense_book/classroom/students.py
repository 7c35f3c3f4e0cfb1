"""Who is who: in one roster, and from one roster to the next."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from horsesense._core.words import slug
from horsesense._io.cells import same_name
from horsesense_book.reports.parameter_files import Values


class Student(NamedTuple):
    """A row of a roster or a set in a list. `ids` are its own id, address and the like."""

    name: str
    values: Values
    ids: tuple[str, ...] = ()


@dataclass
class Seat:
    """A student as a folder knows them. Their files begin with `number` for good."""

    number: str
    name: str
    ids: list[str]  # scrambled, so that the record lists no addresses


def name_key(name: str) -> str:
    """What the ways of writing a name share. Students' numbers hang on it, so it must not change.

    >>> name_key("LÓPEZ,  Ana"), name_key("Ana Lopez")
    ('ana lopez', 'ana lopez')
    """
    return " ".join(sorted(slug(name).split("-"))) or same_name(name)


def file_stem(number: str, name: str) -> str:
    """How the names of a student's files begin."""
    return f"{number}-{slug(name)[:40] or 'report'}"


def names_in(students: list[Student]) -> list[str]:
    """Each student's name. A set that has none is called by its place in the list."""
    return [student.name or f"Set {place}" for place, student in enumerate(students, 1)]


def told_apart(students: list[Student]) -> list[str]:
    """Each student's name, with their id after it if somebody else has that name."""
    names = names_in(students)
    counts = Counter(map(name_key, names))
    return [
        f"{name} ({student.ids[0]})" if student.ids and counts[name_key(name)] > 1 else name
        for student, name in zip(students, names, strict=True)
    ]


def _scrambled(ids: tuple[str, ...]) -> list[str]:
    return [hashlib.sha256(same_name(each).encode()).hexdigest()[:12] for each in ids]


def _signs(name: str, ids: list[str]) -> list[set[str]]:
    """What somebody is known again by, from the surest sign to the weakest."""
    key = name_key(name)
    return [
        {f"{key} {each}" for each in ids},
        {same_name(name)},
        {key},
        {f"{word} {each}" for word in key.split() for each in ids},  # a name that was corrected
    ]


def take_seats(students: list[Student], seats: list[Seat]) -> list[Seat]:
    """Each student's seat. Those of newcomers are added to `seats`, and nobody's is taken away."""
    names, ids = names_in(students), [_scrambled(student.ids) for student in students]
    free = [(seat, _signs(seat.name, seat.ids)) for seat in seats]
    found: dict[int, Seat] = {}
    for rank, signs in enumerate(zip(*map(_signs, names, ids), strict=True)):
        for place, own in enumerate(signs):
            match = next((each for each in free if each[1][rank] & own), None)
            if match and place not in found:
                found[place] = match[0]
                free.remove(match)
    last = max((int(seat.number) for seat in seats), default=0)
    for place, name in enumerate(names):
        if place not in found:
            last += 1
            found[place] = Seat(f"{last:02}", name, [])
            seats.append(found[place])
        found[place].name = name
        found[place].ids = ids[place] or found[place].ids
    return [found[place] for place in range(len(students))]


def doubts(students: list[Student]) -> list[str]:
    """A sentence for each name that does not say who is meant."""
    said = []
    for title, rows in Counter(told_apart(students)).items():
        if rows > 1:
            said.append(
                f"{rows} rows are named {title}, so their sheets have the same name on them. To "
                "tell them apart, give the roster a column titled id or email."
            )
    return said
