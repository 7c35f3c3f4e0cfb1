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
    return [n for n in dict.fromkeys(table.column(plan.player)) if n and not is_summary(n)]


def rows_with_names(table: Table, plan: Plan) -> list[Row]:
    """A table's rows, in which an empty name is the one above it."""
    body = table.body
    for place in (plan.player, plan.shot):
        if place is not None and 2 * table.column(place).count("") >= len(body):  # merged cells
            body, name = list(body), ""
            for index, (line, cells) in enumerate(body):
                name = cells[place] or name
                body[index] = line, (*cells[:place], name, *cells[place + 1 :])
    return body


def _different_rows(table: Table, plan: Plan) -> Iterator[tuple[int, Cells, int]]:
    """Each row with how often it comes, since logs are long."""
    body, said = rows_with_names(table, plan), itemgetter(*places_read(plan))
    times = Counter(said(cells) for _, cells in body)
    for line, cells in body:
        if count := times.pop(said(cells), 0):
            yield line, cells, count


def _loosely(shot: str) -> str:
    """What "layup", "Lay-up" and "Layups" share."""
    return re.sub(r"(?<=[^\W\d])[- ]|(?<=[^\W\d]{2})s$", "", same_name(shot))


def _shot_key(table: Table, plan: Plan) -> Callable[[str], str]:
    """How shots are told apart. A list that has both "hook" and "hooks" means two."""
    if plan.is_log and plan.sources[""].role != "chance":
        return _loosely
    names = set(map(same_name, plan.sources if plan.shot is None else table.column(plan.shot)))
    return _loosely if len(set(map(_loosely, names))) == len(names) else same_name


def entries_of(table: Table, plan: Plan, pair: set[str], aside: list[str]) -> Iterator[Entry]:
    """Everybody's entries. A mistake stops the reading only if it is about one of the `pair`."""
    key = _shot_key(table, plan)
    for line, cells, times in _different_rows(table, plan):
        labels = [cells[place] for place in (plan.player, plan.shot) if place is not None]
        if labels and (not any(labels) or is_summary(labels[0])):
            aside.append(line_named(line, cells))
            continue
        if not all(labels):
            raise Question(f"line {line} lacks its player or its shot", skipping(line))
        for owner, source in plan.sources.items():
            player = (owner or table.sheet) if plan.player is None else cells[plan.player]
            shot = (owner or "shot") if plan.shot is None else cells[plan.shot]
            if cells[source.main] in BLANK:
                continue
            try:
                p, tries = source.record(cells, f"{player}'s entry")
                paint = plan.paint is not None and in_paint(cells[plan.paint])
            except InputError as error:
                if same_name(player) in pair:
                    raise Question(f"line {line}: {error}", skipping(line)) from None
                continue
            if tries != 0:
                record = Record(p, tries and tries * times)
                yield Entry(line, player, shot, key(shot), record, paint, source.is_attempt(cells))


def without_sum(entries: list[Entry], aside: list[str]) -> list[Entry]:
    """A list's entries, less a row that is the exact sum of three or more other rows of counts."""
    rows: dict[int, list[int]] = {}
    for entry in entries:
        rows.setdefault(entry.line, []).extend([entry.record.makes, entry.record.tries or 0])
    totals = [sum(column) for column in zip(*rows.values(), strict=False)]
    if len(rows) > 3 and all(entry.record.tries for entry in entries):
        for line, counts in rows.items():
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
        old, new = records.get(same_name(entry.player)), entry.record
        if old and old.tries and new.tries:
            new = counted(old.makes + new.makes, old.tries + new.tries, entry.shot)
        elif old:
            doubt = f'line {entry.line}: "{entry.shot}" is already on line {first.line}'
            raise Question(f"{doubt}, and only counts can be added up", skipping(entry.line))
        records[same_name(entry.player)] = new
    return list(spots.values())
