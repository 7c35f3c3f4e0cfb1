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


def tidy(values: dict[Any, Any], files: Collection[str], folder: Path = Path()) -> Values:
    """Values as a notebook takes them. Those called `files` are found from `folder`."""
    result = {}
    for key, value in values.items():
        name = str(key).replace("-", "_")
        parts = value if isinstance(value, list) else [value]
        if any(isinstance(part, list | dict) for part in parts):
            raise InputError(f"{name} must be one value or a plain list of values")
        value = value if name == "name" else None if value == "~" else optional(value)
        if name in files and re.fullmatch(r"\W*(\d+[^\w./]+)+\d+\W*|\[\]", str(value)):
            value = commas(items(value))  # numbers, given in place of a file
        elif name in files and value not in (None, ""):
            if not isinstance(value, str):
                raise InputError(f"{name} must be the name of a file, not {value}")
            value = str(folder / Path(value).expanduser())
        result[name] = value
    return result


def take_name(values: Values) -> str:
    """Remove a set's `name`, which is for the report's head and is not a parameter."""
    name = values.pop("name", "")
    return " ".join((", ".join(name) if isinstance(name, list) else name).split())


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
    for mapping in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        seen = set()
        for key, _ in mapping.value if isinstance(mapping, yaml.MappingNode) else ():
            if str(key.value) in seen:
                raise InputError(f"line {key.start_mark.line + 1}: {key.value} is given twice")
            seen.add(str(key.value))


def read_parameters(
    path: Path, files: Collection[str], encoding: object = None
) -> Values | list[Values]:
    """One set of parameters, or a list of sets. Files named in it are relative to it."""
    text = read_text(path, encoding)
    with located(path):
        try:
            _refuse_repeats(yaml.compose(text, yaml.SafeLoader))
            loaded = yaml.load(text, _AsWritten) or None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"line {line} is not valid YAML: {error.problem}") from None
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise InputError(str(error).splitlines()[0]) from None
        if loaded is None or isinstance(loaded, dict):
            return tidy(loaded or {}, files, path.parent)
        if not isinstance(loaded, list) or not all(isinstance(each, dict) for each in loaded):
            raise InputError('expected lines such as "name: value", or a list of such sets')
        check_count(loaded)
        return [tidy(each, files, path.parent) for each in loaded]
