"""A race from whichever of its descriptions a person gave."""

from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError, optional
from horsesense._core.words import listed
from horsesense._io.files import FilePath
from horsesense.derby.files.evening import read_evening
from horsesense.derby.files.rolls import read_log
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import SETTLING_RULES, Race, Rules, as_race, check_scratched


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
    read. With a saved evening, a rule that changes only who pays, such as `leftovers`, settles all
    its races again. With no scratches and no file, an `example` race lends its own scratches, and
    its rolls too unless there are others or the board is another.

    Examples
    --------
    >>> evening_from("7, 3, 10, 9", "3+4", base=0.10).games[-1].race.kitty
    4.1
    """
    scratches, rolls, rolls_file, evening = map(optional, (scratches, rolls, rolls_file, evening))
    rules = _given_rules(rules)
    answers = {"columns": columns, "skip": skip, "sheet": sheet, "encoding": encoding}
    answers = {name: value for name, value in answers.items() if optional(value) is not None}
    if answers and rolls_file is None:
        given = [f"{name} {value}" for name, value in answers.items()]
        raise InputError(f"{listed(given)} needs a log of rolls, and none is given")

    if evening is not None:
        _refuse_beside_evening(scratches=scratches, rolls=rolls, rolls_file=rolls_file, **rules)
        return _settled_under(read_evening(evening), rules)
    if rolls_file is not None:
        if rolls is not None:
            raise InputError("give the rolls or a file of rolls, not both")
        race, reading = read_log(rolls_file, scratches, **answers, **rules)
        return Evening((Game(race),), reading=reading)
    if example and scratches is None:
        scratches = as_race(example).scratches[: len(Rules(**rules).fees)]
        if rolls is None and "board" not in rules:
            rolls = example.rolls
    race = check_scratched(Race(scratches, rolls, Rules(**rules)))
    return Evening((Game(race),))


def _given_rules(rules: dict[str, Any]) -> dict[str, Any]:
    """The rules that are not left blank. An empty list of fees is a rule, though: no scratches."""
    values = {name: value if name == "fees" else optional(value) for name, value in rules.items()}
    return {name: value for name, value in values.items() if value is not None}


def _refuse_beside_evening(**others: object) -> None:
    given = [name for name, value in others.items() if value is not None]
    if conflicting := [name for name in given if name not in SETTLING_RULES]:
        raise InputError(f"a saved evening has its own rules and rolls; omit {listed(conflicting)}")


def _settled_under(evening: Evening, changes: dict[str, Any]) -> Evening:
    """The same throws and cards, with these changes to the rules of every race."""
    games = []
    for game in evening.games:
        race = replace(game.race, rules=replace(game.race.rules, **changes))
        games.append(Game(race, game.table))
    return Evening(tuple(games))
