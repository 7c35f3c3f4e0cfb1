"""A panel whose reader types data in: the site keeps that, and Undo brings back what it was."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from horsesense._core.checks import InputError
from horsesense._display.markup import Html, join, tag
from horsesense.live.kit.controls import button, row, undo_button
from horsesense.live.kit.panel import Action, Panel, Params
from horsesense.live.kit.undo import HISTORY, undone, with_step

_VERSION = 1
# What Undo calls two kinds of step.
_TYPING = "the typing"
_REPLACING = "the replacing"


def _latest_step(params: Params) -> str:
    """The label of the step that Undo would take back, if there is one."""
    return str(params["history"][-1][0]) if params["history"] else ""


def undo_row(params: Params, *more: Html) -> Html:
    """Undo, the button for the event ``clear``, and any more."""
    buttons = row(undo_button(_latest_step(params)), button("clear", "Clear"), more)
    warning = None
    if _latest_step(params) == _REPLACING and len(params["history"]) > 1:
        said = "A link or the chapter has replaced what was here. Undo brings that back."
        warning = tag("p", said, class_="hs-later")
    return join(buttons, tag("div", warning))


def _with_undo(panel: Panel, event: str, label: str, passing: Collection[str]) -> Action:
    """An action that answers an event as the panel does, and adds a step to the history."""

    def act(params: Params, value: object, *about: str) -> Params:
        after = panel.respond(params, ":".join([event, *about]), value)
        still_typing = not label and _latest_step(params) == _TYPING
        if still_typing and after[event].startswith(params[event]):
            return after
        return with_step(params, after, label or _TYPING, passing)

    return act


def _undo(params: Params, _: object) -> Params:
    return undone(params) if params["history"] else {}


def keeping(panel: Panel, names: tuple[str, ...], undoable: Mapping[str, str]) -> Panel:
    """A panel that stores the parameters with these `names`.

    `undoable` has the events that change them, each with its label for Undo. An event with an empty
    label is a field that is sent key by key. While that only adds text, its run of events is one
    step. A text that the panel `borrows` comes as the event ``borrowed``.
    """
    passing = [control.name for control in panel.controls if control.name not in names]

    def store(params: Params) -> dict[str, str]:
        kept = {name: params[name] for name in (*names, "history")}
        return {"data": json.dumps({"version": _VERSION, "params": kept})}

    def restore(params: Params, text: str, key: str) -> Params:
        if key == "borrowed":
            return panel.actions["borrowed"](params, text)
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            saved = json.loads(text)
            if saved["version"] == _VERSION:
                return kept_panel.changed(params, saved["params"])
        raise InputError("what this browser had saved could not be opened, and has been set aside")

    labels = {**undoable, "settings": _REPLACING}
    actions = {event: _with_undo(panel, event, label, passing) for event, label in labels.items()}
    kept_panel = replace(
        panel,
        controls=(*panel.controls, HISTORY),
        actions={**panel.actions, **actions, "undo": _undo, "restore": restore},
        store=store,
        unstored=tuple(passing),
    )
    return kept_panel
