"""Read a log of rolls as people type it, and write one."""

import re
from dataclasses import replace
from itertools import islice
from typing import Any

from horsesense._core.checks import InputError
from horsesense._core.words import commas, counted, listed
from horsesense._io.cells import Row, comma_list, is_figure
from horsesense._io.files import FilePath, located, read_bytes
from horsesense._io.questions import Question, account, also_skipping, line_named, skipping
from horsesense._io.sheets import Contents, chosen_sheets, file_contents, without_lines
from horsesense._io.tables import Table, split_at_headers, table_of, titled
from horsesense._io.workbooks import is_workbook
from horsesense.derby.files.evening import RULE_KEYS, game_to_dict
from horsesense.derby.files.roll_tables import is_header, is_in_rounds, table_rolls, which_column
from horsesense.derby.files.settings import is_setting, refuse_near_misses, split_settings
from horsesense.derby.files.throws import (
    Lines,
    Rolls,
    another_race,
    line_rolls,
    without_headings,
    without_marks,
)
from horsesense.derby.money import Game
from horsesense.derby.rules import MAX_ROLLS, Race, Rules, check_scratched, finishing_roll, horses

_COMMENT = re.compile(r"(?:^#(?![,;\t]|\d+[:.) ]+\d\d?$)|\s#(?![,;\t\d])|(?<=\d[,;])# ).*")
_MOST_NUMBERS = 10 * MAX_ROLLS  # a roll may come with its dice, its date and its time


def read_race(path: FilePath, scratches: Any = None, **rules: Any) -> Race:
    """The race in a log of rolls.

    Parameters
    ----------
    path : path
        The log. Lines such as ``scratches: 7, 3, 10, 9`` and ``base: 0.10`` in it set up the race.
    scratches : list of int, optional
        The scratches, if the log does not give them.
    **rules
        Fields of `Rules`, which take precedence over the log's. Also `columns`, `skip`, `sheet`
        and `encoding`, which answer questions about the log as they do for `horse.read_shots`.
    """
    return read_log(path, scratches, **rules)[0]


def read_log(
    path: FilePath,
    scratches: Any,
    *,
    columns: object = None,
    skip: object = None,
    sheet: object = None,
    encoding: object = None,
    **rules: Any,
) -> tuple[Race, str]:
    """The race, and a sentence on how it was read."""
    data, given = read_bytes(path), horses(scratches, "a scratch")
    with located(path), also_skipping(skip):
        if not is_workbook(data) and any(islice(re.finditer(rb"\d+", data), _MOST_NUMBERS, None)):
            raise InputError(f"a race has at most {MAX_ROLLS:,} rolls, and this log is far longer")
        contents = without_lines(file_contents(data, encoding, sheet), skip)
        contents, setup = _without_setup(contents)
        ((_, rows),) = chosen_sheets(contents, lambda cells: any(map(is_figure, cells)))
        aside = contents.aside
        if not (lines := setup + _lines(rows, contents.separator, aside)):
            raise InputError("the log is empty")
        settings, places, lines = split_settings(lines)
        rolls, source = _rolls(lines, rows, columns, aside)
        if not (rolls or settings):
            raise InputError("no rolls were found")
        start = _start(settings | rules, given, places, [] if columns else lines)
        race = _with_rolls(start, rolls)
    said = counted(len(rolls), "roll") + (f" from {source}" if rolls else "")
    if applied := [f"{key} from line {line}" for key, line in places.items() if key not in rules]:
        said += f", with {listed(applied)}"
    aside += [f"{key} on line {places[key]} (given another way)" for key in places if key in rules]
    return race, account(said, aside, contents.encoding)


def _without_setup(contents: Contents) -> tuple[Contents, Lines]:
    """A workbook less any sheet whose only numbers are settings, and the lines that give those."""
    if len(contents.sheets) < 2:
        return contents, []
    sheets, setup = [], Lines()
    for sheet in contents.sheets:
        lines = _lines(sheet.rows, contents.separator, [])
        numbered = [text for _, text in lines if re.search(r"\d", text)]
        if numbered and all(map(is_setting, numbered)):
            setup += [(line, text) for line, text in lines if is_setting(text)]
        else:
            sheets.append(sheet)
    return (contents._replace(sheets=sheets), setup) if sheets else (contents, [])


def _lines(rows: list[Row], separator: str, aside: list[str]) -> Lines:
    """Each row as text, without its comment."""
    lines = []
    for line, cells in rows:
        text = separator.replace("|", ";").join(cells)
        if comment := _COMMENT.search(text):
            text = text[: comment.start()]
            if re.search(r"\d", comment[0]):
                aside.append(f"the comment on {line_named(line, [comment[0].strip()])}")
        if text := text.replace('"', "").strip(" \t,;"):
            lines.append((line, text))
    return lines


