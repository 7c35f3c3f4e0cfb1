"""The coach's editor for its two players and their shots.

A row's fields are named by its entry in `_keys`, which stays when the shot is renamed.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from horsesense._core.checks import InputError
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.cells import same_name
from horsesense.horse.advice import whose
from horsesense.horse.files.players import WhichPlayers
from horsesense.horse.files.shots import ShotList
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.horse.intake import intake
from horsesense.live.apps.horse.offer import held, offer_actions, offered, outcome_of
from horsesense.live.apps.horse.shots import (
    chances_of,
    names_of,
    rows_of,
    shot_fields,
    shots_download,
    shots_form,
    typed_chance,
)
from horsesense.live.kit.controls import button, group, labelled, note, row, text_field
from horsesense.live.kit.panel import Action, Params

_CHANCES = ("mine", "theirs")
_COLUMNS = ("name", *_CHANCES, "paint")


def _with_names(params: Params, typed: dict[str, Any]) -> Params:
    """A player who changes sides takes their chances and letters along."""
    names = names_of([typed.get(f"player:{n}", old) for n, old in enumerate(params["players"], 1)])
    first, second = map(same_name, params["players"])
    changes_sides = first == same_name(names[1]) or second == same_name(names[0])
    if not changes_sides:
        return {"players": names}
    return {
        "players": names,
        "shots": [[name, two, one, paint] for name, one, two, paint in params["shots"]],
        "my_letters": params["rival_letters"],
        "rival_letters": params["my_letters"],
        "caller": 3 - params["caller"],
        "matches": params["matches"],  # which a change of letters would otherwise end
    }


def _edit(params: Params, typed: dict[str, Any]) -> Params:
    """Take the fields ``player:SIDE`` and ``COLUMN:KEY``."""
    changes = _with_names(params, typed)
    before = (params | changes)["shots"]
    rows = {str(key): list(cells) for key, cells in zip(params["_keys"], before, strict=True)}
    for field, value in typed.items():
        column, key = field.split(":")
        if column == "player":
            continue
        if key not in rows:
            raise InputError("that shot is no longer in the list")
        if column in _CHANCES:
            typed_chance(value)  # for its refusals, which suit a single field
        rows[key][_COLUMNS.index(column)] = value
    shots = rows_of(rows.values())
    new_names = {old: new for (old, *_), (new, *_) in zip(before, shots, strict=True)}
    used = [new for old, new in new_names.items() if old in params["used"]]
    return changes | {"shots": shots, "_keys": params["_keys"], "used": used}


def _add(params: Params, _: str) -> Params:
    taken = {name.casefold() for name, *_ in params["shots"]}
    candidates = (f"shot {n}" for n in count(len(taken) + 1))
    name = next(name for name in candidates if name not in taken)
    keys = [*params["_keys"], max(params["_keys"]) + 1]
    return {"shots": [*params["shots"], [name, "50%", "50%", False]], "_keys": keys}


def _remove(params: Params, key: str) -> Params:
    rows = dict(zip(params["_keys"], params["shots"], strict=True))
    rows.pop(int(key), None)
    return {"shots": list(rows.values()), "_keys": list(rows)}


def _seated(names: list[str], players: list[str]) -> list[str]:
    """Choose two of the names. Anyone who is already playing keeps their side."""
    known = {same_name(name): name for name in names}
    kept = [known.pop(same_name(player), None) for player in players]
    others = iter(known.values())
    return [name or next(others) for name in kept]


def _with_pair(params: Params, offer: Params) -> Params:
    """The offer with its two players chosen afresh, since an answer may have changed the names."""
    playing = offer.get("players") or params["players"]
    offer = {key: value for key, value in offer.items() if key not in ("players", "group")}
    found = outcome_of(offer).found
    if isinstance(found, WhichPlayers):
        offer |= {"players": _seated(found.names, playing), "group": found.names}
    elif isinstance(found, ShotList):
        named = list(found.players)
        both_have_names = not any(name in UNNAMED for name in named)
        if both_have_names and _seated(named, playing) != named:
            offer["players"] = named[::-1]
    return offer


def _choose(params: Params, name: str, seat: str) -> Params:
    """Choose one of the offer's pair from its group. Choosing the other player swaps them."""
    offer = held(params)
    if name not in offer.get("group", ()):
        raise InputError(f"there is no player called {name} to choose")
    pair = list(offer["players"])
    place = int(seat) - 1
    if name in pair and name != pair[place]:
        pair.reverse()
    pair[place] = name
    return {"offer": offer | {"players": pair}}


def _players_of(shots: ShotList, players: list[str]) -> list[str]:
    """The players of some new shots. Rows that name nobody leave the names as they are."""
    pairs = zip(shots.players, UNNAMED, players, strict=True)
    names = [old if new == nobody else new for new, nobody, old in pairs]
    return names if same_name(names[0]) != same_name(names[1]) else list(shots.players)


def _accept(params: Params, _: str) -> Params:
    if not params["offer"]:
        return {}
    shots = offered(params["offer"], ShotList)
    players = _players_of(shots, params["players"])
    return {"shots": shots, "players": players, "reading": shots.reading, "offer": {}, "used": []}


EDITOR_ACTIONS: dict[str, Action] = {
    **offer_actions(_with_pair),
    "edit": _edit,
    "paint": lambda params, ticked, key: _edit(params, {f"paint:{key}": ticked}),
    "add": _add,
    "remove": _remove,
    "choose": _choose,
    "accept": _accept,
}


def _shot_lines(params: Params) -> Iterator[Html]:
    for key, (name, *chances, in_paint) in zip(params["_keys"], params["shots"], strict=True):
        fields = [
            text_field(f"{column}:{key}", chance, aria_label=f"{whose(who)} chance on {name}")
            for column, chance, who in zip(_CHANCES, chances, params["players"], strict=True)
        ]
        yield shot_fields(key, name, fields, in_paint, "Remove")


def _preview(shots: ShotList, players: list[str]) -> tuple[Html, list[Html]]:
    rows = ([*cells, "yes" if in_paint else "no"] for *cells, in_paint in rows_of(shots))
    shown = table(("Shot", *_players_of(shots, players), "Paint"), rows)
    return join(tag("p", shots.reading), shown), [button("accept", "Use these shots")]


def editor(params: Params) -> Html:
    """Fields for the names and the shots, and the ways to bring in a whole list."""
    players = params["players"]
    names = (
        labelled(f"Player {side}", text_field(f"player:{side}", name))
        for side, name in enumerate(players, 1)
    )
    hint = note("Write a chance as 70%, or better as a count, such as 7 of 10.")
    return join(
        shots_form(players, _shot_lines(params), group(names), hint),
        row(button("add", "Add a shot"), shots_download(*chances_of(params))),
        intake(params, ShotList, lambda shots: _preview(shots, players)),
    )
