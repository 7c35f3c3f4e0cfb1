"""Each player's record at each shot, from either of the two shapes of table."""

import re
from collections.abc import Iterable
from contextlib import suppress

from horsesense._core.checks import InputError
from horsesense._core.words import counted, listed
from horsesense._io.cells import is_figure, same_name
from horsesense._io.files import located
from horsesense.horse.files.columns import Column, seat_of
from horsesense.horse.files.layout import Layout
from horsesense.horse.files.players import two_of
from horsesense.horse.files.values import Player, Record, are_percentages, in_paint, went_in

# For each shot as it is first spelled: its line, whether it is in the paint, and each
# person's record.
_Found = dict[str, tuple[int, bool, dict[str, Record]]]


def _forms(records: Iterable[Record], percentages: bool, signs: bool) -> str:
    kinds = {
        "counts"
        if r.tries is not None
        else "percentages"
        if percentages or signs
        else "chances from 0 to 1"
        for r in records
    }
    return listed(sorted(kinds))


def by_shot(
    layout: Layout, name: Column, paint: Column | None, measures: list[Column], wanted: object
) -> tuple[tuple[str, str], _Found, list[Column], str]:
    """A row for each shot, and one or more columns for each player."""
    groups = _owners(layout, measures)
    pair = two_of(list(groups), wanted)
    players = [Player(who, groups[who]) for who in pair]
    used = [column for player in players for column in player.columns]
    entries = [(n, cells[p.main.index], p) for n, cells in layout.body for p in players]

    def could_be_attempts(column: Column) -> bool:
        tried = [
            (cells[column.index], cells[p.main.index]) for _, cells in layout.body for p in players
        ]
        return all(a.isdecimal() and m.isdecimal() and int(a) >= int(m) for a, m in tried)

    left = [c for c in layout.columns if c not in (*used, name) and c.title != "-"]
    vague = [c for c in left if re.match(r"(total|count)\b", c.title, re.IGNORECASE)]
    unclaimed = [
        c for c in left if c in measures and c.title and any(map(is_figure, layout.cells(c)))
    ]
    by_position = wanted is None and None in map(seat_of, pair)
    if by_position and (
        third := [c for c in vague + unclaimed if not (c.owner and c.is_side_line)]
    ):
        raise InputError(
            f"cannot tell whose figures {third[0]} holds; give it a player's name, or title it - "
            "to skip it, in the file or with --columns"
        )
    spare = vague + [c for c in unclaimed if wanted is None]
    percentages = are_percentages(entries, [str(c) for c in spare if could_be_attempts(c)])
    found: _Found = {}
    lines: dict[str, int] = {}
    for line, cells in layout.body:
        spot = cells[name.index]
        with located(f"line {line}"):
            if not spot:
                raise InputError(f"there is no shot's name under {name}")
            if same_name(spot) in lines:
                raise InputError(f'the shot "{spot}" is already on line {lines[same_name(spot)]}')
            lines[same_name(spot)] = line
            # In a larger group, not everybody has tried everything.
            records = {
                p.name: p.record(cells, percentages)
                for p in players
                if len(groups) == 2 or not wanted or cells[p.main.index]
            }
            for other in (other for other in groups if other not in pair):
                with suppress(InputError):
                    records[other] = Player(other, groups[other]).record(cells, percentages)
            found[spot] = line, bool(paint and in_paint(cells[paint.index])), records
    signs = any("%" in text for _, text, _ in entries)
    forms = _forms(
        (r for _, _, records in found.values() for r in map(records.get, pair) if r),
        percentages,
        signs,
    )
    first, second = (listed(player.columns) for player in players)
    return pair, found, used, f"with you from {first} and your rival from {second}, as {forms}"


