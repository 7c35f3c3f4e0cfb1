"""A panel whose reader types data in: the site keeps that, and Undo brings back what it was."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from horsesense._core.checks import InputError
from horsesense._display.markup import Html, join, tag
from horsesense.live.kit.controls import button, row, undo_button
from horsesense.live.kit.panel import Action, Panel, Params
from horsesense.live.kit.undo import HISTORY, undone, with_step

_VERSION = 1
_TYPING, _REPLACING = "the typing", "the replacing"


def _latest(params: Params) -> str:
    return str(params["history"][-1][0]) if params["history"] else ""


def undo_row(params: Params, *more: Html) -> Html:
    """Undo, the button for the event ``clear``, and any more."""
    replaced = _latest(params) == _REPLACING and len(params["history"]) > 1
    said = "A link or the chapter has replaced what was here. Undo brings that back."
    buttons = row(undo_button(_latest(params)), button("clear", "Clear"), more)
    return join(buttons, tag("div", tag("p", said, class_="hs-later") if replaced else None))


def keeping(panel: Panel, names: tuple[str, ...], undoable: Mapping[str, str]) -> Panel:
    """A panel that stores the parameters with these `names`.

    `undoable` has the events that change them, each with what Undo calls it. One that is called
    nothing is sent key by key, and a run of it that only adds text is one step. A text that the
    panel `borrows` comes as the event ``borrowed``.
    """
    passing = [control.name for control in panel.controls if control.name not in names]

    def with_undo(event: str, label: str) -> Action:
        def act(params: Params, value: object, *about: str) -> Params:
            after = panel.respond(params, ":".join([event, *about]), value)
            if not label and _latest(params) == _TYPING and after[event].startswith(params[event]):
                return after
            return with_step(params, after, label or _TYPING, passing)

        return act

    def store(params: Params) -> dict[str, str]:
        kept = {name: params[name] for name in (*names, "history")}
        return {"data": json.dumps({"version": _VERSION, "params": kept})}

    def restore(params: Params, text: str, key: str) -> Params:
        if key == "borrowed":
            return panel.actions["borrowed"](params, text)
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            if (saved := json.loads(text))["version"] == _VERSION:
                return kept_panel.changed(params, saved["params"])
        raise InputError("what this browser had saved could not be opened, and has been set aside")

    labels = {**undoable, "settings": _REPLACING}
    actions = {event: with_undo(event, label) for event, label in labels.items()}
    actions["undo"] = lambda params, _: undone(params) if params["history"] else {}
    kept_panel = replace(
        panel,
        controls=(*panel.controls, HISTORY),
        actions={**panel.actions, **actions, "restore": restore},
        store=store,
        unstored=tuple(passing),
    )
    return kept_panel
