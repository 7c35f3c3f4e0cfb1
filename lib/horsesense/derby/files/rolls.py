"""Read a log of rolls as people type it, and write one."""

import re
from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise
from typing import Any

from horsesense._core.checks import InputError
from horsesense._core.words import commas, counted, listed
from horsesense._io.cells import account, columns_option, is_figure, line_named, retitled
from horsesense._io.files import FilePath, located
from horsesense._io.sheets import Row, Rows, read_rows, refuse_longer, squared
from horsesense.derby.files.evening import RULE_KEYS, game_to_dict
from horsesense.derby.files.settings import Lines, refuse_near_misses, split_settings
from horsesense.derby.files.throws import Rolls, is_table_header, line_rolls, table_rolls
from horsesense.derby.money import Game
from horsesense.derby.rules import Race, Rules, check_scratched, finishing_roll, horses

_COMMENT = r"(?:^#(?![,;\t]|\d+[:.) ]+\d\d?$)|\s#(?![,;\t\d])).*"


def read_race(path: FilePath, scratches: Any = None, **rules: Any) -> Race:
    """The race in a log of rolls.

    Parameters
    ----------
    path : path
        The log. Lines such as ``scratches: 7, 3, 10, 9`` and ``base: 0.10`` in it set up the race.
    scratches : list of int, optional
        The scratches, if the log does not give them.
    **rules
        Fields of `Rules`, which take precedence over the log's.
    """
    return read_log(path, scratches, None, rules)[0]


def read_log(
    path: FilePath, scratches: Any, columns: object, rules: dict[str, Any]
) -> tuple[Race, str]:
    """The race, and a sentence on how it was read. `columns` are titles for a table's own."""
    found = read_rows(path, lambda cells: any(cell.isdigit() for cell in cells))
    given, aside = horses(scratches, "a scratch"), list(found.aside)
    with located(path):
        if not (lines := _lines(found, aside)):
            raise InputError("the log is empty")
        settings, places, lines = split_settings(lines)
        rolls, source = _rolls(lines, found.rows, columns, aside)
        logged = settings.pop("scratches", ())
        if given and logged and given != logged:
            raise InputError(f"the log's scratches are {commas(logged)}, not {commas(given)}")
        for line, text in () if logged or not given else lines:
            if re.split(r"\W+", text) == list(map(str, given)):
                raise InputError(f'line {line} needs "scratches:" or "rolls:" before it')
    house = Rules(**settings | rules)
    with located(f"{path}: line {places['scratches']}") if logged else nullcontext():
        start = Race(logged or given, rules=house)
    if "fees" not in settings:  # with them, a short list of scratches can only be a game just begun
        check_scratched(start)
    finish = finishing_roll(start, totals := tuple(roll for _, roll in rolls))
    late = start.started and finish < len(totals)
    with located(f"{path}: line {rolls[finish][0]}" if late else path):
        race = replace(start, rolls=totals)
    applied = [f"{key} from line {line}" for key, line in places.items() if key not in rules]
    aside += [f"{key} on line {places[key]} (given another way)" for key in places if key in rules]
    said = f"{counted(len(totals), 'roll')} {source}".strip()
    return race, account(said + (f", with {listed(applied)}" if applied else ""), aside)


def _lines(found: Rows, aside: list[str]) -> Lines:
    """Each row as text, without comments, rules across the page or quotation marks."""
    lines = []
    for line, cells in found.rows:
        text = found.separator.replace("|", ";").join(cells)
        if (comment := re.search(_COMMENT, text)) and re.search(r"\d", comment[0]):
            aside.append(f"the comment on {line_named(line, [comment[0].strip()])}")
        text = re.sub(rf"""{_COMMENT}|["'\ufeff\u200b]""", "", text).strip(" \t,;")
        if not re.fullmatch(r"sep=.?|[-=_*,;:\s]*", text):
            lines.append((line, text))
    return lines


def _rolls(lines: Lines, rows: list[Row], columns: object, aside: list[str]) -> tuple[Rolls, str]:
    """From a table if a row titles one, and otherwise from free lines."""
    left = {line for line, _ in lines}
    table = [(n, [re.sub(r"\s+#\s.*", "", c) for c in cells]) for n, cells in rows if n in left]
    titled = (i for i, (_, cells) in enumerate(table) if is_table_header(cells))
    at = next(titled, _untitled_table(table, rows, columns is not None))
    if at is None and columns is None:
        refuse_near_misses(lines)
        return line_rolls(lines, aside)
    refuse_near_misses(above := lines[: at or 0])
    if stray := [n for n, text in above if re.fullmatch(r"(\W*\b\d\d?\b)+", text)]:
        raise InputError(f"line {stray[0]} has a roll above the header; put # before it")
    aside += [line_named(line, [text]) for line, text in above if re.search(r"\d", text)]
    header = (0, []) if at is None else table[at]
    (_, titles), *body = squared([header, *(r for r in table[at or 0 :] if r[1] != header[1])])
    if columns is not None:
        return table_rolls(retitled(columns, len(titles)), body, aside)
    if not is_table_header(titles):
        skip = ["-"] * len(titles)
        ways = [[*skip[:c], "roll", *skip[c + 1 :]] for c in range(len(skip))][-3:]
        options = " or ".join(map(columns_option, [[*skip[2:], "die 1", "die 2"], *ways]))
        doubt = f"line {header[0]}: cannot tell which column holds the rolls"
        raise InputError(f"{doubt}; use {options}; or put # before it if it is a note")
    refuse_longer(header[1], table[at:])
    return table_rolls(titles, body, aside)


def _untitled_table(table: list[Row], rows: list[Row], given: bool) -> int | None:
    """A row of words that heads rows of its width, with no setting between."""
    for index, ((line, cells), (next_line, _)) in enumerate(pairwise(table[:50])):
        below = [row for _, row in table[index + 1 :]]
        wordy = not any(map(is_figure, cells)) and not any(line < n < next_line for n, _ in rows)
        numbers = all(len(r) == len(cells) and sum(map(str.isdigit, r)) > 1 for r in below)
        if wordy and (any(map(is_figure, below[0])) if given else below[1:] and numbers):
            return index
    return None


def roll_log(race: Race) -> str:
    """A log that `read_race` reads back as this race."""
    saved = game_to_dict(Game(race))
    values = ((key, saved[key]) for key in (*RULE_KEYS, "scratches", "rolls"))
    return "".join(f"{key}: {commas(v) if isinstance(v, list) else v}\n" for key, v in values)
