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


class _Signs(NamedTuple):
    """What somebody is known again by, from the surest kind of sign to the weakest."""

    name_with_id: set[str]
    name_as_written: set[str]
    name_in_any_order: set[str]
    word_with_id: set[str]  # which is enough for a name that was corrected


def _signs(name: str, ids: list[str]) -> _Signs:
    key = name_key(name)
    return _Signs(
        name_with_id={f"{key} {each}" for each in ids},
        name_as_written={same_name(name)},
        name_in_any_order={key},
        word_with_id={f"{word} {each}" for word in key.split() for each in ids},
    )


def _recognised(students: list[_Signs], seats: list[Seat]) -> dict[int, Seat]:
    """The seats of the students who have one, by their places in the list.

    Everybody is looked for by one kind of sign before anybody is by a weaker one.
    """
    free = [(seat, _signs(seat.name, seat.ids)) for seat in seats]
    found: dict[int, Seat] = {}
    for kind in range(len(_Signs._fields)):
        for place, own in enumerate(students):
            if place in found:
                continue
            for seat, theirs in free:
                if own[kind] & theirs[kind]:
                    found[place] = seat
                    free.remove((seat, theirs))
                    break
    return found


def take_seats(students: list[Student], seats: list[Seat]) -> list[Seat]:
    """Each student's seat. Those of newcomers are added to `seats`, and nobody's is taken away."""
    names = names_in(students)
    ids = [_scrambled(student.ids) for student in students]
    found = _recognised(list(map(_signs, names, ids)), seats)
    last_number = max((int(seat.number) for seat in seats), default=0)
    taken = []
    for place, name in enumerate(names):
        seat = found.get(place)
        if seat is None:
            last_number += 1
            seat = Seat(f"{last_number:02}", name, [])
            seats.append(seat)
        seat.name = name
        seat.ids = ids[place] or seat.ids
        taken.append(seat)
    return taken
