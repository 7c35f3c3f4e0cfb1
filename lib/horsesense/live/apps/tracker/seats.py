"""Who sits where. Each act names its player, so nothing is guessed from a list of names."""

import re
from collections import Counter
from dataclasses import replace

from horsesense._core.checks import InputError
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import Table
from horsesense.live.apps.tracker import setup, state
from horsesense.live.kit.controls import name_typed
from horsesense.live.kit.panel import Params


def _table(params: Params) -> Table:
    """The table of the race that is being set up."""
    return setup.table_of(state.race_being_set_up(params))


def _seated(params: Params, table: Table | None) -> Params:
    """The parameters with another table for the race that is being set up."""
    ready, index = state.being_set_up(params)
    race = state.evening_of(ready).games[index].race
    return state.with_race(ready, index, Game(race, table))


def _as_known(params: Params, typed: dict[str, str]) -> str:
    """A name that was typed, spelt as it has been tonight."""
    name = name_typed(typed)
    seated = [player for race in state.races_of(params) for player in race["players"]]
    known = [*params["_moves"], *seated]
    return next((each for each in known if each.casefold() == name.casefold()), name)


def _without_moves(params: Params, *names: str) -> Params:
    return {
        "_moves": {name: joins for name, joins in params["_moves"].items() if name not in names}
    }


def takes_a_list(params: Params) -> bool:
    """Whether the names can be typed as a list, because no card or cent belongs to any of them."""
    ready, index = state.being_set_up(params)
    games = list(map(state.game_of, state.races_of(ready)))
    in_use = (game.table and (state.begun(game) or any(game.table.hands)) for game in games)
    return games[index].table is None or not any(in_use)


def set_names(params: Params, text: str) -> Params:
    """Seat a list of names. The lead stays with its player."""
    if not takes_a_list(params):
        raise InputError("the players are seated: use the buttons beside their names")
    names = tuple(name.strip() for name in re.split(r"[,\n]", text) if name.strip())
    leader = params["players"][params["lead"]] if params["players"] else None
    lead = names.index(leader) if leader in names else 0
    return _seated(params, Table(names, lead=lead) if names else None)


def is_leaving(params: Params, name: str) -> bool:
    """Whether somebody gets up after the race that is being played."""
    return state.in_play(params) and params["_moves"].get(name) is False


def add_player(params: Params, typed: dict[str, str]) -> Params:
    """Somebody sits down in the last seat: now, or after the race that is being played."""
    name = _as_known(params, typed)
    table = _table(params)
    if is_leaving(params, name) and name in table.players:
        return _without_moves(params, name)
    if name in table.players:
        raise InputError(f"{name} is playing already")
    if state.in_play(params):
        return {"_moves": params["_moves"] | {name: True}}
    return _seated(params, state.with_player(table, name))


def leave(params: Params, sure: str, name: str) -> Params:
    """Somebody gets up: now, or after the race that is being played."""
    was_to_join = state.in_play(params) and params["_moves"].get(name)
    if was_to_join:
        return _without_moves(params, name)
    table = _table(params)
    seat = state.seat_of(table, name)
    if state.in_play(params):
        return {"_moves": params["_moves"] | {name: False}}
    seated = _seated(params, state.without_player(table, name))  # any refusal comes before asking
    if table.hands[seat] and not sure:
        return {"_asking": ["leave", name]}
    return seated


def hand_over(params: Params, typed: dict[str, str], old: str) -> Params:
    """Somebody else has a seat, with its cards and its fees, for the whole of one race."""
    new = _as_known(params, typed)
    table = _table(params)
    players = list(table.players)
    if new in players:
        raise InputError(f"{new} has a seat already; to let {old}'s cards play on, press Leave")
    players[state.seat_of(table, old)] = new
    seated = _seated(params, replace(table, players=tuple(players)))
    _, index = state.being_set_up(seated)
    is_latest = index == len(seated["earlier"])
    return seated | _without_moves(seated, old, new) if is_latest else seated


def rename(params: Params, typed: dict[str, str], old: str) -> Params:
    """Give a person another name all evening. If it is somebody's already, they become one."""
    state.seat_of(_table(params), old)  # which refuses somebody who has gone
    ready, _ = state.being_set_up(params)
    new = name_typed(typed)

    def spelt(name: str) -> str:
        return new if name.casefold() in (old.casefold(), new.casefold()) else name

    games = []
    for race in state.races_of(ready):
        players = list(map(spelt, race["players"]))
        if players.count(new) > 1:
            raise InputError(f"{old} and {new} are in one race together, so they are two people")
        games.append(state.game_of(race | {"players": players}))
    moves = {spelt(name): joins for name, joins in ready["_moves"].items()}
    mode = dict(ready["mode"])
    if "totals" in mode:  # those from before the correction
        totals = Counter({new: 0})
        for name, cents in mode["totals"].items():
            totals[spelt(name)] += cents
        mode["totals"] = dict(totals)
    return ready | state.params_of(Evening(tuple(games))) | {"_moves": moves, "mode": mode}


def move_up(params: Params, name: str) -> Params:
    """Change places with the player before. Each keeps their cards, and the lead its player."""
    if state.in_play(params):
        raise InputError("seats can change after this race")
    table = _table(params)
    seat = state.seat_of(table, name)
    order = list(range(len(table.players)))
    order[seat - 1], order[seat] = order[seat], order[seat - 1]
    players = tuple(table.players[each] for each in order)
    hands = tuple(table.hands[each] for each in order)
    return _seated(params, Table(players, hands, order.index(table.lead)))
