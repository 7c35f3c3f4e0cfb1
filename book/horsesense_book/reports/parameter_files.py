"""Parameters for reports, from the command line and from YAML."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from horsesense import InputError
from horsesense._core.checks import items
from horsesense._core.words import commas
from horsesense._io.files import located, read_text
from horsesense.notebook import optional

Values = dict[str, Any]

MAX_SETS = 1000

# What may be given in place of a file's name, as a tally of wins is.
_NUMBERS = re.compile(
    r"""
    \W* (\d+ [^\w./]+)+ \d+ \W*  # two or more, with no letter, dot or slash between them
    | \[\]                       # or an empty list
    """,
    re.VERBOSE,
)


def tidy(values: dict[Any, Any], files: Collection[str], folder: Path = Path()) -> Values:
    """Values as a notebook takes them. Those called `files` are found from `folder`."""
    result = {}
    for key, value in values.items():
        name = str(key).replace("-", "_")
        parts = value if isinstance(value, list) else [value]
        if any(isinstance(part, list | dict) for part in parts):
            raise InputError(f"{name} must be one value or a plain list of values")
        if name != "name":  # somebody may be called None
            value = None if value == "~" else optional(value)
        if name in files:
            value = _file_or_numbers(name, value, folder)
        result[name] = value
    return result


def _file_or_numbers(name: str, value: Any, folder: Path) -> Any:
    """The value of a parameter that names a file, with the way to that file from here."""
    if value in (None, ""):
        return value
    if _NUMBERS.fullmatch(str(value)):
        return commas(items(value))
    if not isinstance(value, str):
        raise InputError(f"{name} must be the name of a file, not {value}")
    return str(folder / Path(value).expanduser())


def take_name(values: Values) -> str:
    """Remove a set's `name`, which is for the report's head and is not a parameter."""
    name = values.pop("name", "")
    if isinstance(name, list):
        name = ", ".join(name)
    return " ".join(name.split())


def check_count(sets: list[Any]) -> None:
    """Refuse a list that is empty or too long."""
    if not 1 <= len(sets) <= MAX_SETS:
        raise InputError(f"a list needs 1 to {MAX_SETS:,} sets of parameters, not {len(sets):,}")


class _AsWritten(yaml.SafeLoader):
    """Keeps values as text, for the chapter to check. YAML would make 010 eight, and no false."""


for _kind in ("bool", "int", "float", "timestamp", "null"):
    _AsWritten.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def _refuse_repeats(node: yaml.Node | None) -> None:
    """YAML would silently keep the last of two values for one name."""
    sets = node.value if isinstance(node, yaml.SequenceNode) else [node]
    for mapping in sets:
        if not isinstance(mapping, yaml.MappingNode):
            continue
        seen = set()
        for key, _ in mapping.value:
            if str(key.value) in seen:
                raise InputError(f"line {key.start_mark.line + 1}: {key.value} is given twice")
            seen.add(str(key.value))


def _load(text: str) -> Any:
    """What YAML finds in the text. An empty file is a set with no parameters."""
    try:
        _refuse_repeats(yaml.compose(text, yaml.SafeLoader))
        return yaml.load(text, _AsWritten) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line} is not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(str(error).splitlines()[0]) from None


def read_parameters(
    path: Path, files: Collection[str], encoding: object = None
) -> Values | list[Values]:
    """One set of parameters, or a list of sets. Files named in it are relative to it."""
    text = read_text(path, encoding)
    with located(path):
        loaded = _load(text)
        if isinstance(loaded, dict):
            return tidy(loaded, files, path.parent)
        if not isinstance(loaded, list) or not all(isinstance(each, dict) for each in loaded):
            raise InputError('expected lines such as "name: value", or a list of such sets')
        check_count(loaded)
        return [tidy(each, files, path.parent) for each in loaded]
