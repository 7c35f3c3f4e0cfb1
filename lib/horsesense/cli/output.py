"""Answers for a terminal, or for a program."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from horsesense._core.words import aligned

Command = Callable[..., Any]


def option(usage: str, words: str, *name: str, **more: Any) -> Callable[[Command], Command]:
    """An option as its help shows it, such as ``--fees LIST``. One word alone is a flag."""
    flag, _, value = usage.partition(" ")
    more |= {"metavar": value} if value else {"is_flag": True}
    return click.option(flag, *name, help=words, **more)


json_option = option("--json", "Print one JSON object, unrounded.", "as_json")
columns_option = option("--columns TITLES", "Titles in place of the file's own; - skips a column.")


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def echo_json(result: dict[str, Any]) -> None:
    """Print a result, with null for what is infinite or undefined."""
    click.echo(json.dumps(_finite(result), indent=2))


def echo_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table after an empty line: its first column to the left, the others to the right."""
    click.echo("\n".join(["", *map(str.rstrip, aligned([header, *rows]))]))
