"""A panel as an ipywidgets widget."""

import json
from functools import cache
from typing import Any

import anywidget
import traitlets

from horsesense._display.markup import Html, join, tag
from horsesense._display.output import emit, plain_text, show
from horsesense._display.site import LOCAL_ADDRESS
from horsesense.live.apps import find
from horsesense.live.embed import panel_css, still_html, widget_script
from horsesense.live.kit.panel import Params
from horsesense.live.parts import settings_of
from horsesense.live.prepared import prepared

# Reopened without its kernel, a widget is an error message. Its stored answer stands in for it.
_LOST_WIDGET = (
    ".jp-OutputArea:has(.hs-stored) .jp-OutputArea-child:has(.jupyter-widgets)"
    ":not(:has(.jupyter-widgets *)){display:none}"
)


class _Widget(anywidget.AnyWidget):
    """A panel in Jupyter. `_widget_class` adds a trait for each of the panel's parameters."""

    _esm = widget_script()
    _css = panel_css()
    _name = traitlets.Unicode().tag(sync=True)
    _title = traitlets.Unicode().tag(sync=True)
    _site = traitlets.Unicode(LOCAL_ADDRESS).tag(sync=True)
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, name: str, params: Params, given: list[str]) -> None:
        self._panel = find(name)
        self._given = given  # the parameters that the caller chose
        self._error = ""  # why the latest event was refused
        self._setting = True  # whether the values that are being set have been checked already
        super().__init__(
            _name=name, _title=self._panel.title, _view={"html": self._panel.page(params)}, **params
        )
        self._setting = False
        self.observe(self._on_change, list(params))
        self.on_msg(self._on_event)

    def _params(self) -> Params:
        return {control.name: getattr(self, control.name) for control in self._panel.controls}

    def checked(self, proposal: Any) -> Any:
        """The value to keep when a program sets one trait."""
        if self._setting:
            return proposal.value
        name = proposal.trait.name
        return self._panel.changed(self._params(), {name: proposal.value})[name]

    def _set(self, params: Params) -> None:
        """Set all the traits at once, to parameters that have been checked."""
        self._setting = True  # the values are valid together, but may not be one at a time
        try:
            with self.hold_trait_notifications():
                for name, value in (params | prepared(self._name, params)).items():
                    setattr(self, name, value)
        finally:
            self._setting = False

    def _on_change(self, change: Any) -> None:
        """A program has set one trait, which may force changes of the others."""
        if not self._setting:
            self._set(self._panel.changed(self._params(), {change.name: change.new}))
            self._view = {**self._view, "html": self._panel.page(self._params())}
            self._error = ""

    def _on_event(self, _: object, event: dict[str, Any], __: object) -> None:
        """Answer the front end. A message without a name asks for a spell of slow work."""
        if "name" not in event:
            self._work()
            return
        # The front end waits for an answer, so it gets one even if the panel raises an exception.
        refused = {event["name"]: "Python failed on that input; nothing was changed."}
        try:
            params, refused = self._panel.answer(self._params(), event["name"], event["value"])
            self._set(params)
        finally:
            self._error = refused.get(event["name"], "")
            html = self._panel.page(self._params(), self._error)
            self._view = {"html": html, "answered": event["id"], "refused": refused}

    def _work(self) -> None:
        done = self._panel.work(self._params())
        if done is None:  # a job has finished, so there is more to show
            self._view = {**self._view, "html": self._panel.page(self._params(), self._error)}
        self.send({"done": done})

    def __repr__(self) -> str:
        return f"panel({self._name!r})"

    def _ipython_display_(self) -> None:
        """The widget, and then its answer, which is all that a saved notebook can show again.

        The answer's metadata says how the panel was set, so that a site can make it live again.
        """
        data, metadata = self._repr_mimebundle_() or ({}, {})
        emit({**data, "text/plain": ""}, metadata)
        still = still_html(self._name, self._params())
        about = {"name": self._name, "params": json.dumps(self._params()), "given": self._given}
        show(join(tag("style", Html(_LOST_WIDGET)), still), plain_text(still), panel=about)


@cache
def _widget_class(name: str) -> type[_Widget]:
    """The class for one panel. Traits belong to a class, so each panel needs its own."""
    traits = {control.name: traitlets.Any() for control in find(name).controls}
    validator = traitlets.validate(*traits)(_Widget.checked)
    return type("Panel", (_Widget,), {**traits, "_validator": validator})


def panel(name: str, /, *parts: object, **parameters: object) -> anywidget.AnyWidget:
    """A live panel, whose parameters can be read, set, observed and linked like any widget's.

    Parameters
    ----------
    name : str
        One of those in the manual's table of panels, such as ``"best-of"`` or ``"tally"``.
    *parts
        Rules, a race, a derby's game, a tally or a file's shots, which stand for their parameters.
    **parameters
        Starting values.

    Examples
    --------
    >>> explorer = panel("best-of", p=0.7)
    >>> explorer.of = 5
    >>> explorer.p, explorer.need, explorer.of
    (0.7, 2, 5)
    """
    given = settings_of(*parts) | parameters
    params = find(name).changed({}, given)
    extras = prepared(name, params)
    return _widget_class(name)(name, params | extras, [*given, *extras])
