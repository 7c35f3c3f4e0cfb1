"""A race from whichever of its descriptions a person gave."""

import re
from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError, items, optional, whole
from horsesense._core.words import listed
from horsesense._io.files import FilePath
from horsesense.derby.files.evening import TABLE_KEYS, read_evening
from horsesense.derby.files.rolls import read_log
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import HORSES, Race, Rules, as_rules, check_scratched


def evening_from(
    scratches: Any = None,
    rolls: Any = None,
    rolls_file: FilePath | None = None,
    evening: FilePath | None = None,
    *,
    columns: object = None,
    skip: object = None,
    sheet: object = None,
    encoding: object = None,
    **rules: Any,
) -> Evening:
    """The evening given by scratches and rolls, by a log of rolls, or by a saved file.

    `rules` are fields of `Rules`; those that are None are not given. Descriptions that conflict,
    and a list of scratches that stops halfway, are refused. For a log, `columns`, `skip`,
    `sheet` and `encoding` answer questions about it, and the result's ``reading`` says how it was
    read. With a saved evening, `race_starts` and `leftovers` settle all its races again under
    those rules.

    Examples
    --------
    >>> evening_from("7, 3, 10, 9", "3+4", base=0.10).games[-1].race.kitty
    4.1
    """
    # No fees, like no scratches, is something that can be given.
    rules = {name: value if name == "fees" else optional(value) for name, value in rules.items()}
    rules = {name: value for name, value in rules.items() if value is not None}
    rolls_file, evening = optional(rolls_file), optional(evening)
    options = {"columns": columns, "skip": skip, "sheet": sheet, "encoding": encoding}
    options = {name: value for name, value in options.items() if optional(value) is not None}
    if options and rolls_file is None:
        given = [f"{name} {value}" for name, value in options.items()]
        raise InputError(f"{listed(given)} needs a log of rolls, and none is given")
    if evening is not None:
        customs = {name: rules.pop(name) for name in TABLE_KEYS if name in rules}
        others = {"scratches": scratches, "rolls": rolls, "rolls_file": rolls_file, **rules}
        if given := [name for name, value in others.items() if value is not None]:
            raise InputError(f"a saved evening has its own rules and rolls; omit {listed(given)}")
        games = read_evening(evening).games
        under = (replace(g.race, rules=replace(g.race.rules, **customs)) for g in games)
        return Evening(tuple(map(Game, under, (game.table for game in games))))
    if rolls_file is None:
        race = check_scratched(Race(scratches, rolls, Rules(**rules)))
    elif rolls is None:
        race, reading = read_log(rolls_file, scratches, **options, **rules)
        return Evening((Game(race),), reading=reading)
    else:
        raise InputError("give the rolls or a file of rolls, not both")
    return Evening((Game(race),))


def tally_from(wins: Any, rules: Rules | None = None) -> tuple[dict[int, int], Rules]:
    """Each horse's wins and the rules: from eleven counts, or a saved evening, which has its own.

    Examples
    --------
    >>> tally_from("9, 2, 3, 1, 0, 2, 1, 3, 4, 5, 10")[0][12]
    10
    """
    if isinstance(wins, list | tuple) or not re.search(r"[^\W\d]", str(wins)):
        counts = [whole(count, "each of the wins", 0, 500) for count in items(wins)]
        if len(counts) not in (0, len(HORSES)):
            raise InputError(f"wins needs 11 counts, for horses 2 to 12, not {len(counts)}")
        return dict(zip(HORSES, counts or [0] * len(HORSES), strict=True)), as_rules(rules)
    races = [game.race for game in read_evening(wins).games]
    races = [race for race in races if race.winner] or races[-1:]
    if len({(r.rules.board, len(r.rules.fees), r.rules.scratch_by) for r in races}) > 1:
        raise InputError(f"{wins} mixes boards or ways of scratching; give the wins under one")
    return {horse: sum(race.winner == horse for race in races) for horse in HORSES}, races[0].rules
