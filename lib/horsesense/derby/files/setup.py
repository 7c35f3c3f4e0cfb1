"""A race from whichever of its descriptions a person gave."""

from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError
from horsesense._core.words import listed
from horsesense._io.files import FilePath
from horsesense.derby.files.evening import TABLE_KEYS, read_evening
from horsesense.derby.files.rolls import read_log
from horsesense.derby.files.throws import parse_rolls
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import Race, Rules, check_scratched


def evening_from(
    scratches: Any = None,
    rolls: Any = None,
    rolls_file: FilePath | None = None,
    evening: FilePath | None = None,
    *,
    columns: object = None,
    **rules: Any,
) -> Evening:
    """The evening given by scratches and rolls, by a log of rolls, or by a saved file.

    `rules` are fields of `Rules`; those that are None are not given. Descriptions that conflict,
    and a list of scratches that stops halfway, are refused. For a log, `columns` are titles in
    place of its own, and the result's ``reading`` says how it was read. With a saved evening,
    `race_starts` and `leftovers` settle all its races again under those rules.

    Examples
    --------
    >>> evening_from("7, 3, 10, 9", "3+4", base=0.10).games[-1].race.kitty
    4.1
    """
    rules = {name: value for name, value in rules.items() if value is not None}
    if columns is not None and rolls_file is None:
        raise InputError(f"the columns {columns} are for a log of rolls, and none is given")
    if evening is not None:
        customs = {name: rules.pop(name) for name in TABLE_KEYS if name in rules}
        others = {"scratches": scratches, "rolls": rolls, "rolls_file": rolls_file, **rules}
        if given := [name for name, value in others.items() if value is not None]:
            raise InputError(f"a saved evening has its own rules and rolls; omit {listed(given)}")
        games = read_evening(evening).games
        under = (replace(g.race, rules=replace(g.race.rules, **customs)) for g in games)
        return Evening(tuple(map(Game, under, (game.table for game in games))))
    if rolls_file is None:
        race = check_scratched(Race(scratches, parse_rolls(rolls), Rules(**rules)))
    elif rolls is None:
        race, reading = read_log(rolls_file, scratches, columns, rules)
        return Evening((Game(race),), reading=reading)
    else:
        raise InputError("give the rolls or a file of rolls, not both")
    return Evening((Game(race),))
