"""All that a file says about everybody in it, with a log's attempts kept one by one."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from horsesense._core.checks import InputError, label
from horsesense._core.words import counted
from horsesense._io.cells import Cells, is_date, same_name
from horsesense._io.questions import account, few, on_line
from horsesense._io.sheets import Contents
from horsesense._io.tables import Table
from horsesense.horse.files.plan import Plan
from horsesense.horse.files.reading import planned, table_entries
from horsesense.horse.files.records import Entry, gathered, places_read, rows_with_names
from horsesense.horse.files.values import OUTCOMES, Record, in_paint, parse_chance

#: The titles of the log that the scorekeeper saves.
LOG_TITLES = ("player", "shot", "result", "paint", "date", "game", "id", "note")
#: How its notes begin: for a starting chance that holds no attempts, and for a game's last attempt.
STARTS_AT = "starts at "
WON_BY = "won by "

Attempt = tuple[str, str, bool]  # the person, the shot, and whether it went in


class Occasion(NamedTuple):
    """What a row says about the game that it is from. Any of it may be empty."""

    day: str
    number: str
    id: str = ""


class Everybody(NamedTuple):
    """A file's people and shots, in the order in which they come."""

    people: list[str]
    paint: dict[str, bool]  # by shot
    records: dict[tuple[str, str], Record]  # by person and shot, from the rows that are no attempts
    attempts: dict[Occasion, list[Attempt]]
    winners: dict[Occasion, str]
    is_saved_log: bool
    reading: str


def _occasion_places(table: Table) -> tuple[int | None, int | None]:
    """The places of the day and of the game's number, where a table has them."""
    titles = [same_name(title) for title in table.titles]
    _, first_row = table.body[0]
    dated = (
        place
        for place, title in enumerate(titles)
        if title in ("date", "day") or is_date(first_row[place])
    )
    day = next(dated, None)
    game = titles.index("game") if "game" in titles else None
    return day, game


def _attempts(table: Table, plan: Plan, entries: list[Entry]) -> Iterator[tuple[Occasion, Entry]]:
    """A table's single attempts in their order, each with the game that it is from."""
    by_line: dict[int, list[Entry]] = {}
    for entry in entries:
        if entry.is_attempt:
            by_line.setdefault(entry.line, []).append(entry)
    day_place, game_place = _occasion_places(table)
    # Of the rows that say the same, only the first has entries, so the others take those.
    cells_read = itemgetter(*places_read(plan))
    by_content: dict[object, list[Entry]] = {}
    for line, cells in rows_with_names(table, plan):
        day = "" if day_place is None else cells[day_place]
        game = "" if game_place is None else cells[game_place]
        for entry in by_content.setdefault(cells_read(cells), by_line.get(line, [])):
            yield Occasion(day, game), entry


def saved_log_in(contents: Contents) -> Everybody | None:
    """What a log that the scorekeeper saved says, or None for any other file.

    Our own file needs no guessing, so a player may be called Total, and a shot "hooks".
    """
    rows = contents.sheets[0].rows
    if len(rows) < 2 or rows[0][1] != LOG_TITLES:
        return None
    found = Everybody([], {}, {}, {}, {}, is_saved_log=True, reading="")
    games: dict[Occasion, list[Attempt]] = {}
    for line, cells in rows:
        if cells == LOG_TITLES:  # where logs were pasted together, the later copy of a game counts
            games = {}
        else:
            with on_line(line):
                _add_saved_row(found, games, cells)
    return found._replace(reading=_reading(found.people, found.paint, contents))


def _add_saved_row(found: Everybody, games: dict[Occasion, list[Attempt]], cells: Cells) -> None:
    """Add one row to what is `found`. `games` are those seen since the latest header."""
    padded = cells + ("",) * len(LOG_TITLES)
    who, shot, result, paint, day, number, game_id, note, *_ = padded
    if who not in found.people:
        found.people.append(label(who, "a player's name"))
    if shot not in found.paint:
        found.paint[label(shot, "a shot's name")] = in_paint(paint)
    made = OUTCOMES.get(result.casefold())
    if made is None:
        start = result or note.removeprefix(STARTS_AT)
        found.records[who, shot] = parse_chance(start, "the result", percentages=False)
        return
    occasion = Occasion(day, number, game_id)
    games.setdefault(occasion, []).append((who, shot, made))
    found.attempts[occasion] = games[occasion]
    if note.startswith(WON_BY):
        found.winners[occasion] = note.removeprefix(WON_BY)


def _reading(people: list[str], paint: dict[str, bool], contents: Contents) -> str:
    said = f"{counted(len(paint), 'shot')} ({sum(paint.values()) or 'none'} in the paint)"
    return account(f"{said} for {few(people, 8)}", contents.aside, contents.encoding)


def everybody_in(tables: list[Table], contents: Contents) -> Everybody:
    """Like `shots_in`, but no pair is chosen, so nobody and no shot is set aside."""
    tables, plans, people = planned(tables, contents.aside, None)
    entries: list[Entry] = []
    singly: list[tuple[Occasion, Entry]] = []
    for table, plan in zip(tables, plans, strict=True):
        found = table_entries(table, plan, set(people), contents.aside)
        entries += found
        singly += _attempts(table, plan, found)
    if not entries:
        raise InputError("there is no chance and no attempt in it")
    shots: dict[str, str] = {}  # each key's name, as it was first spelled
    paint: dict[str, bool] = {}
    for entry in entries:
        shot = shots.setdefault(entry.key, label(entry.shot, "a shot's name"))
        paint[shot] = entry.paint or paint.get(shot, False)
    records = {
        (people[who], shots[spot.first.key]): record
        for spot in gathered([entry for entry in entries if not entry.is_attempt])
        for who, record in spot.records.items()
    }
    attempts: dict[Occasion, list[Attempt]] = {}
    for occasion, entry in singly:
        attempt = people[same_name(entry.player)], shots[entry.key], entry.record.p == 1
        attempts.setdefault(occasion, []).append(attempt)
    names = [label(name, "a player's name") for name in people.values()]
    reading = _reading(names, paint, contents)
    return Everybody(
        names, paint, records, attempts, winners={}, is_saved_log=False, reading=reading
    )
