"""The steps from tables to entries, which are the same for two players and for everybody."""

import re

from horsesense._io.cells import comma_list, is_figure, same_name
from horsesense._io.questions import column_named, line_named
from horsesense._io.tables import Table
from horsesense.horse.files.numbers import scaled, without_attempts_row
from horsesense.horse.files.plan import Plan, plan_of
from horsesense.horse.files.players import with_whole_names
from horsesense.horse.files.records import Entry, entries_of, places_read, players_in, without_sum

_UNIT = re.compile(r"\b(feet|ft|m|meters|metres|yards)\b")
_ROWS_LOOKED_AT = 200  # to tell whether a column that is not read has any figures


def planned(
    tables: list[Table], aside: list[str], players: object
) -> tuple[list[Table], list[Plan], dict[str, str]]:
    """The tables as they are read, a plan for each, and everybody in them by `same_name`."""
    tables = [with_whole_names(without_attempts_row(table, aside)) for table in tables]
    asked = set(map(same_name, comma_list(players)))
    plans = [plan_of(table, asked) for table in tables]
    people: dict[str, str] = {}
    for table, plan in zip(tables, plans, strict=True):
        for name in players_in(table, plan):
            people.setdefault(same_name(name), name)
    return tables, plans, people


def plan_for(playing: set[str], plan: Plan) -> Plan:
    """The plan without the columns of anybody who is not `playing`, by `same_name`."""
    if plan.player is not None or plan.is_log:
        return plan
    sources = {name: source for name, source in plan.sources.items() if same_name(name) in playing}
    return plan._replace(sources=sources)


def table_entries(table: Table, plan: Plan, playing: set[str], aside: list[str]) -> list[Entry]:
    """One table's entries. Its notes and its other figures are named in `aside`."""
    theirs = plan_for(playing, plan)
    sources = scaled(table, plan.sources, list(theirs.sources.values()))
    aside += _notes_to_name(table)
    aside += _columns_to_name(table, theirs)
    entries = list(entries_of(table, plan._replace(sources=sources), playing, aside))
    if plan.shot is not None:
        entries = _with_units(entries, table.titles[plan.shot])
    return entries if plan.is_log else without_sum(entries, aside)


def _notes_to_name(table: Table) -> list[str]:
    """The notes that could have been data: all but the headings above a table with no digit."""
    first_line, _ = table.body[0]
    return [
        line_named(line, cells)
        for line, cells in table.notes
        if line > first_line or re.search(r"\d", "".join(cells))
    ]


def _columns_to_name(table: Table, plan: Plan) -> list[str]:
    """The columns that are not read, if they have figures or a person has skipped them."""
    read = places_read(plan)
    rows = table.body[:_ROWS_LOOKED_AT]
    return [
        column_named(place, title)
        for place, title in enumerate(table.titles)
        if place not in read and (title == "-" or any(is_figure(cells[place]) for _, cells in rows))
    ]


def _with_units(entries: list[Entry], title: str) -> list[Entry]:
    """A shot that is named by its distance takes the unit from its column's `title`."""
    unit = _UNIT.search(title.casefold())
    if not unit:
        return entries
    return [
        entry._replace(shot=f"{entry.shot} {unit[0]}") if is_figure(entry.shot) else entry
        for entry in entries
    ]
