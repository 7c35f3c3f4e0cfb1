"""All that a file says about everybody in it, with a log's attempts kept one by one."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from horsesense._core.checks import InputError, label
from horsesense._core.words import counted
from horsesense._io.cells import is_date, same_name
from horsesense._io.questions import account, few, on_line
from horsesense._io.sheets import Contents
from horsesense._io.tables import Table
from horsesense.horse.files.plan import Plan
from horsesense.horse.files.records import Entry, gathered, places_read, rows_with_names
from horsesense.horse.files.shots import planned, table_entries
from horsesense.horse.files.values import OUTCOMES, Record, in_paint, parse_chance

#: The titles of the log that the scorekeeper saves.
LOG_TITLES = ("player", "shot", "result", "paint", "date", "game", "id", "note")
#: How its notes begin: for a starting chance that holds no attempts, and for a game's last attempt.
STARTS_AT, WON_BY = "starts at ", "won by "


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
    attempts: dict[Occasion, list[tuple[str, str, bool]]]
    winners: dict[Occasion, str]
    is_saved_log: bool
    reading: str


def _attempts(table: Table, plan: Plan, entries: list[Entry]) -> Iterator[tuple[Occasion, Entry]]:
    titles, first = list(map(same_name, table.titles)), table.body[0][1]
    dated = (n for n, title in enumerate(titles) if title in ("date", "day") or is_date(first[n]))
    places = next(dated, None), titles.index("game") if "game" in titles else None
    by_line = dict[int, list[Entry]]()
    for entry in entries:
        if entry.is_attempt:
            by_line.setdefault(entry.line, []).append(entry)
    by_content = dict[object, list[Entry]]()  # only the first of the rows that are alike has any
    said = itemgetter(*places_read(plan))
    for line, cells in rows_with_names(table, plan):
        for entry in by_content.setdefault(said(cells), by_line.get(line, [])):
            yield Occasion(*("" if place is None else cells[place] for place in places)), entry


def saved_log_in(contents: Contents) -> Everybody | None:
    """Our own file needs no guessing, so a player may be called Total, and a shot "hooks"."""
    rows, width = contents.sheets[0].rows, len(LOG_TITLES)
    if len(rows) < 2 or rows[0][1] != LOG_TITLES:
        return None
    found = Everybody([], {}, {}, {}, {}, is_saved_log=True, reading="")
    games = dict[Occasion, list[tuple[str, str, bool]]]()
    for line, cells in rows:
        if cells == LOG_TITLES:  # where logs were pasted together, the later copy of a game counts
            games = {}
            continue
        who, shot, result, paint, *when, note = (*cells, *[""] * width)[:width]
        with on_line(line):
            if who not in found.people:
                found.people.append(label(who, "a player's name"))
            if shot not in found.paint:
                found.paint[label(shot, "a shot's name")] = in_paint(paint)
            if (made := OUTCOMES.get(result.casefold())) is None:
                start = result or note.removeprefix(STARTS_AT)
                found.records[who, shot] = parse_chance(start, "the result", percentages=False)
            else:
                found.attempts[Occasion(*when)] = game = games.setdefault(Occasion(*when), [])
                game.append((who, shot, made))
                if note.startswith(WON_BY):
                    found.winners[Occasion(*when)] = note.removeprefix(WON_BY)
    return found._replace(reading=_reading(found.people, found.paint, contents))


def _reading(people: list[str], paint: dict[str, bool], contents: Contents) -> str:
    said = f"{counted(len(paint), 'shot')} ({sum(paint.values()) or 'none'} in the paint)"
    return account(f"{said} for {few(people, 8)}", contents.aside, contents.encoding)


def everybody_in(tables: list[Table], contents: Contents) -> Everybody:
    """Like `shots_in`, but no pair is chosen, so nobody and no shot is set aside."""
    tables, plans, people = planned(tables, contents.aside, None)
    entries, singly = list[Entry](), list[tuple[Occasion, Entry]]()
    for table, plan in zip(tables, plans, strict=True):
        found = table_entries(table, plan, set(people), contents.aside)
        entries += found
        singly += _attempts(table, plan, found)
    if not entries:
        raise InputError("there is no chance and no attempt in it")
    shots, paint = dict[str, str](), dict[str, bool]()
    for entry in entries:
        shot = shots.setdefault(entry.key, label(entry.shot, "a shot's name"))
        paint[shot] = entry.paint or paint.get(shot, False)
    records = {
        (people[who], shots[spot.first.key]): record
        for spot in gathered([entry for entry in entries if not entry.is_attempt])
        for who, record in spot.records.items()
    }
    attempts = dict[Occasion, list[tuple[str, str, bool]]]()
    for occasion, entry in singly:
        attempt = people[same_name(entry.player)], shots[entry.key], entry.record.p == 1
        attempts.setdefault(occasion, []).append(attempt)
    names = [label(name, "a player's name") for name in people.values()]
    return Everybody(names, paint, records, attempts, {}, False, _reading(names, paint, contents))
