"""Which two players a file is about, and which of them is you."""

import re

from horsesense._io.cells import comma_list, same_name, words_of
from horsesense._io.questions import Question, few
from horsesense._io.tables import Table, role_in
from horsesense.horse.files.titles import NAME_PARTS

_SEATS = {
    2: r"\b(p ?2|player ?(2|two|b)|rivals?|opp|opponents?|them|their|theirs)\b|^(his|him|hers?)$",
    1: r"\b(p ?1|player ?(1|one|a)|me|mine|myself)\b|^my$",
}


class WhichPlayers(Question):
    """A file has more players than two, and they are its `names`."""

    names: list[str]


def with_whole_names(table: Table) -> Table:
    """Last names join the first names, so that two people called Ann stay two."""
    parts = [role_in({part: [part] for part in NAME_PARTS}, title) for title in table.titles]
    if "first name" not in parts or len(set(parts) - {""}) != 2:
        return table
    first = parts.index("first name")
    last = next(place for place, part in enumerate(parts) if part and place != first)
    body = []
    for line, cells in table.body:
        joined = list(cells)
        joined[first], joined[last] = f"{cells[first]} {cells[last]}".strip(), ""
        body.append((line, tuple(joined)))
    return table._replace(body=body)


def seat_of(name: str) -> int | None:
    """1 for a word such as "me", 2 for one such as "rival", and None for a real name."""
    plain = " ".join(words_of(name))
    return next((seat for seat, words in _SEATS.items() if re.search(words, plain)), None)


def seats_of(names: list[str]) -> list[int | None]:
    """Beside "me", "you" is the other player. Beside anything else it is the reader."""
    you = 2 if 1 in map(seat_of, names) else 1
    return [you if n.casefold() in ("you", "your", "yours") else seat_of(n) for n in names]


def two_of(names: list[str], wanted: object) -> tuple[str, str]:
    """Player 1 and player 2, as they are spelled in `names`."""
    example = {f"for {names[0]} and {names[1]}": ("players", names[:2])}
    if wanted is not None:
        known = {same_name(name.replace(",", " ")): name for name in names}  # for "Lee, Ann"
        asked = [same_name(name.replace(",", " ")) for name in comma_list(wanted)]
        if len(asked) != 2 or len(known.keys() & asked) != 2:
            raise Question(f"the players must be two of {few(names)}", dict(example))
        return known[asked[0]], known[asked[1]]
    seats = seats_of(names)
    if seats.count(1) == seats.count(2) == 1:
        return names[seats.index(1)], names[seats.index(2)]
    if len(names) == 2 and seats not in ([1, 1], [2, 2]):
        return (names[1], names[0]) if seats[0] == 2 or seats[1] == 1 else (names[0], names[1])
    question = WhichPlayers(f"cannot tell which two of {few(names)} play", dict(example))
    question.names = names
    raise question


def shown_names(pair: tuple[str, str]) -> tuple[str, str]:
    """Real names stay, and words such as "me" become "You" and "Rival"."""
    first, second = seats_of(list(pair))
    return "You" if first else pair[0], "Rival" if second else pair[1]
