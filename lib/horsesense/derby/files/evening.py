"""Evenings as saved files and as links. Both carry a format version."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from horsesense._core.checks import InputError, of_kind
from horsesense._io.files import FilePath, located, read_text
from horsesense.derby.money import Evening, Game
from horsesense.derby.rules import Race, Rules, Table

_FORMAT = "horsesense-evening"
_VERSION = 2
MAX_SAVED_BYTES = 1_000_000
RULE_KEYS = tuple(field.name for field in fields(Rules))
#: The rules that version 2 added. Where they are left out, their defaults are version 1's game.
TABLE_KEYS = ("race_starts", "leftovers")


def game_to_dict(game: Game) -> dict[str, Any]:
    """One race of a saved evening."""
    rules = {key: getattr(game.race.rules, key) for key in RULE_KEYS}
    return {
        **{key: list(v) if isinstance(v, tuple) else v for key, v in rules.items()},
        "scratches": list(game.race.scratches),
        "rolls": list(game.race.rolls),
        "players": list(game.table.players) if game.table else [],
        "hands": [list(hand) for hand in game.table.hands] if game.table else [],
        "lead": game.table.lead if game.table else 0,
    }


RACE_KEYS = tuple(game_to_dict(Game()))


def game_from_dict(saved: Mapping[str, Any]) -> Game:
    """The inverse of `game_to_dict`. The keys about players may be left out."""
    if not isinstance(saved, Mapping):
        raise InputError("it is not a race")
    for key in (*RULE_KEYS, "scratches", "rolls"):
        if key not in (*saved, *TABLE_KEYS):
            raise InputError(f'"{key}" is missing')
    if unknown := set(saved) - set(RACE_KEYS):
        raise InputError(f'"{min(unknown)}" is not part of a race')
    players, hands = saved.get("players", []), saved.get("hands", [])
    if not isinstance(players, list | tuple) or not isinstance(hands, list | tuple):
        raise InputError("players and hands must be lists")
    rules = Rules(**{key: saved[key] for key in RULE_KEYS if key in saved})
    race = Race(saved["scratches"], saved["rolls"], rules)
    table = Table(tuple(players), tuple(hands), saved.get("lead", 0)) if players else None
    return Game(race, table)


def dump_races(races: list[dict[str, Any]]) -> str:
    """The saved form of races that are already dictionaries."""
    saved = {"format": _FORMAT, "version": _VERSION, "races": races}
    return json.dumps(saved, separators=(",", ":"))


def dump_evening(evening: Evening) -> str:
    """An evening as the JSON text that the tracker saves."""
    of_kind(evening, Evening, "evening", "derby.Evening(games)")
    return dump_races([game_to_dict(game) for game in evening.games])


def load_evening(text: str) -> Evening:
    """An evening from saved JSON text.

    Examples
    --------
    >>> load_evening(dump_evening(Evening())) == Evening()
    True
    """
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("this is not a saved game, or it is damaged or cut short") from None
    if not isinstance(saved, dict) or saved.get("format") != _FORMAT:
        raise InputError("this is not a game saved by the race tracker")
    if str(saved.get("version")).strip().removesuffix(".0") not in ("1", str(_VERSION)):
        raise InputError(
            f"this game is saved in format version {saved.get('version')}, and this release of "
            f"Horse Sense reads up to version {_VERSION}"
        )
    if not isinstance(saved.get("races"), list):
        raise InputError("this saved game is damaged: its list of races is missing")
    games = []
    for count, race in enumerate(saved["races"], 1):
        with located(f"race {count} of this saved game is damaged"):
            games.append(game_from_dict(race))
    return Evening(tuple(games))


def read_evening(path: FilePath) -> Evening:
    """An evening from a file that the tracker saved."""
    text = read_text(path)
    with located(path):
        return load_evening(text)


def to_link(saved: str) -> str:
    """Saved text packed for an address. The checksum in it shows up any damage."""
    return base64.urlsafe_b64encode(zlib.compress(saved.encode(), 9)).decode().rstrip("=")


def from_link(code: str) -> str:
    """The inverse of `to_link`."""
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(base64.urlsafe_b64decode(code + "==="), MAX_SAVED_BYTES)
        if unpacker.eof:
            return data.decode()
    except (ValueError, zlib.error):
        pass
    raise InputError("this link is damaged or cut short")
