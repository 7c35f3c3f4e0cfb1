"""The commands derby and board."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from horsesense import InputError, derby
from horsesense._core.checks import items
from horsesense._core.words import commas
from horsesense._display.results import sheet_of
from horsesense.derby.rules import FEES
from horsesense.notebook import dollars, whole
from horsesense_book.cli.output import (
    Command,
    echo_json,
    echo_result,
    echo_table,
    json_option,
    option,
    reading_options,
)
from horsesense_book.writing import write_whole


def _scratch_options(command: Command) -> Command:
    """The options for the scratching, which both commands have."""
    count = option("--scratch-count N", "How many are scratched, 0 to 4.  [default: 4]", type=int)
    fees = option("--fees LIST", "Each scratch's fee, in bases.  [default: 1,2,3,4]")
    by = option("--scratch-by dice|cards", "How the scratches are picked.  [default: dice]")
    return count(fees(by(command)))


def _given_rules(scratch_count: int | None, **rules: Any) -> dict[str, Any]:
    """The rules that were given as options."""
    if scratch_count is not None:
        count = whole(scratch_count, "--scratch-count", 0, len(FEES))
        rules["fees"] = FEES[:count] if rules["fees"] is None else items(rules["fees"])
        if len(rules["fees"]) != count:
            raise InputError(f"--scratch-count is {count}, but --fees lists {len(rules['fees'])}")
    return {name: value for name, value in rules.items() if value is not None}


_BOARD_HELP = f"11 lanes, 6 to mirror, or a name: {commas(derby.BOARDS)}."


@click.command("derby")
@option("--board STEPS", f"{_BOARD_HELP}  [default: standard]")
@option("--base DOLLARS", "The unit of all fees.  [default: 0.25]")
@option("--scratches LIST", "The scratched horses in order, such as 7,3,10,9.")
@option("--rolls LIST", "The rolls so far, such as 7,4,6.")
@option("--rolls-file FILE", "A log of the rolls, typed or from the tracker.")
@reading_options
@option("--evening FILE", "An evening saved by the tracker: its last race, and the money.")
@_scratch_options
@option("--repeat-fee", "A repeat rolled while scratching costs its fee.", default=None)
@option("--decks N", "Decks of cards, 1 or 2.  [default: 1]", type=int)
@option("--race-starts lead|next", "Who rolls first after the scratches.  [default: lead]")
@option("--leftovers dealt|aside", "The cards that do not go round evenly.  [default: dealt]")
@json_option
def derby_command(
    scratches: str | None,
    rolls: str | None,
    rolls_file: str | None,
    reading: dict[str, Any],
    evening: str | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """Give each horse's exact chance, and the expected kitty.

    Without scratches, the answer is for a game that has not begun.
    """
    night = derby.evening_from(
        scratches, rolls, rolls_file, evening, **reading, **_given_rules(**rules)
    )
    game = night.games[-1]
    outlook = derby.forecast(game.race, aside=game.aside)
    if as_json:
        echo_json(_derby_json(night, outlook, with_money=bool(evening)))
        return
    if night.reading:
        click.echo(f"{night.reading}\n")
    if evening:
        click.echo(f"This is race {len(night.games)} of {len(night.games)} in the evening.\n")
    echo_result(outlook)
    _echo_money(night)


def _derby_json(night: derby.Evening, outlook: derby.Forecast, with_money: bool) -> dict[str, Any]:
    """The forecast for the evening's last race, and how that race and the evening stand."""
    game = night.games[-1]
    inputs = ("race", "aside", "players")
    found = {name: value for name, value in vars(outlook).items() if name not in inputs}
    if game.race.scratches or game.race.started:
        found["kitty"] = game.kitty
        found["winner"] = game.race.winner
    if night.reading:
        found["reading"] = night.reading
    if with_money:
        found["totals"] = {name: cents / 100 for name, cents in night.totals().items()}
        found["settlement"] = [
            {"from": payer, "to": payee, "amount": cents / 100}
            for payer, payee, cents in night.settlement()
        ]
    return found


def _echo_money(night: derby.Evening) -> None:
    """Print what each player has won or lost, and who pays whom."""
    if night.totals():
        echo_table(*sheet_of(night))
        click.echo()
    for payer, payee, cents in night.settlement():
        click.echo(f"{payer} pays {payee} {dollars(cents / 100)}")


@click.command("board")
@option("--max-steps N", "The longest lane to consider.", default=16)
@_scratch_options
@option("--board STEPS", f"Rate this board and do not search: {_BOARD_HELP}")
@option("--template FILE.svg", "Write the first board's drilling template.", type=Path)
@option("--length MM", "The template's distance from start to finish.")
@json_option
def board_command(
    max_steps: int, template: Path | None, length: Any, as_json: bool, **given: Any
) -> None:
    """Find the fairest mirrored board for each length of the longest lane."""
    rules = derby.Rules(**_given_rules(**given))
    search = given["board"] is None
    if template and template.suffix.lower() != ".svg":
        raise InputError(f"the template is an SVG file, so {template} must end in .svg")
    if length and not template:
        raise InputError("--length needs --template")
    boards = derby.fairest_boards(max_steps, rules) if search else [derby.Board.rated(rules)]
    if template:
        drawing = derby.drilling_template(replace(rules, board=boards[0].steps), length)
        write_whole(template, drawing.encode())
    if as_json:
        echo_json({"boards": [asdict(board) for board in boards], "exhaustive": search})
        return
    echo_result(boards if search else boards[0])
    if template:
        click.echo(f"\nWrote {template}")
