"""The players and their shots, as the coach and the scorekeeper let them be entered."""

from collections import UserString
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from horsesense._core.checks import InputError, flag, label
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.cells import comma_list, same_name
from horsesense._io.sheets import csv_text
from horsesense.horse.advice import whose
from horsesense.horse.files.shots import EXAMPLE_SHOTS, ShotList, parse_shots
from horsesense.horse.files.values import Record, parse_chance
from horsesense.horse.rules import UNNAMED, Shot, check_shots
from horsesense.live.apps.horse_offer import (
    OFFER_ACTIONS,
    choices_view,
    outcome_of,
    question_view,
)
from horsesense.live.kit.controls import (
    Control,
    button,
    download,
    group,
    labelled,
    note,
    row,
    text_area,
    text_field,
)
from horsesense.live.kit.panel import Params

#: A chance as it is written, and whether the shot is in the paint, by person and shot.
Records = dict[tuple[str, str], tuple[str, bool]]

_EDITABLE = 10_000  # characters; longer rows are read without going back into the box
_COLUMNS = ("name", "mine", "theirs", "paint")


def _typed_chance(value: object, name: str) -> tuple[float, int | None]:
    """One cell, judged by itself: a bare number above 1 is a percentage."""
    with suppress(InputError):
        return parse_chance(str(value), name, percentages=False)
    return parse_chance(str(value), name, percentages=True)


def shot_of(entry: Any) -> Shot:
    """A shot from a row of the editor."""
    if isinstance(entry, Shot):
        return entry
    if not isinstance(entry, list | tuple) or len(entry) not in (3, 4):
        raise InputError("a shot needs a name, two chances and, if you like, yes or no for paint")
    p1, tries1 = _typed_chance(entry[1], "your chance")
    p2, tries2 = _typed_chance(entry[2], "your rival's chance")
    return Shot(entry[0], p1, p2, len(entry) == 4 and flag(entry[3], "paint"), tries1, tries2)


def rows_of(entries: Any) -> list[list[Any]]:
    """The editor's rows, from shots, rows or text."""
    shots = parse_shots(entries) if isinstance(entries, str) else tuple(map(shot_of, entries))
    check_shots(shots)
    return [
        [s.name, str(Record(s.p1, s.tries1)), str(Record(s.p2, s.tries2)), s.paint] for s in shots
    ]


def records(params: Params) -> Records:
    """Everybody's chances: the two players' first, and then any other `_people`'s."""
    known = {
        (player, cells[0]): (cells[seat], cells[3])
        for seat, player in enumerate(params["players"], 1)
        for cells in params["shots"]
    }
    others = {
        (who, shot): (chance, paint) for who, shot, chance, paint in params.get("_people", ())
    }
    return known | others | known


def _names(value: object) -> list[str]:
    names = [label(name, "a player's name") for name in comma_list(value)]
    if len(names) != 2:
        raise InputError(f"there must be two players, not {len(names)}")
    return names


def typed_players(params: Params, typed: dict[str, Any]) -> list[str]:
    """The two names, as the fields have them."""
    names = _names([typed.get(f"player:{n}", old) for n, old in enumerate(params["players"], 1)])
    if same_name(names[0]) == same_name(names[1]):
        raise InputError(f"both players are called {names[0]}; to swap them, change the other too")
    return names


def _named(shots: ShotList, players: list[str]) -> list[str]:
    """Rows that name nobody leave the names as they are."""
    pairs = zip(shots.players, UNNAMED, players, strict=True)
    names = [old if new == nobody else new for new, nobody, old in pairs]
    return names if same_name(names[0]) != same_name(names[1]) else list(shots.players)


def _on_offer(params: Params) -> ShotList:
    found = outcome_of(params["offer"]).found
    if isinstance(found, InputError):
        raise InputError("the rows cannot be used until the question is answered")
    return found


def offered(params: Params) -> Records:
    """Everybody's chances in the rows that are on offer."""
    shots = _on_offer(params)
    names = dict(zip(shots.players, _named(shots, params["players"]), strict=True))
    return {
        (names.get(who, who), shot): (str(record), paint)
        for who, shot, record, paint in shots.records
    }


def _accept(params: Params, _: str) -> Params:
    if not params["offer"]:
        return {}
    shots = _on_offer(params)
    players = _named(shots, params["players"])
    return {"shots": shots, "players": players, "reading": shots.reading, "offer": {}}


def edited(rows: list[list[Any]], typed: dict[str, Any]) -> tuple[list[list[Any]], dict[str, str]]:
    """The rows after the fields ``edit:COLUMN:SHOT``, and each shot's name by its old one."""
    named = {cells[0]: list(cells) for cells in rows}
    for field, value in typed.items():
        kind, column, shot = f"{field}:".split(":", 2)
        if kind != "edit":
            continue
        if (shot := shot[:-1]) not in named or column not in _COLUMNS:
            raise InputError(f'there is no shot called "{shot}" any more')
        if column in ("mine", "theirs"):
            _check_typed(str(value))
        named[shot][_COLUMNS.index(column)] = value
    rows = rows_of(named.values())
    return rows, {old: cells[0] for old, cells in zip(named, rows, strict=True)}