def _rolls(lines: Lines, rows: list[Row], columns: object, aside: list[str]) -> tuple[Rolls, str]:
    """The rolls and where they came from: a table if there is one, and otherwise plain lines."""
    kept = dict(lines)
    rows = [(n, tuple(re.sub(r"\s+#\s.*", "", c) for c in cells)) for n, cells in rows if n in kept]
    above, parts = split_at_headers(rows, is_header)
    if not parts:
        above, parts = _untitled_table(rows, columns)
    refuse_near_misses(lines[: len(above)])
    if not parts:
        lines = without_marks(without_headings(lines, aside), aside)
        rolls = line_rolls(lines, aside) if columns is None else _dealt(lines, columns, aside)
        first, last = (rolls[0][0], rolls[-1][0]) if rolls else (0, 0)
        return rolls, f"line {first}" if first == last else f"lines {first} to {last}"
    for line, text in lines[: len(above)]:
        if re.fullmatch(r"(?i)(rolls?)?(\W*\b\d\d?\b)+", text):
            raise Question(f"line {line} has a roll above the header", skipping(line))
        aside.append(line_named(line, [text]))
    tables = titled([table_of(header, body) for (_, header), *body in parts], columns)
    found = [table_rolls(table, aside) for table in tables]
    return [roll for rolls, _ in found for roll in rolls], found[0][1]


def _untitled_table(rows: list[Row], columns: object) -> tuple[list[Row], list[list[Row]]]:
    """Like `split_at_headers`, for rows of cells under a header with no known title, or none."""
    start = next((i for i, (_, cells) in enumerate(rows) if any(map(is_figure, cells))), len(rows))
    body, width = rows[start:], len(comma_list(columns or ""))
    if width > 1 and body and len(table_of((), body).titles) == width:
        return rows[:start], [[(0, ()), *body]]
    if columns is None and start and body[1:]:
        line, header = rows[start - 1]
        if is_in_rounds(Table(header, body)):
            return rows[: start - 1], [[(line, ("-", *["roll"] * (len(header) - 1))), *body]]
        is_table = all(len(c) == len(header) and sum(map(is_figure, c)) > 1 for _, c in body[:2])
        if is_table and line + 1 == body[0][0]:
            question = which_column(table_of(header, body))
            raise Question(f"line {line}: {question.args[0]}", question.answers | skipping(line))
    return rows, []


def _dealt(lines: Lines, columns: object, aside: list[str]) -> Rolls:
    """The rolls on plain lines, whose numbers go under these titles in turn."""
    titles, body = tuple(comma_list(columns)), []
    for line, text in lines:
        numbers = re.findall(r"\d+(?:\+\d+)?", text)
        for start in range(0, len(numbers), len(titles)):
            cells = numbers[start : start + len(titles)]
            body.append((line, (*cells, *[""] * (len(titles) - len(cells)))))
    return table_rolls(Table(titles, body), aside)[0]


def _start(
    settings: dict[str, Any], given: tuple[int, ...], places: dict[str, int], lines: Lines
) -> Race:
    """The race before its first roll, with the log's scratches or those that were `given`."""
    logged = settings.pop("scratches", ())
    if given and given[: len(logged)] != logged:
        raise InputError(f"the log's scratches are {commas(logged)}, not {commas(given)}")
    rules = Rules(**settings)
    if logged:
        with located(f"line {places['scratches']}"):
            start = Race(given or logged, rules=rules)
    else:
        start = Race(given, rules=rules)
        for line, text in lines[:50]:
            if re.split(r"\W+", text) == list(map(str, given)):
                answers = skipping(line) | {"if they are rolls too": ("columns", ["roll"])}
                raise Question(f"line {line} has the scratches, without saying so", answers)
    # If the log gives the fees, too few scratches can only be a game that has just begun.
    return start if "fees" in places or "scratch_count" in places else check_scratched(start)


def _with_rolls(start: Race, rolls: Rolls) -> Race:
    if rolls and not (start.started or start.scratches):
        raise InputError("it does not list its scratches; give them as in --scratches 7,3,10,9")
    totals = tuple(roll for _, roll in rolls)
    finish = finishing_roll(start, totals)
    if start.started and finish < len(totals) <= MAX_ROLLS:
        raise another_race(
            rolls[0][0], rolls[finish][0], rolls[-1][0], "has a roll after the finish"
        )
    return replace(start, rolls=totals)


def roll_log(race: Race) -> str:
    """A log that `read_race` reads back as this race."""
    saved = game_to_dict(Game(race))
    values = ((key, saved[key]) for key in (*RULE_KEYS, "scratches", "rolls"))
    return "".join(f"{key}: {commas(v) if isinstance(v, list) else v}\n" for key, v in values)
