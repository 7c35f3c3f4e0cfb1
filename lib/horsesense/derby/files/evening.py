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
_VERSION = 2  # which added race_starts and leftovers
MAX_SAVED_BYTES = 1_000_000
RULE_KEYS = tuple(field.name for field in fields(Rules))
# What every version has. A rule that came later may be left out, and then has its default.
_REQUIRED = ("board", "base", "fees", "scratch_by", "repeat_fee", "decks", "scratches", "rolls")


def game_to_dict(game: Game) -> dict[str, Any]:
    """One race of a saved evening."""
    saved: dict[str, Any] = {}
    for key in RULE_KEYS:
        value = getattr(game.race.rules, key)
        saved[key] = list(value) if isinstance(value, tuple) else value
    saved["scratches"] = list(game.race.scratches)
    saved["rolls"] = list(game.race.rolls)
    if game.table is None:
        return saved | {"players": [], "hands": [], "lead": 0}
    hands = [list(hand) for hand in game.table.hands]
    return saved | {"players": list(game.table.players), "hands": hands, "lead": game.table.lead}


RACE_KEYS = tuple(game_to_dict(Game()))


def game_from_dict(saved: Mapping[str, Any]) -> Game:
    """The inverse of `game_to_dict`. The keys about players may be left out."""
    if not isinstance(saved, Mapping):
        raise InputError("it is not a race")
    for key in _REQUIRED:
        if key not in saved:
            raise InputError(f'"{key}" is missing')
    if unknown := set(saved) - set(RACE_KEYS):
        raise InputError(f'"{min(unknown)}" is not part of a race')
    players = saved.get("players", [])
    hands = saved.get("hands", [])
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
        raise InputError(
            "this is not a saved game. It may be another kind of file, such as a log of rolls, "
            "or it may be damaged or cut short"
        ) from None
    if not isinstance(saved, dict) or saved.get("format") != _FORMAT:
        raise InputError("this is not a game saved by the race tracker")
    _check_version(saved.get("version"))
    if not isinstance(saved.get("races"), list):
        raise InputError("this saved game is damaged: its list of races is missing")
    games = []
    for count, race in enumerate(saved["races"], 1):
        with located(f"race {count} of this saved game is damaged"):
            games.append(game_from_dict(race))
    return Evening(tuple(games))


def _check_version(version: object) -> None:
    """Refuse a version that this release does not know. An edited file may have "2" or 2.0."""
    known = [str(number) for number in range(1, _VERSION + 1)]
    if str(version).strip().removesuffix(".0") not in known:
        raise InputError(
            f"this game is saved in format version {version}, and this release of "
            f"Horse Sense reads up to version {_VERSION}"
        )


def read_evening(path: FilePath) -> Evening:
    """An evening from a file that the tracker saved."""
    text = read_text(path)
    with located(path):
        return load_evening(text)


def to_link(saved: str) -> str:
    """Saved text packed for an address. The checksum in it shows up any damage."""
    packed = zlib.compress(saved.encode(), level=9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def from_link(code: str) -> str:
    """The inverse of `to_link`."""
    try:
        packed = base64.urlsafe_b64decode(code + "===")  # spare padding does no harm
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(packed, MAX_SAVED_BYTES)
        if unpacker.eof:
            return data.decode()
    except (ValueError, zlib.error):
        pass
    raise InputError("this link is damaged or cut short")