def _check_typed(text: str) -> None:
    if text.strip() == "1":
        raise InputError("1 could mean two things: write 1% or 100%")
    try:
        _typed_chance(text, "it")
    except InputError:
        raise InputError(
            f'"{text[:30]}" is neither a chance, such as 70%, nor makes out of at least as many '
            "attempts, such as 7 of 10"
        ) from None


def _add(params: Params, _: str) -> Params:
    taken = {cells[0].casefold() for cells in params["shots"]}
    name = next(name for n in count(len(taken) + 1) if (name := f"shot {n}") not in taken)
    return {"shots": [*params["shots"], [name, "50%", "50%", False]]}


def _remove(params: Params, name: str) -> Params:
    return {"shots": [cells for cells in params["shots"] if cells[0] != name]}


SHOT_CONTROLS = (
    Control("shots", rows_of(EXAMPLE_SHOTS), rows_of),
    Control("players", list(UNNAMED), _names),
    Control("reading", "", str),
    Control("offer", {}, dict),
)
SHOT_ACTIONS: dict[str, Callable[..., Params]] = {
    "add": _add,
    "remove": _remove,
    "accept": _accept,
    **OFFER_ACTIONS,
}


def _preview(offer: Params, players: list[str], other_way: object) -> Html:
    outcome = outcome_of(offer)
    shots, readable = outcome.found, isinstance(outcome.found, ShotList)
    if isinstance(shots, InputError):
        found = question_view(shots, outcome.answers)
    else:
        cells = ([*cells, "yes" if paint else "no"] for *cells, paint in rows_of(shots))
        titles = ("Shot", *_named(shots, players), "Paint")
        found = join(tag("p", shots.reading), table(titles, cells))
    buttons = button("accept", "Use these shots", enabled=readable), button("decline", "Cancel")
    choices = choices_view(offer)
    return tag("div", tag("div", found), choices, row(buttons), other_way, class_="hs-problem")


def _fields(number: int, cells: list[Any], players: list[str], removable: bool) -> Html:
    name, *chances, paint = cells
    each = (
        text_field(f"edit:{column}:{name}", chance, aria_label=f"{whose(who)} chance on {name}")
        for column, chance, who in zip(_COLUMNS[1:3], chances, players, strict=True)
    )
    painted = {"name": f"edit:paint:{name}", "aria_label": f"{name} is in the paint"}
    return tag(
        "div",
        text_field(f"edit:name:{name}", name, aria_label=f"Name of shot {number}"),
        each,
        tag("input", type="checkbox", checked=paint, **painted),
        button("remove", "×", name, enabled=removable, aria_label=f"Remove {name}"),
        class_="hs-shot",
    )


def _paste_form(offer: Params) -> Html:
    """Its field does nothing until its button sends it."""
    text = offer.get("text", "") if len(offer.get("text", "")) < _EDITABLE else ""
    example = "shot, me, rival, paint\nfree throw, 7 of 10, 60%, no"
    return tag(
        "div",
        labelled("Or paste rows from a spreadsheet", text_area("paste", text, placeholder=example)),
        row(button("read", "Read the rows")),
        data_form=True,
    )


def editor(params: Params, under_names: object = None, other_way: object = None) -> Html:
    """Fields for the names and the shots, and the ways to bring in a whole list."""
    rows, players, offer = params["shots"], params["players"], params["offer"]
    names = (labelled(f"Player {n}", text_field(f"player:{n}", players[n - 1])) for n in (1, 2))
    titles = (tag("span", title) for title in ("Shot", *players, "Paint"))
    lines = (_fields(n, cells, players, len(rows) > 1) for n, cells in enumerate(rows, 1))
    # A chance goes as no plain string, so that a spreadsheet takes 70% for the number that it is.
    known = records(params).items()
    saved = [(*key, UserString(p), "yes" if paint else "no") for key, (p, paint) in known]
    file = csv_text([("player", "shot", "chance", "paint"), *saved])
    news = _preview(offer, players, other_way) if offer else note(params["reading"])
    return join(
        group(names),
        tag("div", under_names),
        note("Write a chance as 70%, or better as a count, such as 7 of 10."),
        tag("div", tag("div", titles, class_="hs-shot", aria_hidden="true"), lines),
        row(button("add", "Add a shot"), download("Download the shots", "horse-shots.csv", file)),
        labelled("Open a file of shots or attempts", tag("input", type="file", name="open")),
        _paste_form(offer),
        tag("div", news, role="status"),
    )
