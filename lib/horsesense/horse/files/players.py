"""Which two players a file is about, and which of them is you."""

import re

from horsesense._io.cells import comma_list, same_name, words_of
from horsesense._io.questions import Answer, Question, few
from horsesense._io.tables import Table, role_in
from horsesense.horse.files.titles import NAME_PARTS

# Words that tell a player's seat anywhere in a name. The rival's come first, for "rival of mine".
_SEAT_WORDS = {
    2: r"\b(p ?2|player ?(2|two|b)|rivals?|opp|opponents?|them|their|theirs)\b",
    1: r"\b(p ?1|player ?(1|one|a)|me|mine|myself)\b",
}
# These tell it only if they are the whole name, since "my dad" is somebody else.
_SEAT_NAMES = {"his": 2, "him": 2, "her": 2, "hers": 2, "my": 1}


class WhichPlayers(Question):
    """A file has more players than two, and they are its `names`."""

    names: list[str]


def with_whole_names(table: Table) -> Table:
    """Last names join the first names, so that two people called Ann stay two."""
    roles = {part: [part] for part in NAME_PARTS}
    parts = [role_in(roles, title) for title in table.titles]
    if "first name" not in parts or len(set(parts) - {""}) != 2:
        return table
    first = parts.index("first name")
    last = next(place for place, part in enumerate(parts) if part and place != first)
    body = []
    for line, cells in table.body:
        joined = list(cells)
        joined[first] = f"{cells[first]} {cells[last]}".strip()
        joined[last] = ""
        body.append((line, tuple(joined)))
    return table._replace(body=body)


def seat_of(name: str) -> int | None:
    """1 for a word such as "me", 2 for one such as "rival", and None for a real name."""
    plain = " ".join(words_of(name))
    for seat, words in _SEAT_WORDS.items():
        if re.search(words, plain):
            return seat
    return _SEAT_NAMES.get(plain)


def seats_of(names: list[str]) -> list[int | None]:
    """Each name's seat. Beside "me", "you" is the rival. Beside anything else it is the reader."""
    you = 2 if 1 in map(seat_of, names) else 1
    return [you if n.casefold() in ("you", "your", "yours") else seat_of(n) for n in names]


def two_of(names: list[str], wanted: object) -> tuple[str, str]:
    """Player 1 and player 2, as they are spelled in `names`. `wanted` may say who they are."""
    if wanted is not None:
        return _two_wanted(names, wanted)
    seats = seats_of(names)
    if seats.count(1) == seats.count(2) == 1:
        return names[seats.index(1)], names[seats.index(2)]
    if len(names) == 2 and seats not in ([1, 1], [2, 2]):
        first, second = names
        is_reversed = seats[0] == 2 or seats[1] == 1
        return (second, first) if is_reversed else (first, second)
    question = WhichPlayers(f"cannot tell which two of {few(names)} play", _first_two(names))
    question.names = names
    raise question


def _two_wanted(names: list[str], wanted: object) -> tuple[str, str]:
    # Commas do not count, since "Lee, Ann" can be asked for only as "Lee Ann".
    known = {same_name(name.replace(",", " ")): name for name in names}
    asked = [same_name(name.replace(",", " ")) for name in comma_list(wanted)]
    if len(asked) != 2 or len(known.keys() & asked) != 2:
        given = ",".join(comma_list(wanted))
        doubt = f'the players must be two of {few(names)}, not "{given}"'
        raise Question(doubt, _first_two(names))
    return known[asked[0]], known[asked[1]]


def _first_two(names: list[str]) -> dict[str, Answer]:
    """The answer that chooses the first two players, as an example."""
    return {f"for {names[0]} and {names[1]}": ("players", names[:2])}


def shown_names(pair: tuple[str, str]) -> tuple[str, str]:
    """Real names stay, and words such as "me" become "You" and "Rival"."""
    first_seat, second_seat = seats_of(list(pair))
    first = "You" if first_seat else pair[0]
    second = "Rival" if second_seat else pair[1]
    return first, second
