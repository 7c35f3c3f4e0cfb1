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


def shown(value: object) -> str:
    """A value as a person would type it."""
    if isinstance(value, str) and re.fullmatch(r"\[?[\d.%]+(,[\d.%]+){2,}\]?", value):
        value = value if re.fullmatch(r"\d+(,\d{3})+", value) else items(value)
    if isinstance(value, list | tuple):
        return ", ".join(map(shown, value)) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _decimal(text: str) -> float:
    if text.endswith("%"):
        return round(number(text[:-1], "", -100, 100) / 100, 15)
    return number(text, "", -1e15, 1e15)


def plain(value: object, default: object) -> object:
    """A value as a number or as true or false if it is one, or else as text."""
    if value is None:
        return None
    text, kind = shown(value), type(default)
    with suppress(InputError):
        if kind is bool or (default is None and text.lower() in ("true", "false", "yes", "no")):
            return flag(text, "")
        if kind is int or (kind in (float, type(None)) and re.fullmatch(r"\d+", text)):
            return whole(text, "", -(10**15), 10**15)
        if kind is float or (default is None and "," not in text):  # or it may be a list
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
