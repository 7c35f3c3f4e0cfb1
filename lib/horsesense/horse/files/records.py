"""Each player's record at each shot, whatever the table's shape."""

import re
from contextlib import suppress
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense._io.cells import is_figure, is_summary, line_named, same_name
from horsesense._io.files import located
from horsesense.horse.files.layout import Layout
from horsesense.horse.files.numbers import are_percentages
from horsesense.horse.files.players import two_of
from horsesense.horse.files.shape import Shape
from horsesense.horse.files.values import BLANK, Record, Source, in_paint


class Spot(NamedTuple):
    """A shot: where it is first named, whether it is in the paint, and each person's record."""

    line: int
    paint: bool
    records: dict[str, Record]


class _Entry(NamedTuple):
    line: int
    cells: list[str]
    source: Source
    person: str
    shot: str


def _entries(layout: Layout, shape: Shape) -> list[_Entry]:
    """One for each source in each row, with names as they are first spelled."""
    labels = [c for c in (shape.who, shape.shot) if c]
    entries, people, shots = [], dict[str, str](), dict[str, str]()
    summing = {cell for c in labels for cell in c.cells if is_summary(cell)}
    for line, cells in layout.body:
        names = [cells[c.index] for c in labels]
        valued = any(cells[source.main.index] for source in shape.sources.values())
        if summing.intersection(names) or not (valued or any(names)):
            layout.aside.extend([line_named(line, cells)] * any(map(is_figure, cells)))
            continue
        if not all(names):
            raise InputError(f"line {line} has nothing under {labels[names.index('')]}; fill it in")
        for owner, source in shape.sources.items():
            person, shot = (cells[c.index] if c else owner for c in (shape.who, shape.shot))
            person = people.setdefault(same_name(person), person)
            shot = shots.setdefault(same_name(shot), shot)
            entries.append(_Entry(line, cells, source, person, shot))
    return entries


def _refuse_doubts(layout: Layout, sources: list[Source], turned: bool) -> None:
    """Ask about a column that could be taken for one that is used, or is unlike the rest."""
    missed = [source.main for source in sources if source.main.role == "missed"]
    unsaid = [s for s in sources if s.main.is_whole and not (s.main.unit or s.counts_makes("1"))]
    for source in sources:
        for c in source.columns:
            layout.one_of([other for other in source.columns if other.role == c.role])
        c = source.main
        if missed == [c] and c.owner and "missed" not in c.title.casefold():
            words = {"for misses": "missed", "for makes": ""}
            answers = {a: {c: re.sub(r"(?i)miss(es)?", w, c.title)} for a, w in words.items()}
            raise layout.question(f"only {c} seems to count misses", answers)
        if turned and source in unsaid and unsaid != sources and not c.cells <= {"0", "1"}:
            answers = {"to skip it": {c: "-"}, "for percentages": {c: f"{c.title} %"}}
            raise layout.question(f"{c} has bare numbers, unlike the other shots", answers)


def _add(spot: Spot, entry: _Entry, new: Record, may_repeat: bool) -> None:
    if (old := spot.records.get(entry.person)) is None:
        spot.records[entry.person] = new
    elif old.tries is None or new.tries is None or not may_repeat:
        why = ", and only counts can be added up" * may_repeat
        raise InputError(f'the shot "{entry.shot}" is already on line {spot.line}{why}')
    else:
        tries, makes = old.tries + new.tries, round(old.p * old.tries + new.p * new.tries)
        spot.records[entry.person] = Record(makes / tries, tries)


def gather(layout: Layout, shape: Shape, wanted: object) -> tuple[tuple[str, str], dict[str, Spot]]:
    """The two players, and the shots. Other people's records are kept if they can be read."""
    entries, paint = _entries(layout, shape), shape.paint
    people = list(dict.fromkeys(entry.person for entry in entries))
    pair = two_of(people, wanted)
    if shape.who:
        layout.aside.extend(f"the player {other}" for other in people if other not in pair)
    # In a larger group, not everybody has tried everything.
    if len(shape.sources) > 1 and (shape.who or (len(people) > 2 and wanted)):
        entries = [e for e in entries if e.cells[e.source.main.index] not in BLANK]
    theirs = [entry for entry in entries if entry.person in pair]
    sources = list(dict.fromkeys(entry.source for entry in theirs))
    _refuse_doubts(layout, sources, turned=bool(shape.who))
    percentages = are_percentages(layout, [entry[:3] for entry in theirs], wanted is not None)
    may_repeat = bool(shape.who or layout.titled("other") or all(s.single for s in sources))
    for line, _ in () if shape.shot or sources[1:] else layout.notes:
        if layout.body[0][0] < line < layout.body[-1][0]:
            raise InputError(f'line {line} may start another shot; name them in a column, "shot"')
    found: dict[str, Spot] = {}
    for entry in theirs + [entry for entry in entries if entry.person not in pair]:
        with located(f"line {entry.line}") if entry.person in pair else suppress(InputError):
            record = entry.source.record(entry.cells, entry.person, percentages)
            painted = bool(paint and in_paint(entry.cells[paint.index]))
            spot = found.setdefault(entry.shot, Spot(entry.line, painted, {}))
            if painted != spot.paint:
                raise InputError(f'line {spot.line} disagrees on the paint for "{entry.shot}"')
            if record.tries != 0:
                _add(spot, entry, record, may_repeat)
    return pair, found
