"""The rolls in a table."""

import re

from horsesense._core.checks import InputError
from horsesense._core.words import listed
from horsesense._io.cells import Cells, filled, is_figure, is_summary, refuse_formula
from horsesense._io.questions import Question, column_named, line_named, on_line, skipping
from horsesense._io.tables import Table, role_in
from horsesense.derby.files.throws import Lines, Rolls, another_race, rolls_on
from horsesense.derby.rules import DIE, HORSES

TITLES = {
    "roll": (
        *("roll", "rolls", "rolled", "dice roll", "throw"),
        *("total", "dice total", "sum", "result"),
    ),
    "dice": ("dice", "pair"),
    "die 1": ("die 1", "die1", "dice 1", "d1", "first die"),
    "die 2": ("die 2", "die2", "dice 2", "d2", "second die"),
    "race": ("race", "game", "race number", "game number"),
}
_PAIR = re.compile(r"\(?([1-6])[-,& ]+([1-6])\)?")  # two dice in one cell
_HEADING = re.compile(r"\D+\d.*")  # such as "Round 2"

_Source = list[int]  # the place of a column of rolls, or the places of two columns of dice


def is_header(cells: Cells) -> bool:
    """Whether a row titles a column of rolls, or two of dice, among others."""
    if filled(cells) < 2 or any(re.match(r"\d\d?\b", cell) for cell in cells):
        return False
    return any(role_in(TITLES, cell) in ("roll", "dice", "die 1") for cell in cells)


def is_in_rounds(table: Table) -> bool:
    """Whether each row is a round with a roll for each player. Some rolls are too high for dice."""
    entries = {cell for _, cells in table.body for cell in cells[1:] if cell}
    are_rolls = entries <= {str(horse) for horse in HORSES}
    could_be_dice = entries <= {str(face) for face in DIE}
    return table.titles[0].casefold() == "round" and are_rolls and not could_be_dice


def _counts_up(table: Table, place: int) -> bool:
    """Whether a column numbers the rows."""
    return table.column(place)[:2] in (["1"], ["1", "2"])


def _one_to_a_row(table: Table) -> Table:
    """Several columns that are all titled "roll" are read across, as players take turns."""
    places = [place for place, title in enumerate(table.titles) if title == "roll"]
    places = [place for place in places if not _counts_up(table, place)]
    if len(places) < 2:
        return table
    rolls = ((line, cells[place]) for line, cells in table.body for place in places)
    return Table(("roll",), [(line, (roll,)) for line, roll in rolls if roll])


def which_column(table: Table) -> Question:
    """The question for a table whose titles do not say where its rolls are."""
    skipped = dict.fromkeys(range(len(table.titles)), "-")
    places = [place for place in skipped if any(map(is_figure, table.column(place)))]
    answers = {}
    for place in places[-3:]:  # the rolls are likeliest to come last
        name = column_named(place, table.titles[place])
        answers[f"for {name}"] = table.retitling(skipped | {place: "roll"})
    if len(places) > 1:
        across = {place: "roll" for place in places if not _counts_up(table, place)}
        answers["for rolls across each row"] = table.retitling(skipped | across)
        answers["for dice"] = table.retitling(skipped | {places[-2]: "die 1", places[-1]: "die 2"})
    return Question("cannot tell which column holds the rolls", answers)


def _sources(table: Table) -> list[_Source]:
    """Each column, or pair of them, that gives the rolls. One that counts 1, 2, 3 does not."""
    roles = [role_in(TITLES, title) for title in table.titles]
    sources = []
    if "die 1" in roles and "die 2" in roles:
        sources.append([roles.index("die 1"), roles.index("die 2")])
    for place, role in enumerate(roles):
        if role in ("roll", "dice") and not _counts_up(table, place):
            sources.append([place])
    if not sources:
        raise which_column(table)
    return sources


def _rows_of_rolls(table: Table, used: list[int], aside: list[str]) -> Table:
    """The table without headings such as "Round 2", sums, and last rows that have no roll."""
    body = []
    for line, cells in table.body:
        is_heading = filled(cells) == 1 and _HEADING.fullmatch("".join(cells))
        if is_heading or is_summary(cells[0]):
            aside.append(line_named(line, cells))
        else:
            body.append((line, cells))
    while body:
        line, cells = body[-1]
        if any(cells[place] for place in used):
            break
        aside.append(line_named(line, cells))
        body.pop()
    return Table(table.titles, body)


def _is_scratch(cells: Cells) -> bool:
    return any(re.search(r"(?im)^scratch", cell) for cell in cells)


def _check_rows(table: Table, used: list[int]) -> None:
    """Stop at a second race, at a row that lacks its roll, and at rows that are scratches."""
    races = [place for place, title in enumerate(table.titles) if role_in(TITLES, title) == "race"]
    for line, cells in table.body:
        _, first_row = table.body[0]
        if any(cells[place] not in ("", first_row[place]) for place in races):
            raise another_race(table.body, line)
        with on_line(line):
            for place in used:
                refuse_formula(cells[place])
                if not cells[place]:
                    raise InputError(f'there is nothing under "{table.titles[place]}"')
    scratches = [line for line, cells in table.body if _is_scratch(cells)]
    if scratches:
        doubt = f"line {scratches[0]} is a scratch, and those are given with --scratches"
        raise Question(doubt, skipping(*scratches))


def _texts(table: Table, source: _Source, has_other_source: bool) -> Lines:
    """Each row's rolls. Two small numbers are dice, if the title or another column says so."""
    lines = [(line, "+".join(cells[place] for place in source)) for line, cells in table.body]
    if not lines or not all(_PAIR.fullmatch(text) for _, text in lines):
        return lines
    if has_other_source or role_in(TITLES, table.titles[source[0]]) == "dice":
        return [(line, _PAIR.sub(r"\1+\2", text)) for line, text in lines]
    doubt = f"line {lines[0][0]}: these numbers could be rolls, or the two dice of one"
    raise Question(doubt, {"for dice": table.retitling({source[0]: "dice"})})


def _titles_of(table: Table, source: _Source) -> str:
    return listed(f'"{table.titles[place]}"' for place in source)


def _which_source(table: Table, sources: list[_Source], line: int) -> Question:
    """The question for columns that disagree on this line. Each answer keeps just one source."""
    used = [place for source in sources for place in source]
    answers = {}
    for source in sources:
        skipped = {place: "-" for place in used if place not in source}
        answers[f"for {_titles_of(table, source)}"] = table.retitling(skipped)
    return Question(f"line {line}: the columns disagree on the roll", answers)


def table_rolls(table: Table, aside: list[str]) -> tuple[Rolls, str]:
    """The rolls, and the titles that they are under. All columns that give them must agree."""
    table = _one_to_a_row(table)
    sources = _sources(table)
    used = [place for source in sources for place in source]
    table = _rows_of_rolls(table, used, aside)
    _check_rows(table, used)
    readings = [rolls_on(_texts(table, source, len(sources) > 1)) for source in sources]
    rolls = readings[0]
    for other in readings[1:]:
        if differing := set(rolls) ^ set(other):
            raise _which_source(table, sources, min(line for line, _ in differing))
    for place, title in enumerate(table.titles):
        if place not in used and any(map(is_figure, table.column(place))):
            aside.append(column_named(place, title))
    return rolls, _titles_of(table, sources[0])
