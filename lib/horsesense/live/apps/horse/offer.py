"""An offer: rows of shots that the reader looks over, and answers questions about, before use.

An offer has the `text` that was pasted or the `file` that was opened. It also has the answers so
far, by the names of the options that they stand for. It is read for a pair, or for `everybody`.
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from horsesense._core.checks import InputError, whole
from horsesense._io.questions import Answer, Question, also_skipping
from horsesense._io.sheets import Contents, file_contents, text_contents, without_lines
from horsesense._io.tables import Table
from horsesense._io.workbooks import is_workbook
from horsesense.horse.files.everybody import Everybody, everybody_in, saved_log_in
from horsesense.horse.files.finding import find_tables
from horsesense.horse.files.shots import ShotList, shots_in
from horsesense.live.kit.controls import (
    file_bytes,
)
from horsesense.live.kit.panel import Action, Params

_ROWS_SHOWN = 4
_MOST_ATTEMPTS = 9999
_SOME_COUNT = re.compile(r"(?<=out of )\d+$")  # the 10 in the title "me out of 10"

Found = TypeVar("Found", ShotList, Everybody)


class Outcome(NamedTuple):
    """What came of reading an offer.

    It `found` the shots, or the reason why there are none yet. The `encoding` and the first rows of
    a `table` are for the menus that change how it is read.
    """

    found: ShotList | Everybody | InputError
    encoding: str = "utf_8"
    table: Table | None = None

    @property
    def answers(self) -> dict[str, Answer]:
        """The answers that the reader can give, if there is a question."""
        return self.found.answers if isinstance(self.found, Question) else {}


def outcome_of(offer: Params) -> Outcome:
    """What reading an offer comes to. The page asks at every event, so the file is read once."""
    return _outcome(json.dumps(offer))


@lru_cache(2)
def _outcome(offer_as_text: str) -> Outcome:
    offer = json.loads(offer_as_text)
    encoding = "utf_8"
    tables: list[Table] = []
    found: ShotList | Everybody | InputError
    try:
        with also_skipping(offer.get("skip")):
            contents = _contents(offer)
            encoding = contents.encoding
            if offer.get("everybody") and (saved := saved_log_in(contents)):
                return Outcome(saved, encoding)
            tables = find_tables(contents, offer.get("columns"))
            if offer.get("everybody"):
                found = everybody_in(tables, contents)
            else:
                found = shots_in(tables, contents, offer.get("players"))
    except InputError as error:
        found = error.with_traceback(None)  # or the cache would keep its frames alive
    outcome = Outcome(found, encoding)
    if not tables:
        return outcome
    return outcome._replace(table=_table_to_show(tables, offer, outcome.answers))


def _table_to_show(tables: list[Table], offer: Params, answers: dict[str, Answer]) -> Table:
    """The first rows of the table that the question is about, or else of the first table."""
    asked = [titles for option, titles in answers.values() if option == "columns"]
    titles = asked[0] if asked else offer.get("columns", tables[0].titles)
    chosen = next((each for each in tables if len(each.titles) == len(titles)), tables[0])
    return chosen._replace(body=chosen.body[:_ROWS_SHOWN])


def _contents(offer: Params) -> Contents:
    if "file" in offer:
        contents = file_contents(file_bytes(offer["file"]), offer.get("encoding"))
    else:
        contents = text_contents(offer["text"])
    return without_lines(contents, offer.get("skip"))


def offered(offer: Params, kind: type[Found]) -> Found:
    """The shots that an offer holds, once no question about it is left."""
    found = outcome_of(offer).found
    if not isinstance(found, kind):
        raise InputError("the rows cannot be used until the question is answered")
    return found


def _paste(_: Params, typed: Any) -> Params:
    text = typed if isinstance(typed, str) else typed["paste"]
    if not text.strip():
        raise InputError("paste some rows first")
    return {"text": text}


def _open(_: Params, value: object) -> Params:
    data = file_bytes(value)
    if is_workbook(data):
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
    answers = outcome_of(offer).answers
    if meaning not in answers:
        raise InputError("that question has been answered")
    option, values = answers[meaning]
    if isinstance(typed, dict):
        tries = str(whole(typed["out_of"], "the attempts", 1, _MOST_ATTEMPTS))
        values = [_SOME_COUNT.sub(tries, title) for title in values]
    return offer | {option: list(values)}


def _retitle(params: Params, title: str, place: str) -> Params:
    """Say what the column at a place holds."""
    offer = held(params)
    shown = outcome_of(offer).table
    if not shown:
        raise InputError("these rows have no columns to change")
    _, titles = shown.retitling({int(place): title})
    return offer | {"columns": titles}


def _start_again(params: Params, _: str) -> Params:
    """Forget every answer, and keep the rows."""
    offer = held(params)
    return {key: offer[key] for key in ("text", "file") if key in offer}


# Each of these takes an event, and returns the new offer.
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

    actions = {name: action(step) for name, step in _STEPS.items()}
    actions["decline"] = lambda *_: {"offer": {}}
    return actions
