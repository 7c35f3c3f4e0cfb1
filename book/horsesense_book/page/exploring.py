"""What a chapter's page has to know of a panel, to tell whether the two show the same thing."""

import base64
from collections.abc import Iterable
from typing import Any

from horsesense.live.apps import find
from horsesense.live.kit.panel import File, Params
from horsesense_book.page.values import shown


def _text(value: object) -> object:
    if isinstance(value, File):
        return {"name": value.name, "data": base64.b64encode(value.text.encode()).decode()}
    return shown(value)


def shows(name: str, params: Params) -> dict[str, object]:
    """What would go in a chapter's form to match a panel: texts, and perhaps a file."""
    return {key: _text(value) for key, value in find(name).as_parameters(params).items()}


def start_of(name: str, params: Params, given: Iterable[str]) -> dict[str, Any]:
    """Where a chapter starts a panel: the ``settings`` that it gives, and what that ``shows``."""
    return {"settings": {key: params[key] for key in given}, "shows": shows(name, params)}
