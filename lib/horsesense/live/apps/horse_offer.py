"""Rows that were pasted or opened, held out for a look with the reader's questions about them.

An offer has the `text` that was pasted or the `file` that was opened. It also has the answers so
far, by the names of the options that they stand for. It is read for a pair, or for `everybody`.
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from horsesense._core.checks import InputError, whole
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.cells import Cells
from horsesense._io.files import CODE_PAGES, UNICODE
from horsesense._io.questions import Answer, Question, also_skipping
from horsesense._io.sheets import Contents, file_contents, text_contents, without_lines
from horsesense._io.tables import Table
from horsesense._io.workbooks import is_workbook
from horsesense.horse.files.everybody import Everybody, everybody_in, saved_log_in
from horsesense.horse.files.finding import find_tables
from horsesense.horse.files.shots import ShotList, shots_in
from horsesense.horse.files.titles import read_title
from horsesense.live.kit.controls import (
    button,
    file_bytes,
    form,
    group,
    labelled,
    note,
    row,
    select,
    submit,
    text_area,
    text_field,
)
from horsesense.live.kit.panel import Action, Params, sentence

_ENCODINGS = CODE_PAGES | {"cp1250": "Central European", "cp1254": "Turkish", "utf_8": "Unicode"}
_ROLES = ("shot", "player", "made", "missed", "attempts", "me", "rival", "paint")
_EDITABLE = 10_000  # characters; longer rows are read without going back into the box
_Found = TypeVar("_Found", ShotList, Everybody)
_SOME_COUNT = re.compile(r"(?<=out of )\d+$")


class Outcome(NamedTuple):
    """An offer's shots or why it has none yet, and the encoding and first rows for its menus."""

    found: ShotList | Everybody | InputError
    encoding: str = "utf_8"
    table: Table | None = None

    @property
    def answers(self) -> dict[str, Answer]:
        """Those of the question, if there is one."""
        return self.found.answers if isinstance(self.found, Question) else {}


def outcome_of(offer: Params) -> Outcome:
    """What reading an offer comes to. The page asks at every event, so the file is read once."""
    return _outcome(json.dumps(offer))


@lru_cache(2)
def _outcome(offer_as_text: str) -> Outcome:
    offer, encoding, tables = json.loads(offer_as_text), "utf_8", list[Table]()
    try:
        with also_skipping(offer.get("skip")):
            contents = _contents(offer)
            encoding = contents.encoding
            if offer.get("everybody") and (saved := saved_log_in(contents)):
                return Outcome(saved, encoding)
            tables = find_tables(contents, offer.get("columns"))
            if offer.get("everybody"):
                outcome = Outcome(everybody_in(tables, contents), encoding)
            else:
                outcome = Outcome(shots_in(tables, contents, offer.get("players")), encoding)
    except InputError as error:
        outcome = Outcome(error.with_traceback(None), encoding)
    if not tables:
        return outcome
    # The menus are for the table that the question is about, or else the first.
    asked = [titles for option, titles in outcome.answers.values() if option == "columns"]
    width = len(asked[0] if asked else offer.get("columns", tables[0].titles))
    chosen = next((each for each in tables if len(each.titles) == width), tables[0])
    return outcome._replace(table=chosen._replace(body=chosen.body[:4]))


def _contents(offer: Params) -> Contents:
    if "file" in offer:
        contents = file_contents(file_bytes(offer["file"]), offer.get("encoding"))
    else:
        contents = text_contents(offer["text"])
    return without_lines(contents, offer.get("skip"))


def offered(offer: Params, kind: type[_Found]) -> _Found:
    """What an offer holds."""
    if not isinstance(found := outcome_of(offer).found, kind):
        raise InputError("the rows cannot be used until the question is answered")
    return found


def _paste(_: Params, typed: Any) -> Params:
    text = typed if isinstance(typed, str) else typed["paste"]
    if not text.strip():
        raise InputError("paste some rows first")
    return {"text": text}


def _open(_: Params, value: object) -> Params:
    if is_workbook(data := file_bytes(value)):
        raise InputError("this page opens only text files; from a workbook, copy the cells here")
    if not data.strip():
        raise InputError("that file is empty")
    return {"file": value}


def held(params: Params) -> Params:
    """The offer, which must be there."""
    if not params["offer"]:
        raise InputError("no rows are waiting; paste some, or open a file")
    offer: Params = params["offer"]
    return offer


def _answer(params: Params, typed: Any, meaning: str) -> Params:
    """Take one of a question's answers. That for counts comes with the number that was typed."""
    offer = held(params)
    if meaning not in (answers := outcome_of(offer).answers):
        raise InputError("that question has been answered")
    option, values = answers[meaning]
    if isinstance(typed, dict):
        tries = str(whole(typed["out_of"], "the attempts", 1, 9999))
        values = [_SOME_COUNT.sub(tries, title) for title in values]
    return offer | {option: list(values)}


