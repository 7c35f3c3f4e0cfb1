"""What a panel is, and how it answers an event. This runs in the kernel and in the browser."""

from collections.abc import Callable, Collection, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from horsesense._core.checks import InputError, nearest
from horsesense._display.markup import Html, join, tag
from horsesense.live.kit.controls import Control
from horsesense.live.kit.jobs import Job

Params = dict[str, Any]
Action = Callable[..., Params]
Refusals = dict[str, str]  # the reasons, by the name of the event or the field

_SPELL = 0.008  # seconds of slow work, before waiting events get their turn


class File(NamedTuple):
    """What a chapter would read from a file."""

    name: str
    text: str


def public(params: Params) -> Params:
    """The parameters that a reader can set."""
    return {name: value for name, value in params.items() if not name.startswith("_")}


@dataclass(frozen=True)
class Panel:
    """Some controls, and a pure function from their values to HTML.

    Attributes
    ----------
    controls
        One for each parameter. Values are plain JSON data.
    view
        The result. An `InputError` from it is shown in the result's place.
    actions
        What an event does, by its name, when it is not simply to set a parameter. An action gets
        the parameters, the event's value and whatever follows a ``:`` in its name, and returns
        changes. That says what the event is for: a name or a key, never a place that can move.
        The value of a form's event has the texts of its fields by name, and is taken whole.
    layout
        Arranges the drawn controls (by name) and the result, if controls-then-result will not do.
    still
        The result for a page without controls, if `view` would ask the reader to use them.
    follow
        Gives the changes that other changes force, from the parameters and the names changed.
    check
        Raises `InputError` for parameters that must never be entered.
    store
        The texts that the site keeps across a reload. They come back as ``restore:KEY`` events.
    unstored
        The parameters that those texts leave out, which a chapter gives again after a reload.
    borrows
        A text that another page's panel stores, as ``PAGE:PANEL:KEY``. It comes as a
        ``restore:borrowed`` event.
    jobs
        The slow parts of the result, in the order in which they are wanted.
    as_parameters
        The values with which a chapter would show what the panel does. A chapter takes those whose
        names it has, so each must mean the same there as here.
    """

    title: str
    controls: tuple[Control, ...]
    view: Callable[[Params], Html]
    actions: Mapping[str, Action] = field(default_factory=dict)
    layout: Callable[[Params, dict[str, Html], Html], Html] | None = None
    still: Callable[[Params], Html] | None = None
    follow: Callable[[Params, Collection[str]], Params] | None = None
    check: Callable[[Params], object] | None = None
    store: Callable[[Params], dict[str, str]] | None = None
    unstored: tuple[str, ...] = ()
    borrows: str | None = None
    jobs: Callable[[Params], Iterable[Job[Any]]] = lambda _: ()
    as_parameters: Callable[[Params], Params] = public

    def work(self, params: Params) -> float | None:
        """Work on the first unfinished job for a moment.

        The result is the share of that job that is done, or None once it has finished.
        """
        for job in self.jobs(params):
            if job.result is None:
                job.advance(_SPELL)
                return job.done if job.result is None else None
        return None

    def finish(self, params: Params) -> None:
        """Do every job, for a page that cannot wait for them."""
        for job in self.jobs(params):
            job.advance()

    def changed(self, params: Params, changes: Mapping[str, object]) -> Params:
        """Checked parameters: the defaults, then `params`, then the changes."""
        controls = {control.name: control for control in self.controls}
        defaults = {
            name: deepcopy(control.default)
            for name, control in controls.items()
            if name not in params
        }
        result = defaults | params
        for name, value in changes.items():
            if name not in controls:
                raise InputError(f"this panel has no parameter {name!r}; {nearest(name, controls)}")
            result[name] = controls[name].parse(value)
        if self.follow:
            result |= self.follow(result, changes)
        if self.check:
            self.check(result)
        return result

    def respond(self, params: Params, name: str, value: object) -> Params:
        """The parameters after an event."""
        action, *about = name.split(":", 1)
        if action in self.actions:
            return self.changed(params, self.actions[action](params, value, *about))
        if name == "settings" and isinstance(value, Mapping):  # a chapter sets several at once
            return self.changed(params, value)
        return self.changed(params, {name: value})

    def answer(self, params: Params, name: str, value: Any) -> tuple[Params, Refusals]:
        """The parameters after an event, and the reason for each name that was refused."""
        if name == "typed":
            return self._answer_typed(params, value)
        try:
            return self.respond(params, name, value), {}
        except InputError as error:
            return params, {name: sentence(str(error))}

    def _answer_typed(self, params: Params, entries: Params) -> tuple[Params, Refusals]:
        """The event ``typed`` holds the fields and forms that were typed in, each as an event."""
        refused: Refusals = {}
        for name, typed in entries.items():
            params, reasons = self.answer(params, name, typed)
            if reasons and isinstance(typed, dict):
                reasons = self._blame_a_field(params, name, typed, reasons[name])
            refused |= reasons
        return params, refused

    def _blame_a_field(self, params: Params, form: str, typed: Params, reason: str) -> Refusals:
        """Refuse all the fields of a form, and put the reason beside one of them.

        That is the last field that would be refused for the same reason if it were sent alone. If
        none would be, it is the last field of all.
        """
        blamed = list(typed)[-1]
        for name, text in typed.items():
            _, reasons = self.answer(params, form, {name: text})
            if reasons.get(form) == reason:
                blamed = name
        return {f"{form}:{name}": reason if name == blamed else "" for name in typed}

    def result(self, params: Params) -> Html:
        """The result by itself."""
        try:
            return self.view(params)
        except InputError as error:
            return tag("p", sentence(str(error)), class_="hs-problem")

    def drawn(self, params: Params) -> dict[str, Html]:
        """The controls that can be seen, by name."""
        return {
            control.name: control.draw(params[control.name])
            for control in self.controls
            if control.draw
        }

    def page(self, params: Params, error: str = "") -> Html:
        """The controls and the result, and why the last event was refused if it was."""
        drawn = self.drawn(params)
        result = tag("div", self.result(params), class_="hs-result", aria_live="polite")
        if self.layout:
            body = self.layout(params, drawn, result)
        else:
            body = join(tag("div", drawn.values(), class_="hs-controls"), result)
        return join(body, tag("p", error, class_="hs-refusal", role="alert"))


def sentence(message: str) -> str:
    """A message with a capital and a full stop."""
    stop = "" if message.endswith((".", "?")) else "."
    return message[0].upper() + message[1:] + stop