def _owners(layout: Layout, measures: list[Column]) -> dict[str, list[Column]]:
    """Each player's columns, by their name."""
    numeric = [c for c in measures if any(map(is_figure, layout.cells(c)))]
    if len(numeric) < 2:  # a column of mistakes or blanks is still a player's
        numeric = measures
    if any(c.title for c in numeric):
        numeric = [c for c in numeric if c.title]
    groups: dict[str, list[Column]] = {}
    spelled: dict[str, str] = {}
    nobodys = [c for c in numeric if not c.owner]
    for index, c in enumerate(numeric):
        owner = c.owner
        if not owner and len(nobodys) == len(numeric):  # the same titles twice, or none at all
            turn = sum(
                other.title.casefold() == c.title.casefold() for other in numeric[: index + 1]
            )
            owner = f"player {turn}"
        elif not owner and c.role == "attempts" and len(nobodys) > 1 and index:  # Ann, of, Bo, of
            owner = numeric[index - 1].owner
        if owner:
            groups.setdefault(spelled.setdefault(same_name(owner), owner), []).append(c)
    if len(groups) > 2 and not any(c.title for c in numeric):
        raise InputError(
            f"cannot tell which two of {len(numeric)} columns of figures are the players'; add a "
            "header, or give one with --columns, such as shot,me,rival with - for each other column"
        )
    shared = [
        c for c in nobodys if c.role == "attempts" and not any(c in g for g in groups.values())
    ]
    shared = [c for c in shared if not c.is_side_line]
    for columns in groups.values():
        if not any(c.role == "attempts" for c in columns):
            columns += shared
    return {name: g for name, g in groups.items() if any(c.role != "attempts" for c in g)}


def by_player(
    layout: Layout,
    who: Column,
    name: Column,
    paint: Column | None,
    measures: list[Column],
    wanted: object,
) -> tuple[tuple[str, str], _Found, list[Column], str]:
    """A row for each attempt, or for each player and shot. Counts for the same pair add up."""
    for line, cells in layout.body:
        if empty := [c for c in (who, name) if not cells[c.index]]:
            raise InputError(f"line {line} has nothing under {empty[0]}; fill it in on every row")
    names = {same_name(cells[who.index]): cells[who.index] for _, cells in reversed(layout.body)}
    order = list(dict.fromkeys(names[same_name(cells[who.index])] for _, cells in layout.body))
    pair = two_of(order, wanted)
    layout.aside += [f"the player {other}" for other in order if other not in pair]
    seats = {same_name(player): seat for seat, player in enumerate(pair)}
    body = [row for row in layout.body if same_name(row[1][who.index]) in seats]
    player = Player("the player", [c for c in measures if c.title and not c.owner])
    main = player.main
    outcomes = {cell: went_in(cell, main) for cell in {cells[main.index] for _, cells in body}}
    single = len(player.columns) == 1 and not main.out_of and main.role in ("made", "missed")
    single = single and not all(is_figure(cell) and not cell.isdecimal() for cell in outcomes)
    entries = [] if single else [(line, cells[main.index], player) for line, cells in body]
    percentages = are_percentages(entries, [])
    found: _Found = {}
    spelled: dict[str, str] = {}
    for line, cells in sorted(
        layout.body, key=lambda row: same_name(row[1][who.index]) not in seats
    ):
        spot = spelled.setdefault(same_name(cells[name.index]), cells[name.index])
        person = names[same_name(cells[who.index])]
        with located(f"line {line}") if person in pair else suppress(InputError):
            if not single:
                new = player.record(cells, percentages)
            elif (made := went_in(cells[main.index], main)) is not None:
                new = Record(float(made), 1)
            else:
                raise InputError(
                    f'{main} is "{cells[main.index]}"; for one attempt write made or missed, and '
                    'for several add a column titled "attempts"'
                )
            painted = bool(paint and in_paint(cells[paint.index]))
            first_line, was_painted, records = found.setdefault(spot, (line, painted, {}))
            if painted != was_painted:
                raise InputError(f'line {first_line} disagrees on whether "{spot}" is in the paint')
            if (old := records.get(person, Record(0, 0))).tries == 0:
                records[person] = new
            elif old.tries is None or new.tries is None:
                raise InputError(
                    f'{person} has a second row for "{spot}", and only counts can be added up'
                )
            else:
                tries = old.tries + new.tries
                records[person] = Record(
                    round(old.p * old.tries + new.p * new.tries) / tries, tries
                )
    forms = _forms(
        (r for _, _, rs in found.values() for r in map(rs.get, pair) if r and r.tries != 0),
        percentages,
        "%" in str(outcomes),
    )
    rows = counted(len(body), "attempt" if single else "row")
    how = f"from {rows}, with {pair[0]} as you and {pair[1]} as your rival, "
    how += f"as {forms} from {listed(player.columns)}"
    return pair, found, player.columns, how
