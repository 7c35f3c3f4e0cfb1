"""Acts on the scorekeeper's people and shots. None of them loses a count or an attempt."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError, flag, label
from horsesense.horse.files.values import Record
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.horse.shots import typed_chance
from horsesense.live.apps.scorekeeper.game import whole_season
from horsesense.live.apps.scorekeeper.renaming import Renaming
from horsesense.live.apps.scorekeeper.season import (
    Key,
    Season,
    as_known,
    minus,
    record_of,
    season_of,
)
from horsesense.live.kit.controls import name_typed
from horsesense.live.kit.panel import Params


def _check_known(params: Params, name: str) -> None:
    if name not in season_of(params).people:
        raise InputError(f"there is no player called {name} any more")


def _pairs(params: Params) -> list[set[str]]:
    """Those who have played each other on this phone, are playing now, or play next."""
    played_here = [game for game in whole_season(params).games if not game["opened"]]
    earlier = [{who for who, *_ in game["attempts"]} for game in played_here]
    return [*earlier, set(params["game"].get("players", ())), set(params["players"])]


def rename(params: Params, typed: dict[str, str], old: str) -> Params:
    """Give a person another name. If it is somebody's already, the two become one."""
    _check_known(params, old)
    others = season_of(params).people.keys() - {old}
    new = as_known(label(name_typed(typed), "a player's name"), others)
    if new == old:
        return {}
    if any({old, new} <= pair for pair in _pairs(params)):
        raise InputError(f"{old} and {new} play each other, so they are two people")
    return Renaming(people={old: new}).changes(params)


def _with_player(params: Params, name: str, *, is_here: bool) -> Params:
    season = season_of(params)
    return replace(season, people=season.people | {name: is_here}).as_params()


def add_player(params: Params, typed: dict[str, str]) -> Params:
    """Add somebody new, or bring back somebody who was put away."""
    people = season_of(params).people
    name = as_known(label(name_typed(typed), "a player's name"), people)
    if people.get(name):
        raise InputError(f"{name} is here already")
    return _with_player(params, name, is_here=True)


def seat(params: Params, name: str, side: str) -> Params:
    """Choose one of the pair. Choosing the other player swaps them."""
    _check_known(params, name)
    players = list(params["players"])
    place = int(side) - 1
    if name == players[place]:
        return {}
    if name in players:
        players.reverse()
    players[place] = name
    return _with_player(params, name, is_here=True) | {"players": players}


def put_player_away(params: Params, name: str) -> Params:
    """Put somebody away. If they were to play, the first who is waiting takes their side."""
    _check_known(params, name)
    people = season_of(params).people
    players = params["players"]
    waiting = [each for each, is_here in people.items() if is_here and each not in players]
    if name in players and not waiting:
        raise InputError("HORSE needs two, so add another player first")
    players = [waiting[0] if each == name else each for each in players]
    return _with_player(params, name, is_here=False) | {"players": players}


def with_shot(params: Params, name: str, *, is_here: bool) -> Params:
    """Add a shot, put it away, or bring it back."""
    season = season_of(params)
    return replace(season, shots=season.shots | {name: is_here}).as_params()


def add_shot(params: Params, typed: dict[str, str]) -> Params:
    """Add a new shot, or bring back one that was put away."""
    shots = season_of(params).shots
    name = as_known(label(name_typed(typed), "a shot's name"), shots)
    if shots.get(name):
        raise InputError(f'"{name}" is in the list already')
    return with_shot(params, name, is_here=True)


def _shot_at(params: Params, key: str) -> str:
    """A shot's key is its place among all the shots, which stays when one is put away."""
    if int(key) >= len(params["_shots"]):
        raise InputError("that shot is no longer in the list")
    name, *_ = params["_shots"][int(key)]
    return str(name)


def put_shot_away(params: Params, key: str) -> Params:
    """Take a shot out of the list, and keep all that is known of it."""
    return with_shot(params, _shot_at(params, key), is_here=False)


def paint(params: Params, ticked: object, key: str) -> Params:
    """Say whether a shot is in the paint."""
    season = season_of(params)
    shot = _shot_at(params, key)
    painted = season.paint | {shot} if flag(ticked, "paint") else season.paint - {shot}
    return replace(season, paint=painted).as_params()


def _checked_names(season: Season, typed: dict[str, str]) -> dict[str, str]:
    """Of the names that were typed for shots, those that are new, by the old ones."""
    names = dict(typed)
    for old, new in typed.items():
        others = [names.get(shot, shot) for shot in season.shots if shot != old]
        names[old] = as_known(new, others)
        # A shot with no starting chance, such as a mistyped trick, has none to lose by joining.
        has_a_start = any(shot == old for _, shot in season.starts)
        if names[old] in others and has_a_start:
            raise InputError(f'there is a shot called "{new}" already, in the list or put away')
    return {old: new for old, new in names.items() if new != old}


def edit(params: Params, typed: dict[str, str]) -> Params:
    """Take the fields ``name:KEY`` and ``chance:KEY:PERSON``. An empty chance is no start."""
    season = season_of(params)
    starts = dict(season.starts)
    names = {}
    for field, text in typed.items():
        kind, _, about = field.partition(":")
        key, _, who = about.partition(":")
        if kind == "name":
            names[_shot_at(params, key)] = label(text, "a shot's name")
        elif text.strip():
            _check_known(params, who)
            starts[who, _shot_at(params, key)] = typed_chance(text)
        else:
            starts.pop((who, _shot_at(params, key)), None)
    season = replace(season, starts=starts)
    params = params | season.as_params()
    if new_names := _checked_names(season, names):
        params |= Renaming(shots=new_names).changes(params)
    return params


def _with_the_pair_named(params: Params) -> Params:
    """A new name in the place of "You" or "Rival" is that same person's name."""
    players = params["players"]
    known = season_of(params).people
    for unnamed, name in zip(UNNAMED, players, strict=True):
        if unnamed in known and unnamed not in players and name not in known:
            params = params | Renaming(people={unnamed: name}).changes(params)
    return params


def _listing(season: Season, rows: list[list[Any]]) -> Season:
    """The season with just these shots in its list. Any others are put away."""
    listed = {name: True for name, *_ in rows}
    others = {name: False for name in season.shots if name not in listed}
    painted = {name for name, *_, in_paint in rows if in_paint} | (season.paint - listed.keys())
    return replace(season, shots=listed | others, paint=painted)


def _starts_giving(season: Season, who: str, chances: dict[str, str]) -> dict[Key, Record]:
    """The starts from which the log leads to a person's chances, which are given by shot."""
    return {
        (who, shot): minus(record_of(chance), season.outcomes.get((who, shot), []))
        for shot, chance in chances.items()
    }


def adopted(params: Params, changed: Collection[str]) -> Params:
    """Make the season give the `players` or the `shots` that were set from outside."""
    params = _with_the_pair_named(params)
    season = season_of(params)
    if "shots" in changed:
        season = _listing(season.without_examples(), params["shots"])
    starts = dict(season.starts)
    for side, who in enumerate(params["players"]):
        if "shots" in changed or who not in season.people:
            chances = {shot: both[side] for shot, *both, _ in params["shots"]}
            starts |= _starts_giving(season, who, chances)
    people = season.people | dict.fromkeys(params["players"], True)
    return params | replace(season, people=people, starts=starts).as_params()
