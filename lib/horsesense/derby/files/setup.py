"""A race from whichever of its descriptions a person gave."""

from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError, optional
from horsesense._core.words import listed
from horsesense._io.files import FilePath
from horsesense.derby.files.evening import TABLE_KEYS, read_evening
from horsesense.derby.files.rolls import read_log
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import Race, Rules, as_race, check_scratched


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
    example: Race | None = None,
    **rules: Any,
) -> Evening:
    """The evening given by scratches and rolls, by a log of rolls, or by a saved file.

    `rules` are fields of `Rules`; those that are None are not given. Descriptions that conflict,
    and a list of scratches that stops halfway, are refused. For a log, `columns`, `skip`,
    `sheet` and `encoding` answer questions about it, and the result's ``reading`` says how it was
    read. With a saved evening, `race_starts` and `leftovers` settle all its races again under
    those rules. With no scratches and no file, an `example` race lends its own scratches, and its
    rolls too unless there are others or the board is another.

    Examples
    --------
    >>> evening_from("7, 3, 10, 9", "3+4", base=0.10).games[-1].race.kitty
    4.1
    """
    # No fees, like no scratches, is something that can be given.
    rules = {name: value if name == "fees" else optional(value) for name, value in rules.items()}
    rules = {name: value for name, value in rules.items() if value is not None}
    scratches, rolls, rolls_file, evening = map(optional, (scratches, rolls, rolls_file, evening))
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
    if example and scratches is None and rolls_file is None:
        scratches = as_race(example).scratches[: len(Rules(**rules).fees)]
        if rolls is None and "board" not in rules:
            rolls = example.rolls
    if rolls_file is None:
        race = check_scratched(Race(scratches, rolls, Rules(**rules)))
    elif rolls is None:
        race, reading = read_log(rolls_file, scratches, **options, **rules)
        return Evening((Game(race),), reading=reading)
    else:
        raise InputError("give the rolls or a file of rolls, not both")
    return Evening((Game(race),))