def _retitle(params: Params, title: str, place: str) -> Params:
    offer = held(params)
    if not (shown := outcome_of(offer).table):
        raise InputError("these rows have no columns to change")
    _, titles = shown.retitling({int(place): title})
    return offer | {"columns": titles}


def _start_again(params: Params, _: str) -> Params:
    offer = held(params)
    return {key: offer[key] for key in ("text", "file") if key in offer}


_STEPS: dict[str, Action] = {
    "read": _paste,
    "open": _open,
    "answer": _answer,
    "column": _retitle,
    "encoding": lambda params, name: held(params) | {"encoding": name},
    "afresh": _start_again,
}


def offer_actions(finished: Callable[[Params, Params], Params]) -> dict[str, Action]:
    """The actions on an offer. An app has the last word on each new one, in `finished`."""

    def action(step: Action) -> Action:
        return lambda params, *more: {"offer": finished(params, step(params, *more))}

    return {name: action(step) for name, step in _STEPS.items()} | {
        "decline": lambda *_: {"offer": {}}
    }


def _question_view(error: InputError, answers: dict[str, Answer]) -> Html:
    """Why the rows cannot be used yet, with a button for each answer."""
    buttons = []
    for meaning in answers:
        name, words = f"answer:{meaning}", sentence(re.sub("^(for|to|if) ", "", meaning))[:-1]
        if counts := re.fullmatch(r"for counts out of, say, (\d+)", meaning):
            field = labelled("Attempts at each shot", text_field("out_of", counts[1], size=5))
            buttons.append(form(name, row(field, submit("Counts"))))
        else:
            buttons.append(row(button(name, words)))
    return join(tag("p", sentence(error.args[0])), buttons)


def _column_menu(titles: Cells, place: int) -> Html:
    title = titles[place]
    owner = read_title(title).owner
    own = [owner, f"{owner} %", f"{owner} made", f"{owner} attempts"] if owner else []
    options = {each: each or "(no title)" for each in [title, *own, *_ROLES]} | {"-": "(skip)"}
    label = f"Column {place + 1} of {len(titles)}"
    return labelled(label, select(f"column:{place}", options, title))


def _choices_view(offer: Params) -> Html:
    """Menus for the two players, the file's letters, and each column over its first rows."""
    everyone = {name: name for name in offer.get("group", ())}
    menus = [
        labelled(f"Player {seat}", select(f"choose:{seat}", everyone, name))
        for seat, name in enumerate(offer["players"] if everyone else (), 1)
    ]
    (found, encoding, shown), folded = outcome_of(offer), None
    if shown:
        header = [_column_menu(shown.titles, place) for place in range(len(shown.titles[:30]))]
        rows = filter(any, [shown.own_titles, *(cells for _, cells in shown.body)])
        columns = table(header, (cells[:30] for cells in rows), words=len(header))
        in_doubt = isinstance(found, InputError)
        folded = tag("details", tag("summary", "The columns"), columns, open=in_doubt)
    if "encoding" in offer or (encoding and encoding not in UNICODE):
        chosen = offer.get("encoding", encoding)
        menus.append(labelled("The file's letters", select("encoding", _ENCODINGS, chosen)))
    answered = offer.keys() & {"columns", "skip", "encoding"}
    # It is always there, or an answer would bring it under a finger on its way to the next button.
    again = row(button("afresh", "Forget my answers", enabled=bool(answered)))
    return join(folded, group(menus), again)


def intake(
    params: Params, kind: type[_Found], preview: Callable[[_Found], tuple[Html, list[Html]]]
) -> Html:
    """The ways to bring in rows, and any that wait, whose look and buttons `preview` gives."""
    offer, news = params["offer"], note(params["reading"])
    if offer:
        outcome = outcome_of(offer)
        if isinstance(outcome.found, InputError):
            shown = _question_view(outcome.found, outcome.answers)
            buttons = [button("accept", "Use these shots", enabled=False)]
        else:
            shown, buttons = preview(offered(offer, kind))
        choices, cancel = _choices_view(offer), button("decline", "Cancel")
        parts = tag("div", shown), choices, row(buttons, cancel)
        news = tag("div", parts, class_="hs-problem", tabindex=-1, data_wanted=True)
    text = offer.get("text", "") if len(offer.get("text", "")) < _EDITABLE else ""
    example = "shot, me, rival, paint\nfree throw, 7 of 10, 60%, no"
    pasted = text_area("paste", text, placeholder=example)
    return join(
        labelled("Open a file of shots or attempts", tag("input", type="file", name="open")),
        form(
            "read",
            labelled("Or paste rows from a spreadsheet", pasted),
            row(submit("Read the rows")),
        ),
        tag("div", news, role="status"),
    )
