"""What the commands share: their options, and printing for a terminal or for a program."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

import click

from horsesense._core.words import aligned
from horsesense._display.output import plain_text
from horsesense._display.results import sentence_of, sheet_of

Command = Callable[..., Any]


def option(usage: str, words: str, *name: str, **settings: Any) -> Callable[[Command], Command]:
    """An option as its help shows it, such as ``--fees LIST``. One word alone is a flag.

    A `name` is that of the command's argument, where it differs from the option's.
    """
    flag, _, value = usage.partition(" ")
    if value:
        return click.option(flag, *name, help=words, metavar=value, **settings)
    return click.option(flag, *name, help=words, is_flag=True, **settings)


json_option = option("--json", "Print one JSON object, unrounded.", "as_json")
_READING_OPTIONS = (
    option("--columns TITLES", "Titles in place of the file's own; - skips a column."),
    option("--skip LINES", "Lines of the file to set aside, such as 8,12-15."),
    option("--sheet NAME", "The one sheet of a workbook to read."),
    option("--encoding NAME", "That of a text file, such as cp1250, if it is misread."),
)


def reading_options(command: Command) -> Command:
    """The options that answer questions about a file. The command gets them as `reading`."""

    @wraps(command)
    def gathered(**options: Any) -> Any:
        reading = {name: options.pop(name) for name in ("columns", "skip", "sheet", "encoding")}
        return command(reading=reading, **options)

    with_options: Command = gathered
    for add_option in reversed(_READING_OPTIONS):
        with_options = add_option(with_options)
    return with_options


def echo_json(result: dict[str, Any]) -> None:
    """Print a result, with null for what is infinite or undefined."""
    finite = json.loads(json.dumps(result), parse_constant=lambda _: None)
    click.echo(json.dumps(finite, indent=2))


def _as_printed(cell: object) -> str:
    """A cell in the spelling that the output will give it, which may be longer."""
    encoding = sys.stdout.encoding or "utf-8"
    return str(cell).encode(encoding, sys.stdout.errors or "strict").decode(encoding)


def echo_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Print a table after an empty line: its first column to the left, the others to the right."""
    click.echo()
    for line in aligned(map(_as_printed, row) for row in [header, *rows]):
        click.echo(line.rstrip())


def echo_result(result: Any) -> None:
    """Print a result's own sentence and table."""
    click.echo(plain_text(sentence_of(result)))
    echo_table(*sheet_of(result))


class NearestAscii:
    """Spells what the output's encoding lacks, as Windows' code page 1252 lacks a minus sign.

    Two names that would be spelt alike are kept apart by a number.
    """

    def __init__(self) -> None:
        self._names_by_spelling: dict[str, list[str]] = {}

    def __call__(self, error: UnicodeError) -> tuple[str, int]:
        from anyascii import anyascii

        assert isinstance(error, UnicodeEncodeError)
        lacking = error.object[error.start : error.end]
        spelling = anyascii(lacking) or "?"
        is_name = len(lacking) > 1 and lacking.isalpha()
        if is_name:
            alike = self._names_by_spelling.setdefault(spelling, [])
            if lacking not in alike:
                alike.append(lacking)
            if lacking != alike[0]:
                spelling += f"({alike.index(lacking) + 1})"
        return spelling, error.end
