"""Read a log of rolls as people type it, and write one."""

import re
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from horsesense._core.checks import InputError
from horsesense._core.words import commas, counted, listed
from horsesense._io.cells import Cells, Row, comma_list, is_figure
from horsesense._io.files import FilePath, located, read_bytes
from horsesense._io.questions import Question, account, also_skipping, line_named, skipping
from horsesense._io.sheets import Contents, chosen_sheets, file_contents, without_lines
from horsesense._io.tables import Table, split_at_headers, table_of, titled
from horsesense._io.workbooks import is_workbook
from horsesense.derby.files.evening import RULE_KEYS, game_to_dict
from horsesense.derby.files.roll_tables import is_header, is_in_rounds, table_rolls, which_column
from horsesense.derby.files.settings import Settings, is_setting, refuse_near_misses, split_settings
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

_COMMENT = re.compile(
    r"""(?x)
    (?:
        ^ \# (?! [,;\t] | \d+ [:.) ]+ \d\d? $ )  # at the start, but not a column "#" or "#3: 7"
      | \s \# (?! [,;\t\d] )                     # after a space, but not "Roll #," or "Roll #3"
      | (?<= \d [,;] ) \# [ ]                    # in a cell of its own after a number
    ) .*
    """
)
_BARE_ROLLS = re.compile(r"(?i)(rolls?)?(\W*\b\d\d?\b)+")
_MOST_NUMBERS = 10 * MAX_ROLLS  # a roll may come with its dice, its date and its time
_TOP_LINES = 50  # the lines among which a list of the scratches is looked for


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
    data = read_bytes(path)
    given = horses(scratches, "a scratch")
    with located(path), also_skipping(skip):
        _refuse_if_far_too_long(data)
        contents = without_lines(file_contents(data, encoding, sheet), skip)
        contents, setup = _without_setup(contents)
        ((_, rows),) = chosen_sheets(contents, _has_figure)
        aside = contents.aside
        lines = setup + _lines(rows, contents.separator, aside)
        if not lines:
            raise InputError("the log is empty")
        settings, lines = split_settings(lines)
        rolls, source = _rolls(lines, rows, columns, aside)
        if not (rolls or settings.values):
            raise InputError("no rolls were found")
        start = _start(settings, rules, given, [] if columns else lines)
        race = _with_rolls(start, rolls)
    said = counted(len(rolls), "roll")
    if rolls:
        said += f" from {source}"
    said += _settings_used(settings, rules, aside)
    return race, account(said, aside, contents.encoding)


def _refuse_if_far_too_long(data: bytes) -> None:
    """Stop before a huge text is parsed, by counting its numbers only as far as the limit."""
    beyond_the_limit = islice(re.finditer(rb"\d+", data), _MOST_NUMBERS, None)
    if not is_workbook(data) and any(beyond_the_limit):
        raise InputError(f"a race has at most {MAX_ROLLS:,} rolls, and this log is far longer")


def _has_figure(cells: Cells) -> bool:
    return any(map(is_figure, cells))


def _settings_used(settings: Settings, overriding: dict[str, Any], aside: list[str]) -> str:
    """The settings that applied, as the end of a sentence. The others are added to `aside`."""
    applied = []
    for key, line in settings.lines.items():
        if key in overriding:
            aside.append(f"{key} on line {line} (given another way)")
        else:
            applied.append(f"{key} from line {line}")
    return f", with {listed(applied)}" if applied else ""


def _without_setup(contents: Contents) -> tuple[Contents, Lines]:
    """A workbook less any sheet whose only numbers are settings, and the lines that give those."""
    if len(contents.sheets) < 2:
        return contents, []
    sheets = []
    setup: Lines = []
    for sheet in contents.sheets:
        lines = _lines(sheet.rows, contents.separator, [])
        numbered = [text for _, text in lines if re.search(r"\d", text)]
        if numbered and all(map(is_setting, numbered)):
            setup += [(line, text) for line, text in lines if is_setting(text)]
        else:
            sheets.append(sheet)
    if not sheets:
        return contents, []
    return contents._replace(sheets=sheets), setup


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
    kept = {line for line, _ in lines}
    rows = [(line, _without_comments(cells)) for line, cells in rows if line in kept]
    above, parts = split_at_headers(rows, is_header)
    if not parts:
        above, parts = _untitled_table(rows, columns)
    lines_above = lines[: len(above)]  # which is all of them, if there is no table
    refuse_near_misses(lines_above)
    if not parts:
        return _plain_rolls(lines, columns, aside)
    for line, text in lines_above:
        if _BARE_ROLLS.fullmatch(text):
            raise Question(f"line {line} has a roll above the header", skipping(line))
        aside.append(line_named(line, [text]))
    tables = titled([table_of(header, body) for (_, header), *body in parts], columns)
    found = [table_rolls(table, aside) for table in tables]
    _, first_source = found[0]
    return [roll for rolls, _ in found for roll in rolls], first_source


