"""What the bare numbers of a table are: fractions, percentages, or counts out of so many."""

import re
from typing import NamedTuple

from horsesense._io.cells import DATE, is_summary
from horsesense._io.questions import Question, column_named, line_named
from horsesense._io.tables import Table
from horsesense.horse.files.titles import read_title
from horsesense.horse.files.values import BLANK, Source, bare, is_whole

_ATTEMPTS = re.compile(r"(?i)\b(attempts|taken|out of)\b|^(shots|tries)$")
_SHARES = re.compile(r"(?i)%|percent|\b(pct|rates?|accuracy|chances?)\b")
_OUT_OF = re.compile(
    r"(?<!\d )\bout of (\d{1,4})\b"  # "out of 10", but not "7 out of 10"
    r"|\b(\d{1,4}) (?:tries|attempts|shots) (?:\w+ )?(?:each|per)",  # "10 shots from each"
    re.IGNORECASE,
)
_YEAR = r"\b(19|20)\d\d\b"
_PERCENTAGE = r"\d+ ?%"
_NO_TOTALS = re.compile(f"{DATE}|{_YEAR}|{_PERCENTAGE}", re.IGNORECASE)
_USUAL_TOTALS = (10, 20, 25, 50, 100)
_SMALL = 30  # numbers that are all at most this are as likely to be counts as percentages


class _Scale(NamedTuple):
    """What bare numbers are. If they are neither percentages nor counts, they are fractions."""

    percentages: bool = False
    out_of: int | None = None


def without_attempts_row(table: Table, aside: list[str]) -> Table:
    """A first or last row whose label says that it gives the attempts goes into the titles."""
    for row in (table.body[0], table.body[-1]):
        line, cells = row
        label, *totals = filter(None, cells)
        if len(table.body) > 1 and _ATTEMPTS.search(label) and all(map(is_whole, totals)):
            titles = tuple(
                f"{title} out of {bare(cell):.0f}" if cell in totals else title
                for title, cell in zip(table.titles, cells, strict=True)
            )
            aside.append(f"{line_named(line, cells)}, which gave the attempts")
            return table._replace(titles=titles, body=[each for each in table.body if each != row])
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
    usual = _scale_of(table, playing, resting)
    known = {}
    for owner, source in sources.items():
        scale = usual
        if source in resting and not source.single:
            try:
                scale = _scale_of(table, [*playing, source], [])
            except Question:
                continue
        out_of = source.out_of or scale.out_of
        known[owner] = source._replace(percentages=scale.percentages, out_of=out_of)
    return known


def _scale_of(table: Table, sources: list[Source], others: list[Source]) -> _Scale:
    """What the sources' bare numbers are. An answer also covers the `others` that are like them."""
    found = {source: _bare_numbers(table, source) for source in sources}
    numbers = [number for own in found.values() for number in own if number is not None]
    # The largest number of each source whose title and size do not say what its numbers are.
    unsaid = {}
    for source, own in found.items():
        largest = max(filter(None, own), default=0)
        if largest >= 1 and source.role != "percent":
            unsaid[source] = largest
    most = max(unsaid.values(), default=0)
    fractions = [number for number in numbers if 0 < number < 1]
    if fractions and most > 1:
        raise _two_scales(table, sources, most, fractions[0])
    if not unsaid or any(number % 1 for number in numbers):
        return _Scale(percentages=max(numbers, default=0) > 1)
    alike = [s for s in others if all(n in range(101) for n in _bare_numbers(table, s))]
    is_mixed = any(None in own for own in found.values())
    return _whole_numbers(table, unsaid, alike, is_mixed)


def _two_scales(table: Table, sources: list[Source], large: float, fraction: float) -> Question:
    """The question for a table that has both a number above 1 and a fraction."""
    doubt = (
        f"{_where(table, sources, large)}, which must be a percentage, but "
        f"{_where(table, sources, fraction)}, which looks like a fraction"
    )
    titles = _titled(table, sources, "%")
    return Question(doubt, {"if all are percentages": table.retitling(titles)})


def _whole_numbers(
    table: Table, largest: dict[Source, float], alike: list[Source], is_mixed: bool
) -> _Scale:
    """The scale of bare whole numbers, which may be mixed with cells that are written otherwise."""
    most = max(largest.values())
    stated, mentioned = _numbers_in_notes(table)
    if len(stated) == 1 and stated[0] >= most:
        return _Scale(out_of=stated[0])
    if most == 1 and not is_mixed:
        return _Scale()
    totals = []
    if in_notes := next((number for number in stated + mentioned if number >= most), None):
        totals.append(in_notes)
    if most <= _SMALL or is_mixed or any(source.role in ("made", "missed") for source in largest):
        totals.append(next((total for total in _USUAL_TOTALS if total >= most), int(most)))
    _ask_whether_counts(table, [*largest, *alike], min(totals, default=None), is_mixed)
    return _Scale(percentages=True)


def _numbers_in_notes(table: Table) -> tuple[list[int], list[int]]:
    """The attempts that a table's notes state, as "out of 10" does, and their other numbers."""
    notes = [" ".join(cells) for _, cells in table.notes]
    notes.append(table.titles[0])  # as in "Spot (out of 25)"
    stated = set()
    mentioned: list[int] = []
    for note in notes:
        text = _NO_TOTALS.sub("", note)
        if _SHARES.search(text):
            continue
        if said := _OUT_OF.search(text):
            stated.add(int(said[1] or said[2]))
        else:
            mentioned += map(int, re.findall(r"\b\d{1,4}\b", text))
    return sorted(stated), mentioned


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
    table: Table, sources: list[Source], total: int | None, is_mixed: bool
) -> None:
    """Ask, if the numbers could be counts out of a likely `total`, or of a column such as Total."""
    answers = {}
    for place, title in enumerate(table.titles):
        if is_summary(title) and all(map(is_whole, table.column(place))):
            titles = _titled(table, sources, "") | {place: "attempts"}
            answers[f"for counts out of {column_named(place, title)}"] = table.retitling(titles)
    if total:
        titles = _titled(table, sources, f"out of {total}")
        answers[f"for counts out of, say, {total}"] = table.retitling(titles)
    if not answers:
        return
    answers["for percentages"] = table.retitling(_titled(table, sources, "%"))
    if is_mixed:
        answers["to skip such columns"] = table.retitling({s.main: "-" for s in sources})
    numbers = map(bare, table.column(sources[0].main))
    example = next(number for number in numbers if number)
    doubt = f"{_where(table, sources, example)}, which could be a percentage or a count"
    raise Question(doubt, answers)


def _where(table: Table, sources: list[Source], number: float) -> str:
    """The first line that has a number, in words."""
    line = next(
        line
        for line, cells in table.body
        if any(bare(cells[source.main]) == number for source in sources)
    )
    return f"line {line} has {number:g}"
