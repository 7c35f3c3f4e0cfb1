"""What the site's worker calls.

A request is a JSON object, whose `kind` names one of `_ANSWERS` and whose other keys are that
function's arguments. The reply is its result, in JSON, or nothing if NumPy must come first.
"""

import functools
import json
import runpy
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from horsesense import live
from horsesense._display.markup import tag
from horsesense._display.output import show
from horsesense.live.apps import PANELS, find
from horsesense.live.kit.panel import Params
from horsesense.live.parts import settings_of
from horsesense.live.prepared import prepared
from horsesense_book.page import parameters
from horsesense_book.page.exploring import shows, start_of
from horsesense_book.page.fetching import Wanted, on_demand
from horsesense_book.page.running import Tell, keep_file, run, texts_in


def _settings(name: str, /, *parts: object, **given: object) -> None:
    """Stands in for `panel`: a chapter's call only says how to set the panel that is there."""
    given = settings_of(*parts) | given
    params = find(name).changed({}, given)
    extras = prepared(name, params)
    start = start_of(name, params | extras, [*given, *extras])
    show(tag("p", "Making another panel needs Jupyter.", data_start=json.dumps(start)))


def _use_pythons_own_cache() -> None:
    """Make `functools.cache` the one that is written in Python.

    The one in C, which readers would import, ends the browser's Python after 200 nested calls.
    """
    compiled = sys.modules["_functools"]
    sys.modules["_functools"] = None  # type: ignore[assignment]
    without_c = runpy.run_module("functools")
    sys.modules["_functools"] = compiled
    vars(functools)["_lru_cache_wrapper"] = without_c["_lru_cache_wrapper"]


def warm_up() -> None:
    """Fit Python to the page, and draw every panel once, for the worker's memory image to hold."""
    run(["import dataclasses, fractions, statistics"], lambda *_: None)
    for panel in PANELS.values():
        params = panel.changed({}, {})
        panel.finish(params)
        panel.page(params)
    vars(live)["panel"] = _settings  # a widget needs a kernel
    _use_pythons_own_cache()


def _events(
    panel: str, params: Params, events: list[dict[str, Any]], in_chapter: bool = False
) -> dict[str, Any]:
    """Apply some events to a panel's parameters, and draw the result."""
    found = find(panel)
    refused: dict[str, str] = {}
    errors = []
    for event in events:
        params, reasons = found.answer(params, event["name"], event["value"])
        refused |= reasons
        errors.append(reasons.get(event["name"], ""))  # a field shows its own reason
    return {
        "params": params,
        "html": found.page(params, " ".join(errors).strip()),
        "refused": refused,
        "shows": shows(panel, params) if in_chapter else None,
        "store": found.store(params) if found.store else {},
    }


def _work(panel: str, params: Params, error: str) -> dict[str, Any]:
    """Do a spell of a panel's slow work. The panel is drawn once there is none left."""
    found = find(panel)
    done = found.work(params)
    return {"done": done, "html": found.page(params, error) if done is None else None}


_ANSWERS: dict[str, Callable[..., object]] = {
    "events": _events,
    "work": _work,
    "run": run,
    "parameters": parameters.read,
    "texts": texts_in,
    "file": keep_file,
}


def handle(request: str, tell: Tell | None = None, fetched: bool = False) -> str | None:
    """Answer a request. Running cells `tell` the page of their output as it comes."""
    asked = json.loads(request)
    kind = asked.pop("kind")
    if kind == "run":
        asked["tell"] = tell
    with suppress(Wanted), on_demand(fetched=fetched):
        return json.dumps(_ANSWERS[kind](**asked))
    return None
