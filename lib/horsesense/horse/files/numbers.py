"""What the bare numbers of a table are: fractions, percentages, or counts out of so many."""

import re
from contextlib import suppress

from horsesense._io.cells import DATE, is_summary
from horsesense._io.questions import Question, column_named, line_named
from horsesense._io.tables import Table
from horsesense.horse.files.titles import read_title
from horsesense.horse.files.values import BLANK, Source, bare, is_whole

Scale = tuple[bool, int | None]  # whether they are percentages, or else what they are out of

_ATTEMPTS = r"(?i)\b(attempts|taken|out of)\b|^(shots|tries)$"
_SHARES = r"(?i)%|percent|\b(pct|rates?|accuracy|chances?)\b"
_OUT_OF = (
    r"(?i)(?<!\d )\bout of (\d{1,4})\b|\b(\d{1,4}) (?:tries|attempts|shots) (?:\w+ )?(?:each|per)"
)


def without_attempts_row(table: Table, aside: list[str]) -> Table:
    """A first or last row whose label says that it gives the attempts goes into the titles."""
    for row in (table.body[0], table.body[-1]):
        label, *rest = filter(None, row[1])
        if table.body[1:] and re.search(_ATTEMPTS, label) and all(map(is_whole, rest)):
            pairs = zip(table.titles, row[1], strict=True)
            titles = tuple(f"{t} out of {bare(n):.0f}" if n in rest else t for t, n in pairs)
            aside.append(f"{line_named(*row)}, which gave the attempts")
            return table._replace(titles=titles, body=[r for r in table.body if r != row])
    return table


def _bare_numbers(table: Table, source: Source) -> list[float | None]:
    """A source's different cells as bare numbers, with None for one that says what it is."""
    cells = set(table.column(source.main)) - BLANK
    return [None if source.counts_makes and is_whole(cell) else bare(cell) for cell in cells]


def scaled(table: Table, sources: dict[str, Source], playing: list[Source]) -> dict[str, Source]:
    """The sources, each knowing what its bare numbers are.

    A doubt about those that are `playing` is asked. Any other that is in doubt is left out.
    """
    resting = [source for source in sources.values() if source not in playing]
    playing = [source for source in playing if not source.single]
    usual, known = _scale_of(table, playing, resting), {}
    for owner, source in sources.items():
        with suppress(Question):
            is_own = source in resting and not source.single
            percentages, out_of = _scale_of(table, [*playing, source], []) if is_own else usual
            known[owner] = source._replace(percentages=percentages, out_of=source.out_of or out_of)
    return known


def _scale_of(table: Table, sources: list[Source], others: list[Source]) -> Scale:
    """What the sources' bare numbers are. An answer also covers the `others` that are like them."""
    found = {source: _bare_numbers(table, source) for source in sources}
    numbers = [number for own in found.values() for number in own if number is not None]
    largest = {source: max(filter(None, own), default=0) for source, own in found.items()}
    unsaid = {s: most for s, most in largest.items() if most >= 1 and s.role != "percent"}
    fractions = [number for number in numbers if 0 < number < 1]
    if fractions and (most := max(unsaid.values(), default=0)) > 1:
        doubt = (
            f"{_where(table, sources, most)}, which must be a percentage, but "
            f"{_where(table, sources, fractions[0])}, which looks like a fraction"
        )
        titles = _titled(table, sources, "%")
        raise Question(doubt, {"if all are percentages": table.retitling(titles)})
    if not unsaid or any(number % 1 for number in numbers):
        return max(numbers, default=0) > 1, None
    alike = [s for s in others if all(n in range(101) for n in _bare_numbers(table, s))]
    is_mixed = any(None in own for own in found.values())
    return _whole_numbers(table, unsaid, alike, is_mixed)


def _whole_numbers(
    table: Table, largest: dict[Source, float], alike: list[Source], is_mixed: bool
) -> Scale:
    """The scale of bare whole numbers, which may be mixed with cells that are written otherwise."""
    most, (stated, others) = max(largest.values()), _numbers_in_notes(table)
    if len(stated) == 1 and stated[0] >= most:
        return False, stated[0]
    if most == 1 and not is_mixed:
        return False, None
    totals = [number for number in stated + others if number >= most][:1]
    if most <= 30 or is_mixed or any(source.role in ("made", "missed") for source in largest):
        totals.append(next((n for n in (10, 20, 25, 50, 100) if n >= most), int(most)))
    _ask_whether_counts(table, [*largest, *alike], totals, is_mixed)
    return True, None


def _numbers_in_notes(table: Table) -> tuple[list[int], list[int]]:
    """The attempts that a table's notes state, as "out of 10" does, and their other numbers."""
    stated, others = set[int](), list[int]()
    for _, cells in (*table.notes, (0, table.titles[:1])):  # as in "Spot (out of 25)"
        text = re.sub(rf"(?i){DATE}|\b(19|20)\d\d\b|\d+ ?%", "", " ".join(cells))
        if re.search(_SHARES, text):
            continue
        if said := re.search(_OUT_OF, text):
            stated.add(int(said[1] or said[2]))
        else:
            others += map(int, re.findall(r"\b\d{1,4}\b", text))
    return sorted(stated), others


def _titled(table: Table, sources: list[Source], ending: str) -> dict[int, str]:
    """New titles for the sources' main columns."""
    titles = {}
    for source in sources:
        title = table.titles[source.main]
        if source.role == "chance":  # which would rule out a count
            title = read_title(title).owner or title
        titles[source.main] = f"{title} {ending}".strip()
    return titles


def _ask_whether_counts(
    table: Table, sources: list[Source], totals: list[int], is_mixed: bool
) -> None:
    """Ask, if the numbers could be counts out of some `totals`, or of a column such as Total."""
    answers = {}
    for place, title in enumerate(table.titles):
        if is_summary(title) and all(map(is_whole, table.column(place))):
            titles = _titled(table, sources, "") | {place: "attempts"}
            answers[f"for counts out of {column_named(place, title)}"] = table.retitling(titles)
    if totals:
        titles = _titled(table, sources, f"out of {min(totals)}")
        answers[f"for counts out of, say, {min(totals)}"] = table.retitling(titles)
    if answers:
        answers["for percentages"] = table.retitling(_titled(table, sources, "%"))
        if is_mixed:
            answers["to skip such columns"] = table.retitling({s.main: "-" for s in sources})
        first = next(number for _, c in table.body if (number := bare(c[sources[0].main])))
        doubt = f"{_where(table, sources, first)}, which could be a percentage or a count"
        raise Question(doubt, answers)


def _where(table: Table, sources: list[Source], number: float) -> str:
    """The first line that has a number, in words."""
    lines = (n for n, cells in table.body if any(bare(cells[s.main]) == number for s in sources))
    return f"line {next(lines)} has {number:g}"
