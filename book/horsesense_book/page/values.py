"""A parameter's value, to and from the text that a person types.

A report and the site's form both read text with this, so a link and its key have the same values.
"""

import ast
import re
from contextlib import suppress

from horsesense import InputError
from horsesense._core.checks import flag, items, refusal
from horsesense.notebook import number, whole

_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}
_LARGEST = 10**15
_TIGHT_LIST = re.compile(r"\[?[\d.%]+(,[\d.%]+){2,}\]?")  # three numbers or more, with no spaces
_THOUSANDS = re.compile(r"\d+(,\d{3})+")  # which looks like such a list


def shown(value: object) -> str:
    """A value as a person would type it."""
    if isinstance(value, str) and _TIGHT_LIST.fullmatch(value) and not _THOUSANDS.fullmatch(value):
        value = items(value)
    if isinstance(value, list | tuple):
        return ", ".join(map(shown, value)) or "none"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def _decimal(text: str) -> float:
    if text.endswith("%"):
        return round(number(text[:-1], "", -100, 100) / 100, 15)
    return number(text, "", -_LARGEST, _LARGEST)


def _kind_of(text: str, default: object) -> type:
    """What to read a text as. That is the type of its default, or else what it looks like."""
    if (default is None or type(default) is float) and text.isdecimal():
        return int
    if default is not None:
        return type(default)
    if text.lower() in ("true", "false", "yes", "no"):
        return bool
    return str if "," in text else float  # with a comma, it may be a list


def plain(value: object, default: object) -> object:
    """A value as a number or as true or false if it is one, or else as text."""
    if value is None:
        return None
    text = shown(value)
    kind = _kind_of(text, default)
    with suppress(InputError):
        if kind is bool:
            return flag(text, "")
        if kind is int:
            return whole(text, "", -_LARGEST, _LARGEST)
        if kind is float:
            return _decimal(text.strip())
    return text


def typed(value: object, default: object) -> object:
    """A value with text read as whatever its default is: a number, a switch or a list.

    Any other text is left for the chapter to read, or to refuse.
    """
    if isinstance(default, int | float):
        return plain(value, default)
    if isinstance(default, list) and isinstance(value, str):
        with suppress(ValueError, SyntaxError, TypeError):
            return [ast.literal_eval(entry) for entry in items(value)]
    return value


def check_kind(name: str, value: object, default: object) -> None:
    """For a chapter with no checks of its own: refuse text that `typed` could not read."""
    if isinstance(value, str) and type(default) in _KINDS:
        raise refusal(name, _KINDS[type(default)], value)
