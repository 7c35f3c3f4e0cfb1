"""From the texts in a chapter's form, or in its address, to its parameters' cell.

A text only ever becomes a value in that cell, and never code.
"""

import ast
import difflib
import re
from typing import Any

from horsesense._display.output import caught
from horsesense.live.kit.panel import sentence
from horsesense.notebook import optional
from horsesense_book.page.errors import in_page_terms
from horsesense_book.page.values import check_kind, shown, typed

Values = dict[str, Any]


def _settings(source: str) -> dict[str, ast.expr]:
    """Where each parameter's value stands in the cell."""
    found = {}
    for line in ast.parse(source).body:
        match line:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value is not None:
                    found[name] = value
    return found


def _with_values(source: str, values: Values) -> str:
    """The cell with these values in place of its own. Its comments stay."""
    lines = source.split("\n")
    for name, old in _settings(source).items():
        if name in values:
            before, sign, rest = lines[old.lineno - 1].partition("=")
            written = ast.get_source_segment(source, old) or ""
            lines[old.lineno - 1] = before + sign + rest.replace(written, repr(values[name]), 1)
    return "\n".join(lines)


def _value(text: str, default: object) -> object:
    """A blank is the book's value, except that for a list it is an empty one."""
    if not text and not isinstance(default, list):
        return default
    value = optional(text) if default is None else typed(text, default)
    return shown(value) if isinstance(value, str) else value


def _complaint(values: Values, defaults: Values, checks: str) -> str:
    """What is wrong with these values. It is empty if nothing is."""
    try:
        if not checks:
            for name, value in values.items():
                check_kind(name, value, defaults[name])
        with caught(lambda *_: None):
            exec(checks, defaults | values)
    except Exception as error:  # a chapter's checks may raise anything
        return str(error) or type(error).__name__
    return ""


def _to_blame(complaint: str, values: Values, defaults: Values, checks: str) -> str:
    """The last of the values that the complaint depends on."""
    for name in reversed(values):
        others = {other: value for other, value in values.items() if other != name}
        if _complaint(others, defaults, checks) != complaint:
            return name
    return list(values)[-1]


def _for_form(complaint: str, name: str) -> str:
    """A complaint as a sentence to go under a field, where a file is chosen with a button."""
    if missing := re.fullmatch(r"cannot read (.*): No such file or directory", complaint):
        return f"This browser has no file called {missing[1]}. Choose it with the button."
    words = in_page_terms(complaint)
    if words.startswith(f"{name} "):  # a parameter's name must not gain a capital
        return words.removesuffix(".") + "."
    return sentence(words)


def _refusals(values: Values, defaults: Values, checks: str) -> dict[str, str]:
    """A reason for each bad value.

    The values are taken away one by one, until there is no complaint. A later complaint may come
    only of a value having been taken away, so it counts only if it names the value that it blames.
    """
    refused: dict[str, str] = {}
    rest = dict(values)
    while rest and (complaint := _complaint(rest, defaults, checks)):
        name = _to_blame(complaint, rest, defaults, checks)
        if not refused or complaint.startswith(f"{name} must be"):
            refused[name] = _for_form(complaint, name)
        del rest[name]
    return refused


def read(book: str, checks: str, texts: dict[str, str]) -> dict[str, Any]:
    """Read some texts as a chapter's parameters, whose own cell is `book`.

    The result has the ``texts`` that differ from the book's, tidied, and the cell's ``source`` with
    them. It says why any were ``refused``: of two that conflict, it is the later. For each name
    that is ``unknown`` it has the likeliest parameter, or None.
    """
    defaults = {name: ast.literal_eval(value) for name, value in _settings(book).items()}
    values = {}
    unknown = {}
    for name, text in texts.items():
        if name not in defaults:
            close = difflib.get_close_matches(name.lower(), defaults, n=1, cutoff=0.4)
            unknown[name] = close[0] if close else None
            continue
        value = _value(text.strip(), defaults[name])
        if value != defaults[name]:
            values[name] = value
    return {
        "texts": {name: shown(values[name]) for name in defaults if name in values},
        "source": _with_values(book, values),
        "refused": _refusals(values, defaults, checks),
        "unknown": unknown,
    }
