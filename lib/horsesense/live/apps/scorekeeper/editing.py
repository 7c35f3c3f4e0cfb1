"""Acts on the scorekeeper's people and shots. None of them loses a count or an attempt."""

from collections.abc import Collection
from dataclasses import replace

from horsesense._core.checks import InputError, flag, label
from horsesense._io.cells import same_name
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.horse_shots import typed_chance
from horsesense.live.apps.scorekeeper.game import whole_season
from horsesense.live.apps.scorekeeper.season import (
    Season,
    as_known,
    minus,
    record_of,
    season_of,
    together,
)
from horsesense.live.kit.controls import name_typed
from horsesense.live.kit.panel import Params


def _renamed(params: Params, kind: str, new_names: dict[str, str]) -> Params:
    """Other names for some "people" or "shots", wherever they stand. Old files still find them."""

    def who(name: str) -> str:
        return new_names.get(name, name) if kind == "people" else name

    def shot(name: str) -> str:
        return new_names.get(name, name) if kind == "shots" else name

    old, game = season_of(params), params["game"]
    people = {who(name): is_here for name, is_here in old.people.items()}
    shots = {shot(name): is_here for name, is_here in old.shots.items()}
    (people if kind == "people" else shots).update(dict.fromkeys(new_names.values(), True))
    season = Season(
        people,
        shots,
        set(map(shot, old.paint)),
        together(((who(name), shot(at)), start) for (name, at), start in old.starts.items()),
        [
            played
            | {"winner": who(played["winner"])}
            | {"attempts": [[who(name), shot(at), made] for name, at, made in played["attempts"]]}
            for played in old.games
        ],
    )
    if game:
        rows = list({shot(name): [shot(name), *rest] for name, *rest in game["shots"]}.values())
        game = game | {"players": list(map(who, game["players"])), "shots": rows}
    former = params["_former"].get(kind, {}) | {same_name(name): name for name in new_names}
    former = {name: new_names.get(now, now) for name, now in former.items()}
    return season.as_params() | {
        "players": list(map(who, params["players"])),
        "game": game,
        "taps": [[shot(name), made] for name, made in params["taps"]],
        "call": shot(params["call"]),
        "_former": params["_former"] | {kind: former},
    }


def _present(params: Params, name: str) -> None:
    if name not in season_of(params).people:
        raise InputError(f"there is no player called {name} any more")


def rename(params: Params, typed: dict[str, str], old: str) -> Params:
    """The same person has another name. If it is somebody's already, the two are one."""
    _present(params, old)
    season = whole_season(params)
    new = as_known(label(name_typed(typed), "a player's name"), season.people.keys() - {old})
    met = [{who for who, *_ in game["attempts"]} for game in season.games if not game["opened"]]
    met += [set(params["players"]), set(params["game"].get("players", ()))]
    if new != old and any({old, new} <= pair for pair in met):
        raise InputError(f"{old} and {new} play each other, so they are two people")
    return {} if new == old else _renamed(params, "people", {old: new})


def _with_player(params: Params, name: str, is_here: bool) -> Params:
    season = season_of(params)
    return replace(season, people=season.people | {name: is_here}).as_params()


def add_player(params: Params, typed: dict[str, str]) -> Params:
    """Somebody new, or somebody who was put away."""
    people = season_of(params).people
    name = as_known(label(name_typed(typed), "a player's name"), people)
    if people.get(name):
        raise InputError(f"{name} is here already")
    return _with_player(params, name, True)


def seat(params: Params, name: str, side: str) -> Params:
    """Choose one of the pair. Choosing the other player swaps them."""
    _present(params, name)
    players = params["players"][::-1] if name in params["players"] else list(params["players"])
    if name == params["players"][int(side) - 1]:
        return {}
    players[int(side) - 1] = name
    return _with_player(params, name, True) | {"players": players}


def rest(params: Params, name: str) -> Params:
    """Put somebody away. If they were to play, the first who is waiting takes their side."""
    _present(params, name)
    people, players = season_of(params).people, params["players"]
    waiting = [each for each, is_here in people.items() if is_here and each not in players]
    if name in players and not waiting:
        raise InputError("HORSE needs two, so add another player first")
    players = [waiting[0] if each == name else each for each in players]
    return _with_player(params, name, False) | {"players": players}


def with_shot(params: Params, name: str, is_here: bool) -> Params:
    """Add a shot, put it away, or bring it back."""
    season = season_of(params)
    return replace(season, shots=season.shots | {name: is_here}).as_params()


def add_shot(params: Params, typed: dict[str, str]) -> Params:
    """A new shot, or one that was put away."""
    shots = season_of(params).shots
    name = as_known(label(name_typed(typed), "a shot's name"), shots)
    if shots.get(name):
        raise InputError(f'"{name}" is in the list already')
    return with_shot(params, name, True)


def shot_at(params: Params, key: str) -> str:
    """A shot's key is its place among all the shots, which stays when one is put away."""
    if int(key) >= len(params["_shots"]):
        raise InputError("that shot is no longer in the list")
    return str(params["_shots"][int(key)][0])


def paint(params: Params, ticked: object, key: str) -> Params:
    """Say whether a shot is in the paint."""
    season, shot = season_of(params), {shot_at(params, key)}
    painted = season.paint | shot if flag(ticked, "paint") else season.paint - shot
    return replace(season, paint=painted).as_params()


def edit(params: Params, typed: dict[str, str]) -> Params:
    """The form of fields ``name:KEY`` and ``chance:KEY:PERSON``. An empty chance is no start."""
    season, new_names = season_of(params), dict[str, str]()
    starts = dict(season.starts)
    for field, text in typed.items():
        kind, key, *who = field.split(":", 2)
        if kind == "name":
            new_names[shot_at(params, key)] = label(text, "a shot's name")
        elif text.strip():
            _present(params, who[0])
            starts[who[0], shot_at(params, key)] = typed_chance(text)
        else:
            starts.pop((who[0], shot_at(params, key)), None)
    for old, new in new_names.items():
        others = [new_names.get(shot, shot) for shot in season.shots if shot != old]
        new_names[old] = as_known(new, others)
        # A shot with no starting chance, such as a mistyped trick, has none to lose by joining.
        if new_names[old] in others and any(shot == old for _, shot in starts):
            raise InputError(f'there is a shot called "{new}" already, in the list or put away')
    params = params | replace(season, starts=starts).as_params()
    new_names = {old: new for old, new in new_names.items() if old != new}
    return params | _renamed(params, "shots", new_names) if new_names else params


def adopted(params: Params, changed: Collection[str]) -> Params:
    """Make the season give the `players` or the `shots` that were set from outside."""
    players, rows, known = params["players"], params["shots"], season_of(params).people
    for nobody, name in zip(UNNAMED, players, strict=True):
        if nobody in known and nobody not in players and name not in known:
            params = params | _renamed(params, "people", {nobody: name})
    season = season_of(params)
    if "shots" in changed:
        season = season.without_examples()
        listed = {name: True for name, *_ in rows}
        others = {name: False for name in season.shots if name not in listed}
        painted = season.paint - listed.keys() | {name for name, *_, paint in rows if paint}
        season = replace(season, shots=listed | others, paint=painted)
    starts = {
        (who, row[0]): minus(record_of(row[side]), season.outcomes.get((who, row[0]), []))
        for side, who in enumerate(players, 1)
        if "shots" in changed or who not in season.people
        for row in rows
    }
    people = season.people | dict.fromkeys(players, True)
    return params | replace(season, people=people, starts=season.starts | starts).as_params()
