"""What the tracker holds.

Its parameters are the saved form of the last race, the `earlier` races of the evening, a `shelf` of
evenings that were put aside, the `history` that Undo takes back, and a `mode`:

- ``{}`` in play;
- ``{"waiting": True}`` while a finished race is still on show, and the next is being set up;
- ``{"correcting": index}`` while one race is open to any change.

A mode may also hold a `question` from `names`, which must be answered first.
"""

import json
from functools import lru_cache
from typing import Any
from zlib import crc32

from horsesense.derby.files.evening import (
    RACE_KEYS,
    dump_races,
    game_from_dict,
    game_to_dict,
    load_evening,
)
from horsesense.derby.money import Evening, Game
from horsesense.live.kit.panel import Params


@lru_cache(256)
def _game(text: str) -> Game:
    return game_from_dict(json.loads(text))


def game_of(race: Params) -> Game:
    """One race, from its saved form."""
    return _game(json.dumps(race))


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


def shown(params: Params) -> int:
    """The index of the race that is on show."""
    last, mode = len(params["earlier"]), params["mode"]
    return min(mode.get("correcting", last - ("waiting" in mode)), last)


def begun(game: Game) -> bool:
    """Whether anything has been thrown."""
    return bool(game.race.scratches or game.race.rolls)


def with_next_race(params: Params) -> Params:
    """The changes that add a race. Of those without players, only the one before it is kept."""
    *earlier, last = evening_of(params).games
    return params_of(Evening((*(game for game in earlier if game.table), last)).next_race())


def being_set_up(params: Params) -> tuple[Params, int]:
    """The parameters to which settings apply, and the index of their race.

    This seals a finished race: unless it is being corrected, they are for the one after it.
    """
    if "correcting" in params["mode"]:
        return params, shown(params)
    if evening_of(params).games[-1].race.winner:
        params = params | with_next_race(params) | {"mode": {"waiting": True}}
    return params, len(params["earlier"])


def saved(params: Params) -> str:
    """The text of the saved file."""
    return dump_races(races_of(params))


def mark(text: str) -> str:
    """A short name for a saved evening."""
    return str(crc32(text.encode()))


@lru_cache(256)
def _checked(text: str) -> str:
    return saved(params_of(load_evening(text)))


def shelf_of(texts: list[str]) -> list[str]:
    """A checked shelf."""
    return list(map(_checked, texts))


def store(params: Params) -> dict[str, str]:
    """What the site keeps: the saved file, the shelf with one to a line, and the way back."""
    game = saved(params)
    undo = {"of": mark(game), "history": params["history"], "mode": params["mode"]}
    return {"game": game, "shelf": "\n".join(params["shelf"]), "undo": json.dumps(undo)}
