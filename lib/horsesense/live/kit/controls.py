"""Native form controls. Using one sends an event with its name and its value."""

import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from mimetypes import types_map
from pathlib import PurePath
from typing import Any

from horsesense._core.checks import InputError, flag
from horsesense._display.markup import Html, tag, verbatim

Parse = Callable[[Any], Any]

_CHARACTERS_A_ROW = 30  # in a box as wide as a phone


@dataclass(frozen=True)
class Control:
    """A parameter: its default, how a value is checked, and how it is drawn, if it is."""

    name: str
    default: Any
    parse: Parse
    draw: Callable[[Any], Html] | None = None


def labelled(label: object, field: Html) -> Html:
    """A field under its label."""
    return tag("label", tag("span", label), field, class_="hs-field")


def slider(
    name: str,
    label: str,
    default: float,
    parse: Parse,
    span: tuple[float, float, float],
    show: Callable[[Any], str] = str,
) -> Control:
    """A parameter that is set with a `range_field`. `show` puts its value in words."""

    def draw(value: float) -> Html:
        return range_field(name, label, value, span, show(value))

    return Control(name, default, parse, draw)


def range_field(
    name: str, label: str, value: float, span: tuple[float, float, float], words: str
) -> Html:
    """A slider over (low, high, step). It stretches to hold a value that was set from Python."""
    low, high, step = span
    field = tag(
        "input",
        type="range",
        name=name,
        min=min(low, value),
        max=max(high, value),
        step=step,
        value=value,
        aria_valuetext=words,
    )
    return labelled([label, ": ", tag("b", words, aria_hidden="true")], field)


def text_field(name: str, value: object, **attributes: object) -> Html:
    """A box for a line of text."""
    return tag("input", type="text", name=name, value=value, autocomplete="off", **attributes)


def text_area(name: str, value: str, rows: int = 4, **attributes: object) -> Html:
    """A box for several lines."""
    return tag("textarea", verbatim(value), name=name, rows=rows, **attributes)


def long_line(name: str, value: str, **attributes: object) -> Html:
    """A box for one line, which wraps. Enter sends it, as in a `text_field`."""
    rows = len(value) // _CHARACTERS_A_ROW + 1
    return text_area(name, value, rows, data_line=True, **attributes)


def select(name: str, options: Mapping[Any, object], value: object) -> Html:
    """A menu of options, given as value to label."""
    entries = (
        tag("option", verbatim(text), value=key, selected=key == value)
        for key, text in options.items()
    )
    return tag("select", entries, name=name)


def choice(
    name: str, label: str, default: Any, parse: Parse, options: Mapping[Any, object]
) -> Control:
    """A menu. A value that was set from Python is added to it."""

    def draw(value: object) -> Html:
        shown = options if value in options else {**options, value: value}
        return labelled(label, select(name, shown, value))

    return Control(name, default, parse, draw)


def tick_box(name: str, label: object, ticked: bool, **attributes: object) -> Html:
    """A check box beside its label."""
    box = tag("input", type="checkbox", name=name, checked=ticked, **attributes)
    return tag("label", box, tag("span", label), class_="hs-tick")


def switch(name: str, label: str) -> Control:
    """A check box that starts off."""
    return Control(
        name,
        False,
        lambda value: flag(value, name),
        lambda on: tick_box(name, label, on),
    )


def button(
    name: str, label: object, value: object = "", *, enabled: bool = True, **attributes: object
) -> Html:
    """A button. It is never truly disabled, which would throw the keyboard's focus off it."""
    off = None if enabled else "true"
    return tag(
        "button", label, type="button", name=name, value=value, aria_disabled=off, **attributes
    )


def choices(name: str, label: str, options: Mapping[Any, object], chosen: object) -> Html:
    """A row of buttons, of which the `chosen` one is marked."""
    buttons = (
        button(name, words, value, aria_pressed=str(value == chosen).lower(), data_repeats=True)
        for value, words in options.items()
    )
    return tag("div", buttons, class_="hs-row", role="group", aria_label=label)


def form(name: str, *children: object) -> Html:
    """Fields that are one event. It is sent by its `submit` button, or else as a field is left."""
    return tag("div", children, data_form=name)


def submit(label: str) -> Html:
    """The button that sends its form."""
    return tag("button", label, type="button", data_submit=True)


def name_form(name: str, label: str, act: str, start: str | None = None) -> Html:
    """A box for a name, and its button. With a text to `start` from, it takes the focus."""
    field = text_field("name", start or "", data_wanted=start is not None)
    return form(name, tag("div", labelled(label, field), submit(act), class_="hs-naming"))


def name_typed(typed: Mapping[str, str]) -> str:
    """What a `name_form` sent."""
    if not typed["name"].strip():
        raise InputError("type a name first")
    return typed["name"].strip()


def question(words: str, *answers: object) -> Html:
    """A question to settle before an act goes ahead. Cancel sends ``ask`` without an act."""
    cancel = button("ask", "Cancel", data_wanted=True)
    return tag("div", tag("p", words), answers, cancel, class_="hs-problem hs-answers")


def ask(_: object, about: str, act: str = "") -> dict[str, list[str]]:
    """The action for ``ask:ACT``, which opens a question, and for Cancel."""
    return {"_asking": [act, about] if act else []}


def download(label: str, filename: str, text: str) -> Html:
    """A link that saves some text as a file."""
    kind = types_map[PurePath(filename).suffix]
    encoded = base64.b64encode(text.encode()).decode()
    address = f"data:{kind};base64,{encoded}"
    return tag("a", label, href=address, download=filename, class_="hs-button")


def download_after(event: str, label: str, filename: str) -> Html:
    """A link to a file too large to draw every time. Its event must put a `download` here."""
    return tag("a", label, href="#", download=filename, class_="hs-button", data_first=event)


def file_bytes(value: object) -> bytes:
    """A file that was chosen. The page sends it in Base64, or nothing if it is too large."""
    if not isinstance(value, str):
        raise InputError("that file is larger than the limit of 1 MB")
    return base64.b64decode(value)


def undo_button(what: str) -> Html:
    """Undo, with what it will take back."""
    label = ["Undo", tag("small", what, aria_hidden="true")]
    return button("undo", label, enabled=bool(what), aria_description=what)


def note(*words: object) -> Html:
    """Small print."""
    return tag("p", words, class_="hs-note")


def row(*children: object) -> Html:
    """Buttons side by side."""
    return tag("div", children, class_="hs-row")


def group(*children: object) -> Html:
    """Fields in a grid."""
    return tag("div", children, class_="hs-controls")


def fold(summary: str, *children: object, needed: bool = False) -> Html:
    """A part that starts folded away, and opens when it is `needed`."""
    return tag("details", tag("summary", summary), children, data_needed=needed)
