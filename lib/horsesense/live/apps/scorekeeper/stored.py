"""How the season is saved: in the browser, and as a log to download."""

import json
import re
from collections import UserString
from collections.abc import Iterator

from horsesense._io.sheets import csv_text
from horsesense.horse.files.everybody import LOG_TITLES, STARTS_AT, WON_BY
from horsesense.live.apps.scorekeeper.season import Played, Season, written
from horsesense.live.apps.scorekeeper.upgrading import upgraded
from horsesense.live.kit.panel import Params

_FORMAT = "horsesense-scorekeeper"
_VERSION = 3
#: The errors that come of opening a stored text which is damaged.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


def store(params: Params) -> dict[str, str]:
    """What the site keeps."""
    kept: Params = params | {"offer": {}, "_asking": []}
    return {"game": json.dumps({"format": _FORMAT, "version": _VERSION, "params": kept})}


def params_in(text: str) -> Params:
    """The inverse of `store`, for any version."""
    saved = json.loads(text)
    if saved["format"] != _FORMAT or saved["version"] not in (1, 2, _VERSION):
        raise ValueError(text)
    params: Params = saved["params"]
    return params if saved["version"] == _VERSION else upgraded(params)


def _as_figure(text: str) -> object:
    """A date or a number goes as no plain string, so that a spreadsheet takes it for what it is."""
    return UserString(text) if re.fullmatch(r"\d[\d./-]*", text) else text


def _paint_cell(season: Season, shot: str) -> str:
    return "yes" if shot in season.paint else "no"


def _start_rows(season: Season) -> Iterator[tuple[object, ...]]:
    """A count goes in the column of results, and any other start in that of notes."""
    no_occasion = ("", "", "")
    for (who, shot), start in season.starts.items():
        result = written(start) if start.tries else ""
        note = "" if start.tries else STARTS_AT + written(start)
        yield who, shot, result, _paint_cell(season, shot), *no_occasion, note


def _attempt_rows(season: Season, game: Played) -> Iterator[tuple[object, ...]]:
    """The note on a game's last attempt names its winner."""
    occasion = (_as_figure(game["day"]), _as_figure(game["number"]), game["id"])
    for number, (who, shot, made) in enumerate(game["attempts"], 1):
        is_last = number == len(game["attempts"])
        note = WON_BY + game["winner"] if is_last and game["winner"] else ""
        yield who, shot, "made" if made else "missed", _paint_cell(season, shot), *occasion, note


def log_file(season: Season) -> str:
    """A row for each starting chance, and then one for each attempt."""
    rows = list(_start_rows(season))
    for game in season.games:
        rows += _attempt_rows(season, game)
    return csv_text([LOG_TITLES, *rows])
