"""What the tracker holds.

Its parameters are the saved form of the last race, the `earlier` races of the evening, a `shelf` of
evenings that were put aside, the `history` that Undo takes back, and a `mode`:

- ``{}`` in play;
- ``{"waiting": True}`` while a finished race is still on show, and the next is being set up;
- ``{"correcting": index}`` while one race is open to any change.

The `_moves` say who joins (true) or leaves (false) after the race that is being played. `_asking`
is an act that waits for a name or for a yes, and the player whom it is about.
"""

import json
from functools import lru_cache
from typing import Any
from zlib import crc32

from horsesense._core.checks import InputError
from horsesense.derby.files.evening import (
    RACE_KEYS,
    dump_races,
    game_from_dict,
    game_to_dict,
    load_evening,
)
from horsesense.derby.money import MAX_RACES, Evening, Game
from horsesense.derby.rules import Race, Table
from horsesense.live.kit.panel import Params


@lru_cache(256)
def _game_from_json(text: str) -> Game:
    return game_from_dict(json.loads(text))


def game_of(race: Params) -> Game:
    """One race, from its saved form."""
    return _game_from_json(json.dumps(race))


def races_of(params: Params) -> list[dict[str, Any]]:
    """Every race of the evening, in its saved form."""
    return [*params["earlier"], {key: params[key] for key in RACE_KEYS}]


def evening_of(params: Params) -> Evening:
    """The evening that the parameters spell out."""
    return Evening(tuple(map(game_of, races_of(params))))


def params_of(evening: Evening) -> Params:
    """The inverse of `evening_of`."""
    *earlier, current = map(game_to_dict, evening.games)
    return {**current, "earlier": earlier}


def index_on_show(params: Params) -> int:
    """The index of the race that is on show."""
    last = len(params["earlier"])
    if "correcting" in params["mode"]:
        return min(int(params["mode"]["correcting"]), last)
    return last - 1 if "waiting" in params["mode"] else last


def game_on_show(params: Params) -> Game:
    """The race that is on show."""
    return evening_of(params).games[index_on_show(params)]


def last_throw(race: Race) -> int:
    """The latest scratch or roll of a race that has begun."""
    return (race.scratches + race.rolls)[-1]


def begun(game: Game) -> bool:
    """Whether anything has been thrown."""
    return bool(game.race.scratches or game.race.rolls)


def in_play(params: Params) -> bool:
    """Whether a race is under way, and is not open to correction."""
    game = evening_of(params).games[-1]
    return begun(game) and not game.race.winner and "correcting" not in params["mode"]


def with_race(params: Params, index: int, game: Game) -> Params:
    """The parameters with one race replaced."""
    games = list(evening_of(params).games)
    games[index] = game
    return params | params_of(Evening(tuple(games)))


def seat_of(table: Table, name: str) -> int:
    """A player's index."""
    if name not in table.players:
        raise InputError(f'there is no player called "{name}" any more')
    return table.players.index(name)


def with_player(table: Table, name: str) -> Table:
    """The table with one more player, in the last seat."""
    return Table((*table.players, name), (*table.hands, ()), table.lead)


def without_player(table: Table, name: str) -> Table:
    """The table without a player. If the lead was theirs, it passes on."""
    seats = [seat for seat, player in enumerate(table.players) if player != name]
    lead = table.lead if table.lead in seats else table.seat(1)
    players = tuple(table.players[seat] for seat in seats)
    hands = tuple(table.hands[seat] for seat in seats)
    return Table(players, hands, seats.index(lead))


def next_game(params: Params) -> Game:
    """The race after the last one, once people have come and gone."""
    last = evening_of(params).games[-1]
    game = Evening((last,)).next_race().games[-1]  # by itself, since the evening may be full
    if (table := game.table) is None:
        return game
    # People join before any leave, so that the table is not too small in between.
    for name, joins in params["_moves"].items():
        if joins and name not in table.players:
            table = with_player(table, name)
    for name, joins in params["_moves"].items():
        if not joins:
            table = without_player(table, name)
    return Game(game.race, table)


def with_next_race(params: Params) -> Params:
    """The changes that add a race. A full evening loses its oldest race that had no players."""
    kept = races_of(params)
    without_players = [race for race in kept if not race["players"]]
    if without_players and len(kept) >= MAX_RACES:
        kept.remove(without_players[0])
    return game_to_dict(next_game(params)) | {"earlier": kept, "_moves": {}}


def being_set_up(params: Params) -> tuple[Params, int]:
    """The parameters to which settings apply, and the index of their race.

    This seals a finished race: unless it is being corrected, they are for the one after it. In a
    full evening that is one race too many, which can be drawn but which `evening_of` refuses.
    """
    if "correcting" in params["mode"]:
        return params, index_on_show(params)
    if evening_of(params).games[-1].race.winner:
        params = params | with_next_race(params) | {"mode": {"waiting": True}}
    return params, len(params["earlier"])


def race_being_set_up(params: Params) -> Params:
    """The saved form of the race to which settings apply."""
    ready, index = being_set_up(params)
    return races_of(ready)[index]


def mark_of_race(params: Params) -> str:
    """What tells the race that is being set up from any other, of this evening or another."""
    ready, index = being_set_up(params)
    throws = [(race["scratches"], race["rolls"]) for race in races_of(ready)[:index]]
    return mark(json.dumps([throws, params["shelf"][:1]]))


def saved(params: Params) -> str:
    """The text of the saved file."""
    return dump_races(races_of(params))


def mark(text: str) -> str:
    """A short name for a saved evening."""
    return str(crc32(text.encode()))


@lru_cache(256)
def _saved_afresh(text: str) -> str:
    return saved(params_of(load_evening(text)))


def checked_shelf(texts: list[str]) -> list[str]:
    """Valid saved evenings, each in today's format."""
    return list(map(_saved_afresh, texts))


def store(params: Params) -> dict[str, str]:
    """What the site keeps: the saved file, the shelf with one to a line, and the way back."""
    game = saved(params)
    undo = {
        "of": mark(game),
        "history": params["history"],
        "mode": params["mode"],
        "moves": params["_moves"],
    }
    return {"game": game, "shelf": "\n".join(params["shelf"]), "undo": json.dumps(undo)}
