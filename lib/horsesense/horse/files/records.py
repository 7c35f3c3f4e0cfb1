"""Each player's record at each shot, from tables of any shape."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense._io.cells import Cells, Row, is_summary, same_name
from horsesense._io.questions import Question, line_named, skipping
from horsesense._io.tables import Table
from horsesense.horse.files.plan import Plan
from horsesense.horse.files.values import BLANK, Record, counted, in_paint

_BREAK_AFTER_A_LETTER = re.compile(r"(?<=[^\W\d])[- ]")  # but "1-2 feet" is not "12 feet"
_PLURAL = re.compile(r"(?<=[^\W\d]{2})s$")
_FEWEST_IN_A_SUM = 3  # a row could be the sum of two others by chance


class Entry(NamedTuple):
    """What a row says about a player at a shot. Names that share a `key` are one shot."""

    line: int
    player: str
    shot: str
    key: str
    record: Record
    paint: bool
    is_attempt: bool


class Spot(NamedTuple):
    """A shot as it is first named, and each player's record at it by `same_name`."""

    first: Entry
    records: dict[str, Record]


def places_read(plan: Plan) -> list[int]:
    """The columns that a plan reads."""
    places = [plan.player, plan.shot, plan.paint]
    for source in plan.sources.values():
        places += [source.main, source.attempts, source.missed]
    return sorted({place for place in places if place is not None})


def players_in(table: Table, plan: Plan) -> list[str]:
    """Everybody in a table. A log with no column for them is on its player's sheet."""
    if plan.player is None:
        return [owner or table.sheet for owner in plan.sources]
    names = dict.fromkeys(table.column(plan.player))
    return [name for name in names if name and not is_summary(name)]


def rows_with_names(table: Table, plan: Plan) -> list[Row]:
    """A table's rows. Where half of the names are empty, as under merged cells, they are filled."""
    body = table.body
    for place in (plan.player, plan.shot):
        if place is not None and table.column(place).count("") >= len(body) / 2:
            body = _filled_down(body, place)
    return body


def _filled_down(rows: list[Row], place: int) -> list[Row]:
    """The rows, with each empty cell of one column given what is above it."""
    filled = []
    name = ""
    for line, cells in rows:
        name = cells[place] or name
        filled.append((line, (*cells[:place], name, *cells[place + 1 :])))
    return filled


def _different_rows(table: Table, plan: Plan) -> Iterator[tuple[int, Cells, int]]:
    """The first of each set of rows that say the same, and how many they are. Logs are long."""
    body = rows_with_names(table, plan)
    cells_read = itemgetter(*places_read(plan))
    times = Counter(cells_read(cells) for _, cells in body)
    for line, cells in body:
        if count := times.pop(cells_read(cells), 0):
            yield line, cells, count


def _loosely(shot: str) -> str:
    """What "layup", "Lay-up" and "Layups" share."""
    singular = _PLURAL.sub("", same_name(shot))
    return _BREAK_AFTER_A_LETTER.sub("", singular)


def _shot_key(table: Table, plan: Plan) -> Callable[[str], str]:
    """How shots are told apart. A list that has both "hook" and "hooks" means two."""
    if plan.is_log and plan.sources[""].role != "chance":
        return _loosely
    shots = list(plan.sources) if plan.shot is None else table.column(plan.shot)
    names = set(map(same_name, shots))
    are_loosely_different = len(set(map(_loosely, names))) == len(names)
    return _loosely if are_loosely_different else same_name


def _rows_to_read(table: Table, plan: Plan, aside: list[str]) -> Iterator[tuple[int, Cells, int]]:
    """`_different_rows`, less those that name nothing, give nothing or sum up the others."""
    for line, cells, times in _different_rows(table, plan):
        labels = [cells[place] for place in (plan.player, plan.shot) if place is not None]
        is_unnamed_or_sum = labels and (not any(labels) or is_summary(labels[0]))
        is_blank = all(cells[source.main] in BLANK for source in plan.sources.values())
        if is_unnamed_or_sum or is_blank:
            aside.append(line_named(line, cells))
        elif all(labels):
            yield line, cells, times
        else:
            raise Question(f"line {line} lacks its player or its shot", skipping(line))


def entries_of(table: Table, plan: Plan, pair: set[str], aside: list[str]) -> Iterator[Entry]:
    """Everybody's entries. A mistake stops the reading only if it is about one of the `pair`."""
    key = _shot_key(table, plan)
    for line, cells, times in _rows_to_read(table, plan, aside):
        for owner, source in plan.sources.items():
            if cells[source.main] in BLANK:
                continue
            player = (owner or table.sheet) if plan.player is None else cells[plan.player]
            shot = (owner or "shot") if plan.shot is None else cells[plan.shot]
            try:
                p, tries = source.record(cells, f"{player}'s entry")
                paint = plan.paint is not None and in_paint(cells[plan.paint])
            except InputError as error:
                if same_name(player) in pair:
                    raise Question(f"line {line}: {error}", skipping(line)) from None
                continue
            if tries != 0:
                record = Record(p, None if tries is None else tries * times)
                yield Entry(line, player, shot, key(shot), record, paint, source.is_attempt(cells))


def without_sum(entries: list[Entry], aside: list[str]) -> list[Entry]:
    """A list's entries, less a row that is the exact sum of three or more other rows of counts."""
    rows: dict[int, list[int]] = {}
    for entry in entries:
        rows.setdefault(entry.line, []).extend([entry.record.makes, entry.record.tries or 0])
    totals = [sum(column) for column in zip(*rows.values(), strict=False)]
    if len(rows) > _FEWEST_IN_A_SUM and all(entry.record.tries for entry in entries):
        for line, counts in rows.items():
            # A row that is the sum of the others is half of the total of all.
            if [2 * count for count in counts] == totals:
                aside.append(f"line {line} (the sum of the others)")
                return [entry for entry in entries if entry.line != line]
    return entries


def gathered(entries: list[Entry]) -> list[Spot]:
    """The shots, with each player's counts added up. One is in the paint if any row says so."""
    spots: dict[str, Spot] = {}
    for entry in entries:
        first, records = spots.setdefault(entry.key, Spot(entry, {}))
        if entry.paint and not first.paint:
            spots[entry.key] = Spot(first._replace(paint=True), records)
        player = same_name(entry.player)
        old = records.get(player)
        new = entry.record
        if old is None:
            records[player] = new
        elif old.tries and new.tries:
            records[player] = counted(old.makes + new.makes, old.tries + new.tries, entry.shot)
        else:
            doubt = f'line {entry.line}: "{entry.shot}" is already on line {first.line}'
            raise Question(f"{doubt}, and only counts can be added up", skipping(entry.line))
    return list(spots.values())
