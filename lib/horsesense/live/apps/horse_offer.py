"""Rows that were pasted or opened, held out for a look with the reader's questions about them.

An offer has the `text` that was pasted or the `file` that was opened. It also has the answers so
far, by the names of the options that they stand for.
"""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

from horsesense._core.checks import InputError, whole
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.cells import Cells, same_name
from horsesense._io.files import CODE_PAGES, UNICODE
from horsesense._io.questions import Answer, Question, also_skipping
from horsesense._io.sheets import Contents, file_contents, text_contents, without_lines
from horsesense._io.tables import Table
from horsesense._io.workbooks import is_workbook
from horsesense.horse.files.finding import find_tables
from horsesense.horse.files.players import WhichPlayers
from horsesense.horse.files.shots import ShotList, shots_in
from horsesense.horse.files.titles import read_title
from horsesense.horse.rules import UNNAMED
from horsesense.live.kit.controls import (
    button,
    file_bytes,
    group,
    labelled,
    row,
    select,
    text_field,
)
from horsesense.live.kit.panel import Action, Params, sentence

_ENCODINGS = CODE_PAGES | {"cp1250": "Central European", "cp1254": "Turkish", "utf_8": "Unicode"}
_ROLES = ("shot", "player", "made", "missed", "attempts", "me", "rival", "paint")
_SOME_COUNT = re.compile(r"(?<=out of )\d+$")


class Outcome(NamedTuple):
    """An offer's shots or why it has none yet, and the encoding and first rows for its menus."""

    found: ShotList | InputError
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
            tables = find_tables(contents, offer.get("columns"))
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


def _seated(names: list[str], players: list[str]) -> list[str]:
    """Two of the names. Anyone who is already playing keeps their side."""
    known = {same_name(name): name for name in names}
    kept = [known.pop(same_name(player), None) for player in players]
    others = iter(known.values())
    return [name or next(others) for name in kept]


def _offering(params: Params, offer: Params) -> Params:
    """The offer with its two players chosen afresh, since an answer may have changed the names."""
    playing = offer.get("players") or params["players"]
    offer = {key: value for key, value in offer.items() if key not in ("players", "group")}
    found = outcome_of(offer).found
    if isinstance(found, WhichPlayers):
        offer |= {"players": _seated(found.names, playing), "group": found.names}
    elif isinstance(found, ShotList):
        named = list(found.players)
        if not {*named} & {*UNNAMED} and _seated(named, playing) != named:
            offer["players"] = named[::-1]
    return {"offer": offer}


def _paste(params: Params, typed: Any) -> Params:
    text = typed if isinstance(typed, str) else typed["paste"]
    if not text.strip():
        raise InputError("paste some rows first")
    return _offering(params, {"text": text})


def _open(params: Params, value: object) -> Params:
    if is_workbook(data := file_bytes(value)):
        raise InputError("this page opens only text files; from a workbook, copy the cells here")
    if not data.strip():
        raise InputError("that file is empty")
    return _offering(params, {"file": value})


def _held(params: Params) -> Params:
    if not params["offer"]:
        raise InputError("no rows are waiting; paste some, or open a file")
    offer: Params = params["offer"]
    return offer


def _choose(params: Params, name: str, seat: str) -> Params:
    offer = _held(params)
    if name not in offer.get("group", ()):
        raise InputError(f"there is no player called {name} to choose")
    pair = list(offer["players"])
    if name in pair and pair.index(name) != int(seat) - 1:
        pair.reverse()
    pair[int(seat) - 1] = name
    return {"offer": offer | {"players": pair}}


def _answer(params: Params, typed: Any, meaning: str, *more: str) -> Params:
    """Take one of a question's answers. That for counts comes with the number that was typed."""
    offer, meaning = _held(params), ":".join([meaning, *more])
    if meaning not in (answers := outcome_of(offer).answers):
        raise InputError("that question has been answered")
    option, values = answers[meaning]
    if isinstance(typed, dict):
        tries = str(whole(typed["out_of"], "the attempts", 1, 9999))
        values = [_SOME_COUNT.sub(tries, title) for title in values]
    return _offering(params, offer | {option: list(values)})


def _retitle(params: Params, title: str, place: str) -> Params:
    offer = _held(params)
    if not (shown := outcome_of(offer).table):
        raise InputError("these rows have no columns to change")
    _, titles = shown.retitling({int(place): title})
    return _offering(params, offer | {"columns": titles})


def _start_again(params: Params, _: str) -> Params:
    offer = _held(params)
    return _offering(params, {key: offer[key] for key in ("text", "file") if key in offer})


OFFER_ACTIONS: dict[str, Action] = {
    "read": _paste,
    "open": _open,
    "choose": _choose,
    "answer": _answer,
    "column": _retitle,
    "encoding": lambda params, name: _offering(params, _held(params) | {"encoding": name}),
    "afresh": _start_again,
    "decline": lambda *_: {"offer": {}},
}


def question_view(error: InputError, answers: dict[str, Answer]) -> Html:
    """Why the rows cannot be used yet, with a button for each answer."""
    buttons = []
    for meaning in answers:
        name, words = f"answer:{meaning}", sentence(re.sub("^(for|to|if) ", "", meaning))[:-1]
        if counts := re.fullmatch(r"for counts out of, say, (\d+)", meaning):
            field = labelled("Attempts at each shot", text_field("out_of", counts[1], size=5))
            buttons.append(
                tag("div", field, button(name, "Counts"), class_="hs-row", data_form=True)
            )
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


def choices_view(offer: Params) -> Html:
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