def _without_comments(cells: Cells) -> Cells:
    return tuple(re.sub(r"\s+#\s.*", "", cell) for cell in cells)


def _untitled_table(rows: list[Row], columns: object) -> tuple[list[Row], list[list[Row]]]:
    """Like `split_at_headers`, for rows of cells under a header with no known title, or none."""
    above = list(takewhile(lambda row: not _has_figure(row[1]), rows))
    body = rows[len(above) :]
    width = len(comma_list(columns or ""))
    if width > 1 and body and len(table_of((), body).titles) == width:
        no_header = (0, ())
        return above, [[no_header, *body]]
    if columns is None and above and len(body) > 1:
        line, header = above[-1]
        if is_in_rounds(Table(header, body)):
            titles = ("-",) + ("roll",) * (len(header) - 1)
            return above[:-1], [[(line, titles), *body]]
        if _is_header_of(above[-1], body):
            question = which_column(table_of(header, body))
            raise Question(f"line {line}: {question.args[0]}", question.answers | skipping(line))
    return rows, []


def _is_header_of(row: Row, body: list[Row]) -> bool:
    """Whether a row stands right above two that are as wide, and have several figures each."""
    line, titles = row
    first_line, _ = body[0]
    return first_line == line + 1 and all(
        len(cells) == len(titles) and sum(map(is_figure, cells)) > 1 for _, cells in body[:2]
    )


def _plain_rolls(lines: Lines, columns: object, aside: list[str]) -> tuple[Rolls, str]:
    """The rolls of a log that has no table, and the lines that they are on."""
    lines = without_marks(without_headings(lines, aside), aside)
    if columns is None:
        rolls = line_rolls(lines, aside)
    else:
        rolls, _ = table_rolls(_dealt_into_columns(lines, columns), aside)
    if not rolls:
        return [], ""
    first, _ = rolls[0]
    last, _ = rolls[-1]
    return rolls, f"line {first}" if first == last else f"lines {first} to {last}"


def _dealt_into_columns(lines: Lines, columns: object) -> Table:
    """Plain lines as a table, in which their numbers go under these titles in turn."""
    titles = tuple(comma_list(columns))
    body = []
    for line, text in lines:
        numbers = re.findall(r"\d+(?:\+\d+)?", text)
        for start in range(0, len(numbers), len(titles)):
            cells = numbers[start : start + len(titles)]
            blanks = [""] * (len(titles) - len(cells))
            body.append((line, (*cells, *blanks)))
    return Table(titles, body)


def _start(
    settings: Settings, overriding: dict[str, Any], given: tuple[int, ...], lines: Lines
) -> Race:
    """The race before its first roll, with the log's scratches or those that were `given`."""
    values = settings.values | overriding
    logged = values.pop("scratches", ())
    if given and given[: len(logged)] != logged:
        raise InputError(f"the log's scratches are {commas(logged)}, not {commas(given)}")
    rules = Rules(**values)
    if logged:
        with located(f"line {settings.lines['scratches']}"):
            start = Race(given or logged, rules=rules)
    else:
        start = Race(given, rules=rules)
        _refuse_unnamed_scratches(lines, given)
    # If the log gives the fees, too few scratches can only be a game that has just begun.
    if "fees" in settings.lines or "scratch_count" in settings.lines:
        return start
    return check_scratched(start)


def _refuse_unnamed_scratches(lines: Lines, scratches: tuple[int, ...]) -> None:
    """Ask about a line that has just the scratches, since it would be read as rolls."""
    as_written = [str(horse) for horse in scratches]
    for line, text in lines[:_TOP_LINES]:
        if re.split(r"\W+", text) == as_written:
            answers = skipping(line) | {"if they are rolls too": ("columns", ["roll"])}
            raise Question(f"line {line} has the scratches, without saying so", answers)


def _with_rolls(start: Race, rolls: Rolls) -> Race:
    if rolls and not (start.started or start.scratches):
        raise InputError("it does not list its scratches; give them as in --scratches 7,3,10,9")
    totals = tuple(roll for _, roll in rolls)
    finish = finishing_roll(start, totals)
    if start.started and finish < len(totals) <= MAX_ROLLS:
        line, _ = rolls[finish]
        raise another_race(rolls, line, "has a roll after the finish")
    return replace(start, rolls=totals)


def roll_log(race: Race) -> str:
    """A log that `read_race` reads back as this race."""
    saved = game_to_dict(Game(race))
    lines = []
    for key in (*RULE_KEYS, "scratches", "rolls"):
        value = saved[key]
        lines.append(f"{key}: {commas(value) if isinstance(value, list) else value}\n")
    return "".join(lines)
